"""The slides' first three sections. Their matrices hold what the row player pays: the negative of ours."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

import matrixgames
from matrixgames import exact
from matrixgames.errors import InputError
from matrixgames.games.matrix import MatrixGame
from matrixgames.papers.inputs import Findings, Results, Solved, tuple_text


def add(findings: Findings, results: Results) -> None:
    first, second = results["slides-example-1"][0], results["slides-example-2"][0]
    for name, solved in (("slides-example-1", first), ("slides-example-2", second)):
        if not isinstance(solved.game, MatrixGame) or solved.game.total is None:  # only its file could tell
            raise InputError(f"{name}: the paper's tables need a constant-sum matrix game")
    findings.tables["rock_paper_scissors"] = [
        row for number, solved in enumerate((first, second), 1) for row in _example(findings, number, solved)
    ]
    _best_reply(findings, second.game)
    _programs(findings, second.game)


def _example(findings: Findings, number: int, solved: Solved) -> list[dict]:
    game, (y, x), pays = solved.game, solved.equilibria[0], (-solved.game.A).tolist()
    rows = []
    for i, move in enumerate(game.rows):
        cells = dict(zip(game.columns, pays[i]))
        findings.add(f"Example {number}, matrix, {move}", cells)
        findings.add(f"Example {number}, strategies, {move}", {"y": y[i], "x": x[i]})
        rows.append({"example": number, "row": move, **cells, "y (rows)": y[i], "x (columns)": x[i]})
    findings.add(f"Example {number}", dict.fromkeys(("value", "value in decimals"), -solved.value))
    findings.add(
        f"Example {number}", {"favours": favoured(solved.value, "the row player", "the column player")}
    )
    return [row | {"value": -solved.value} for row in rows]


def favoured(value: Fraction, first: str, second: str) -> str:
    return first if value > 0 else second if value < 0 else "nobody"


def _best_reply(findings: Findings, game: MatrixGame) -> None:
    x = exact.normalised([1] * game.shape[1])
    paid = [sum(map(mul, row, x)) for row in (-game.A).tolist()]
    rows = [{"row": i, "Ax": amount, "best_reply": amount == min(paid)} for i, amount in enumerate(paid, 1)]
    findings.tables["best_reply"] = rows
    best = " or ".join(str(row["row"]) for row in rows if row["best_reply"])
    findings.add("Example 3", {"Ax": tuple_text(paid), "best replies": best})


def _programs(findings: Findings, game: MatrixGame) -> None:
    """Each program is the maximin program of the game in which its player has the rows."""
    pays = -game.A
    rows, optima = [], []
    for name, goal, letter, relation, matrix, sign in (
        ("(3)", "max v", "x", "+ v <= 0", pays, 1),
        ("(4)", "min u", "y", "+ u >= 0", pays.T, -1),
    ):
        found = matrixgames.solve(MatrixGame(matrix.T if sign > 0 else -matrix.T), method="lp")
        optima.append(sign * found.value)
        limits = [f"{_sum_text([-a for a in row], letter)} {relation}" for row in matrix.tolist()]
        findings.add(
            f"Example 2, program {name}", {f"constraint {k}": text for k, text in enumerate(limits, 1)}
        )
        parts = [("objective", goal), *(("subject to", text) for text in limits)]
        parts.append(("subject to", f"{_sum_text([1] * matrix.shape[1], letter)} = 1, {letter} >= 0"))
        parts += [("solution", f"{letter} = {tuple_text(found.row)}"), ("optimum", str(optima[-1]))]
        rows += [{"program": name, "part": part, "statement": text} for part, text in parts]
    findings.tables["linear_programs"] = rows
    findings.add("Example 2", {"optima of (3) and (4)": "equal" if optima[0] == optima[1] else "different"})


def _sum_text(coefficients: Sequence[Fraction | int], letter: str) -> str:
    terms = (
        f"{'-' if a < 0 else '+'} {'' if abs(a) == 1 else abs(a)}{letter}{k}"
        for k, a in enumerate(coefficients, 1)
        if a
    )
    text = " ".join(terms)
    return text.removeprefix("+ ") if text.startswith("+") else text.replace("- ", "-", 1)
