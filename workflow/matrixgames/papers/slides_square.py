"""Section 5 of the slides, find-the-square: the table of colourings, and the game for n = 3.

The slides' integer program is examined here too: its constraints are compared with the game's rules, and its
results and times with those of the proof.
"""

import operator
import re
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np

from matrixgames.core import exact, formula
from matrixgames.core.errors import InputError, quoted
from matrixgames.documents.display import Row
from matrixgames.games.square import score
from matrixgames.papers import pictures
from matrixgames.papers.comparison import Implied, OurOptimum, Printed, Timing, load
from matrixgames.papers.inputs import (
    Inputs,
    Outputs,
    StoredCase,
    favoured,
    neighbours,
    numbers_in,
    tuple_text,
)

WORKED = 3  # the n of the slides' examples


def add(outputs: Outputs, inputs: Inputs) -> None:
    """Compute the tables and figures of section 5."""
    results, printed = inputs.results, inputs.printed
    programs = {case.square.n: case.summary["best_found"] for case in results["slides-square-program"]}
    compact = {case.square.n: case for case in results["slides-square"]}
    explicit = {case.summary["n"]: case for case in results["slides-square-matrix"]}
    outputs.tables |= {"find_the_square": [], "find_the_square_values": []}
    for n, case in compact.items():
        _question_one(outputs, case, programs.get(n), printed)
        low, high = (-bound for bound in reversed(case.bounds))
        outputs.tables["find_the_square_values"].append(
            {"n": n, "probability": case.square.probability(case.summary["best_found"])}
            | {"fair-o-meter": low if low == high else f"{low} to {high}"}
            | {"explicit matrix": -explicit[n].value if n in explicit else None}
            | {"A plays": "uniformly", "B and C play": "a best colouring, translated and shifted at random"}
        )
    _worked_colouring(outputs, compact[WORKED], printed)
    _question_two(outputs, explicit[WORKED], inputs)
    agree = all(compact[n].bounds == case.bounds for n, case in explicit.items() if n in compact)
    outputs.figures["square, n = 3, fair-o-meter"] = (
        -explicit[WORKED].value if agree else "not the compact value"
    )


def _question_one(outputs: Outputs, case: StoredCase, by_program: int | None, printed: Printed) -> None:
    row, n = case.summary, case.square.n
    optimum = row["best_found"] if row["proved"] else f"{row['best_found']} to {row['upper_bound']}"
    item = f"square, table, n = {n}"
    outputs.add(
        item, {"optimum": optimum, "best found": row["best_found"], "runtime": Timing(row["runtime_s"])}
    )
    outputs.add(item, {"probability": case.square.probability(row["best_found"])})
    outputs.add(f"square, integer program, n = {n}", {"optimum": by_program})
    kept = ("best_found", "upper_bound", "proved", "probability", "runtime_s", "colouring")
    outputs.tables["find_the_square"].append(
        {"n": n, "optimum": str(optimum), "printed_optimum": printed.figures.get(f"{item}, optimum")}
        | {name: row[name] for name in kept}
        | {"printed_runtime_s": printed.figures.get(f"{item}, runtime"), "integer_program": by_program}
    )


def _worked_colouring(outputs: Outputs, case: StoredCase, printed: Printed) -> None:
    n, ours = case.square.n, case.summary["colouring"]
    theirs = [int(colour) for colour in numbers_in(printed.figures["square, n = 3, colouring"])]
    scored = score(theirs, n) if len(theirs) == len(ours) and set(theirs) <= set(range(n)) else 0
    best = OurOptimum(
        tuple_text(ours), scored == case.summary["upper_bound"], f"the printed colouring scores {scored}"
    )
    constraints = printed.figures["square, n = 3, most neighbours of one colour"]
    alike = Implied(most_alike_by_constraints(constraints, n), most_alike_by_rules(n))
    outputs.add("square, n = 3", {"colouring": best, "neighbours of vertex 3": tuple_text(neighbours(3, n))})
    outputs.add("square, n = 3", {"most neighbours of one colour": alike})
    outputs.pictures["cube"] = partial(
        pictures.cubes, {"computed": ours} | ({"printed": theirs} if scored else {})
    )


