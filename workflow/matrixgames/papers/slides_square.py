"""The slides' find-the-square: the table of colourings, and the game for n = 3."""

from fractions import Fraction

from matrixgames import exact
from matrixgames.checks.nash import certify
from matrixgames.games.square import score
from matrixgames.papers import pictures
from matrixgames.papers.comparison import Implied, Optimum, Printed, Timing
from matrixgames.papers.inputs import Findings, Results, Solved, numbers_in, tuple_text
from matrixgames.papers.slides_examples import favoured
from matrixgames.papers.slides_model import most_alike_by_constraints, most_alike_by_rules, neighbours

WORKED = 3  # the n of the slides' examples


def add(findings: Findings, results: Results, printed: Printed) -> None:
    compact = {solved.game.n: solved for solved in results["slides-square"]}
    explicit = {solved.summary["n"]: solved for solved in results["slides-square-matrix"]}
    findings.tables |= {"find_the_square": [], "find_the_square_values": []}
    for n, solved in compact.items():
        _question_one(findings, solved, printed)
        low, high = (-bound for bound in reversed(solved.bounds))
        findings.tables["find_the_square_values"].append(
            {"n": n, "probability": solved.game.probability(solved.summary["best_found"])}
            | {"fair-o-meter": low if low == high else f"{low} to {high}"}
            | {"explicit matrix": -explicit[n].value if n in explicit else None}
            | {"A plays": "uniformly", "B and C play": "a best colouring, translated and shifted at random"}
        )
    _worked_colouring(findings, compact[WORKED], printed)
    _question_two(findings, explicit[WORKED], printed)
    agree = all(compact[n].bounds == solved.bounds for n, solved in explicit.items() if n in compact)
    findings.figures["square, n = 3, fair-o-meter"] = (
        -explicit[WORKED].value if agree else "not the compact value"
    )


def _question_one(findings: Findings, solved: Solved, printed: Printed) -> None:
    row, n = solved.summary, solved.game.n
    optimum = row["best_found"] if row["proved"] else f"{row['best_found']} to {row['upper_bound']}"
    item = f"square, table, n = {n}"
    findings.add(
        item, {"optimum": optimum, "best found": row["best_found"], "runtime": Timing(row["runtime_s"])}
    )
    findings.add(item, {"probability": solved.game.probability(row["best_found"])})
    kept = ("best_found", "upper_bound", "proved", "probability", "runtime_s", "colouring")
    findings.tables["find_the_square"].append(
        {"n": n, "optimum": str(optimum), "printed_optimum": printed.figures.get(f"{item}, optimum")}
        | {name: row[name] for name in kept}
    )


def _worked_colouring(findings: Findings, solved: Solved, printed: Printed) -> None:
    n, ours = solved.game.n, solved.summary["colouring"]
    theirs = [int(colour) for colour in numbers_in(printed.figures["square, n = 3, colouring"])]
    scored = score(theirs, n) if len(theirs) == len(ours) and set(theirs) <= set(range(n)) else 0
    best = Optimum(
        tuple_text(ours), scored == solved.summary["upper_bound"], f"the printed colouring scores {scored}"
    )
    constraints = printed.figures["square, n = 3, most neighbours of one colour"]
    alike = Implied(most_alike_by_constraints(constraints, n), most_alike_by_rules(n))
    findings.add("square, n = 3", {"colouring": best, "neighbours of vertex 3": tuple_text(neighbours(3, n))})
    findings.add("square, n = 3", {"most neighbours of one colour": alike})
    findings.pictures["cube"] = pictures.cubes({"computed": ours} | ({"printed": theirs} if scored else {}))


def _question_two(findings: Findings, solved: Solved, printed: Printed) -> None:
    game, profile = solved.game, solved.equilibria[0]
    findings.add("square, n = 3", {"matrix rows": game.shape[0], "matrix columns": game.shape[1]})
    findings.add("square, n = 3", {"favours": favoured(solved.value, *game.players)})
    findings.tables["find_the_square_game"] = []
    for player, (who, labels) in enumerate(zip(game.players, (game.rows, game.columns))):
        ours = {label: p for label, p in zip(labels, profile[player]) if p}
        findings.tables["find_the_square_game"] += [
            {"side": who, "strategy": label, "probability": p, "fair-o-meter": -solved.value}
            for label, p in ours.items()
        ]
        prefix = f"square, n = 3, strategy of {who}, "
        theirs = {
            item.removeprefix(prefix): p for item, p in printed.figures.items() if item.startswith(prefix)
        }
        weights = [exact.parse(theirs.get(label, "0")) for label in labels]
        mix = exact.normalised(weights)
        best = certify(game, (profile[0], mix) if player else (mix, profile[1])).best
        guarantee = -best[0] if player else best[1]
        # Rounded weights may miss by one unit of their last place, over the range of the payoffs.
        places = max(len(p.partition(".")[2]) for p in theirs.values())
        unit = Fraction(1, 10**places) if places else 0
        confirmed = sum(weights) == 1 and abs(guarantee + solved.value) <= unit * game.A.range
        note = f"the printed strategy guarantees {exact.to_decimal(guarantee, 3) if places else guarantee}"
        findings.figures |= {
            prefix + label: Optimum(str(ours.get(label, 0)), confirmed, note) for label in theirs
        }
