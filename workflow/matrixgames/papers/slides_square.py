"""The slides' find-the-square: the table of colourings, and the game for n = 3."""

from fractions import Fraction
from functools import partial

from matrixgames.core import exact
from matrixgames.games.square import score
from matrixgames.papers import pictures
from matrixgames.papers.comparison import Implied, OurOptimum, Printed, Timing
from matrixgames.papers.inputs import Outputs, Results, StoredCase, numbers_in, tuple_text
from matrixgames.papers.slides_examples import favoured
from matrixgames.papers.slides_model import most_alike_by_constraints, most_alike_by_rules, neighbours

WORKED = 3  # the n of the slides' examples


def add(outputs: Outputs, results: Results, printed: Printed) -> None:
    compact = {case.square.n: case for case in results["slides-square"]}
    explicit = {case.summary["n"]: case for case in results["slides-square-matrix"]}
    outputs.tables |= {"find_the_square": [], "find_the_square_values": []}
    for n, case in compact.items():
        _question_one(outputs, case, printed)
        low, high = (-bound for bound in reversed(case.bounds))
        outputs.tables["find_the_square_values"].append(
            {"n": n, "probability": case.square.probability(case.summary["best_found"])}
            | {"fair-o-meter": low if low == high else f"{low} to {high}"}
            | {"explicit matrix": -explicit[n].value if n in explicit else None}
            | {"A plays": "uniformly", "B and C play": "a best colouring, translated and shifted at random"}
        )
    _worked_colouring(outputs, compact[WORKED], printed)
    _question_two(outputs, explicit[WORKED], printed)
    agree = all(compact[n].bounds == case.bounds for n, case in explicit.items() if n in compact)
    outputs.figures["square, n = 3, fair-o-meter"] = (
        -explicit[WORKED].value if agree else "not the compact value"
    )


def _question_one(outputs: Outputs, case: StoredCase, printed: Printed) -> None:
    row, n = case.summary, case.square.n
    optimum = row["best_found"] if row["proved"] else f"{row['best_found']} to {row['upper_bound']}"
    item = f"square, table, n = {n}"
    outputs.add(
        item, {"optimum": optimum, "best found": row["best_found"], "runtime": Timing(row["runtime_s"])}
    )
    outputs.add(item, {"probability": case.square.probability(row["best_found"])})
    kept = ("best_found", "upper_bound", "proved", "probability", "runtime_s", "colouring")
    outputs.tables["find_the_square"].append(
        {"n": n, "optimum": str(optimum), "printed_optimum": printed.figures.get(f"{item}, optimum")}
        | {name: row[name] for name in kept}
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


def _question_two(outputs: Outputs, case: StoredCase, printed: Printed) -> None:
    game, profile = case.matrix, case.equilibria[0]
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
        weights = [exact.parse(theirs.get(label, "0")) for label in labels]
        guarantee = case.guarantee(player, exact.normalised(weights))
        # Rounded weights may miss by one unit of their last place, over the range of the payoffs.
        places = max(len(p.partition(".")[2]) for p in theirs.values())
        unit = Fraction(1, 10**places) if places else 0
        confirmed = sum(weights) == 1 and abs(guarantee + case.value) <= unit * game.A.range
        note = f"the printed strategy guarantees {exact.to_decimal(guarantee, 3) if places else guarantee}"
        outputs.figures |= {
            prefix + label: OurOptimum(str(ours.get(label, 0)), confirmed, note) for label in theirs
        }
