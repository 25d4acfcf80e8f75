"""The slides' first three sections. Their matrices hold what the row player pays: the negative of ours."""

from fractions import Fraction
from operator import mul

from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.papers.inputs import Outputs, Results, StoredCase, tuple_text
from matrixgames.solvers.lp.tableau import Tableau
from matrixgames.teaching.notation import linear


def add(outputs: Outputs, results: Results) -> None:
    first, second = results["slides-example-1"][0], results["slides-example-2"][0]
    for name, case in (("slides-example-1", first), ("slides-example-2", second)):
        if not isinstance(case.game, MatrixGame) or case.game.total is None:  # only its file could tell
            raise InputError(f"{name}: the paper's tables need a constant-sum matrix game")
    outputs.tables["rock_paper_scissors"] = [
        row for number, case in enumerate((first, second), 1) for row in _example(outputs, number, case)
    ]
    _best_reply(outputs, second.matrix)
    _programs(outputs, second.matrix)


def _example(outputs: Outputs, number: int, case: StoredCase) -> list[dict]:
    game, (y, x), pays = case.matrix, case.equilibria[0], (-case.matrix.A).tolist()
    rows = []
    for i, move in enumerate(game.rows):
        cells = dict(zip(game.columns, pays[i]))
        outputs.add(f"Example {number}, matrix, {move}", cells)
        outputs.add(f"Example {number}, strategies, {move}", {"y": y[i], "x": x[i]})
        rows.append({"example": number, "row": move, **cells, "y (rows)": y[i], "x (columns)": x[i]})
    outputs.add(f"Example {number}", dict.fromkeys(("value", "value in decimals"), -case.value))
    outputs.add(f"Example {number}", {"favours": favoured(case.value, "the row player", "the column player")})
    return [row | {"value": -case.value} for row in rows]


def favoured(value: Fraction, first: str, second: str) -> str:
    return first if value > 0 else second if value < 0 else "nobody"


def _best_reply(outputs: Outputs, game: MatrixGame) -> None:
    x = exact.normalised([1] * game.shape[1])
    paid = [sum(map(mul, row, x)) for row in (-game.A).tolist()]
    rows = [{"row": i, "Ax": amount, "best_reply": amount == min(paid)} for i, amount in enumerate(paid, 1)]
    outputs.tables["best_reply"] = rows
    best = " or ".join(str(row["row"]) for row in rows if row["best_reply"])
    outputs.add("Example 3", {"Ax": tuple_text(paid), "best replies": best})


def _programs(outputs: Outputs, game: MatrixGame) -> None:
    (x, most), (y, least) = _minimax(game.A), _minimax(-game.A.T)
    outputs.tables["linear_programs"] = []
    _program(outputs, "(3)", "max v", _constraints(game.A, "x", "+ v <= 0"), f"x = {tuple_text(x)}", -most)
    _program(outputs, "(4)", "min u", _constraints(game.A.T, "y", "+ u >= 0"), f"y = {tuple_text(y)}", least)
    outputs.add("Example 2", {"optima of (3) and (4)": "equal" if -most == least else "different"})


def _constraints(matrix: Payoffs, letter: str, relation: str) -> list[str]:
    """Write a constraint for each row, and last that the unknowns are probabilities."""
    unknowns = [f"{letter}{k + 1}" for k in range(matrix.shape[1])]
    rows = [f"{linear(zip(row, unknowns))} {relation}" for row in matrix.tolist()]
    return [*rows, f"{' + '.join(unknowns)} = 1, {letter} >= 0"]


def _program(
    outputs: Outputs, name: str, goal: str, constraints: list[str], solution: str, optimum: Fraction
) -> None:
    printed = {f"constraint {k}": text for k, text in enumerate(constraints[:-1], 1)}
    outputs.add(f"Example 2, program {name}", printed)
    parts = [("objective", goal), *(("subject to", text) for text in constraints)]
    parts += [("solution", solution), ("optimum", str(optimum))]
    outputs.tables["linear_programs"] += [
        {"program": name, "part": part, "statement": text} for part, text in parts
    ]


def _minimax(matrix: Payoffs) -> tuple[Strategy, Fraction]:
    """Return the mix of columns whose greatest row is least, and that row's amount.

    It pivots exactly, since `verify` has no HiGHS.
    """
    (m, n), entries = matrix.shape, matrix.numerators.tolist()
    lift = 1 - min(map(min, entries))
    positive = [[entry + lift for entry in row] for row in entries]
    tableau = Tableau.at_origin(positive, list(range(n)), list(range(n, n + m)), [-1] * n)
    mix = tableau.optimised().mix(range(n))
    return mix, max(sum(map(mul, row, mix), exact.ZERO) for row in matrix.tolist())