def _question_two(outputs: Outputs, case: StoredCase, inputs: Inputs) -> None:
    game, profile, printed = case.matrix, case.equilibria[0], inputs.printed
    outputs.add("square, n = 3", {"matrix rows": game.shape[0], "matrix columns": game.shape[1]})
    outputs.add("square, n = 3", {"favours": favoured(case.value, *game.players)})
    outputs.tables["find_the_square_game"] = []
    for player, (who, labels) in enumerate(zip(game.players, (game.rows, game.columns))):
        ours = {label: p for label, p in zip(labels, profile[player]) if p}
        outputs.tables["find_the_square_game"] += [
            {"side": who, "strategy": label, "probability": p, "fair-o-meter": -case.value}
            for label, p in ours.items()
        ]
        prefix = f"square, n = 3, strategy of {who}, "
        theirs = {
            item.removeprefix(prefix): p for item, p in printed.figures.items() if item.startswith(prefix)
        }
        weights = [exact.parse(theirs[label]) if label in theirs else 0 for label in labels]
        guarantee = case.guarantee(player, exact.normalised(weights))
        confirmed = inputs.is_optimal(f"square, {who}", case, player, theirs)
        note = f"the printed weights guarantee {exact.to_decimal(guarantee, 3)}"
        outputs.figures |= {
            prefix + label: OurOptimum(str(ours.get(label, 0)), confirmed, note) for label in theirs
        }


def formulations(slides: list[Row], proof: list[Row], seconds: float) -> list[Row]:
    """Set the summaries of the slides' integer program and of the proof side by side."""
    printed, proofs = load("slides").figures, {row["n"]: row for row in proof}
    return [
        {
            "n": row["n"],
            "limit_s": seconds,
            "program_found": row["best_found"],
            "HiGHS_bound": row.get("solver_bound"),
            "program_s": row["runtime_s"],
            "proof_found": proved["best_found"],
            "proved_bound": proved["upper_bound"],
            "proof_s": proved["runtime_s"],
            "published_s": printed.get(f"square, table, n = {row['n']}, runtime"),
        }
        for row in slides
        if (proved := proofs.get(row["n"]))
    ]


# What the slides' integer program allows of a colouring, and what the game's rules allow.

_RELATIONS = {"<=": operator.le, ">=": operator.ge}


def most_alike_by_constraints(constraints: str, n: int) -> int:
    """Find the greatest number q of neighbours of one colour for which r = 0 or 1 meets every constraint."""
    feasible = (
        q
        for q, r in product(range(n + 1), (0, 1))
        if all(_holds(constraint, {"n": n, "q": q, "r": r}) for constraint in constraints.split(" and "))
    )
    return max(feasible, default=0)


def most_alike_by_rules(n: int) -> int:
    """Find the most neighbours of one colour that a vertex has, in any of the strategies of B and C."""
    colourings = np.array(list(product(range(n), repeat=1 << n)))
    seen = colourings[:, [neighbours(vertex, n) for vertex in range(1 << n)]]
    return max(int((seen == colour).sum(axis=-1).max()) for colour in range(n))


def _holds(constraint: str, values: dict[str, int]) -> bool:
    match = re.fullmatch(r"(.+)(<=|>=)(.+)", constraint)
    difference = formula.parse(f"{match[1]} - ({match[3]})", values) if match else None
    if match is None or difference is None:
        raise InputError(f"{quoted(constraint)} is no constraint in {', '.join(values)}")
    exactly = {name: Fraction(value) for name, value in values.items()}
    return bool(_RELATIONS[match[2]](formula.evaluate(difference, exactly), 0))
