"""Gambit's normal-form files. The first player's strategy changes fastest."""

from fractions import Fraction

from matrixgames.core import exact, limits
from matrixgames.core.errors import at
from matrixgames.formats.gambit.tokens import Tokens, read_header
from matrixgames.games.choices import distinct
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs


def read(text: str) -> MatrixGame:
    tokens = Tokens(text)
    title, players = read_header(tokens, "NFG", "1")
    tokens.expect("{")
    (m, rows), (n, columns) = _strategies(tokens), _strategies(tokens)
    tokens.expect("}")
    with at(tokens.place()):
        limits.require("cells", m * n, limits.CELLS)
    tokens.optional_text()
    flat = _by_outcome(tokens, m * n) if tokens.skip("{") else _listed(tokens, m * n)
    A, B = (Payoffs.of_fractions([flat[2 * i + player :: 2 * m] for i in range(m)]) for player in (0, 1))
    return MatrixGame(A, B, rows, columns, players, title)


def _strategies(tokens: Tokens) -> tuple[int, tuple[str, ...]]:
    if tokens.ahead == "{":
        labels = distinct(tokens.texts("a strategy's label"))
        count = len(labels)
    else:
        count, labels = tokens.integer("a number of strategies"), ()
    if not count:
        raise tokens.error("a player has no strategies")
    return count, labels


def _listed(tokens: Tokens, cells: int) -> list[Fraction]:
    flat = []
    while tokens.ahead:
        flat.append(tokens.number("a payoff"))
    _require_count(tokens, "payoffs", len(flat), 2 * cells)
    return flat


def _by_outcome(tokens: Tokens, cells: int) -> list[Fraction]:
    outcomes = [(exact.ZERO, exact.ZERO)]
    while not tokens.skip("}"):
        tokens.expect("{")
        tokens.optional_text()
        outcomes.append(tokens.payoffs())
    flat: list[Fraction] = []
    while tokens.ahead:
        if (number := tokens.integer("an outcome's number")) >= len(outcomes):
            raise tokens.error(f"there is no outcome {number}: the file defines {len(outcomes) - 1}")
        flat.extend(outcomes[number])
    _require_count(tokens, "outcome numbers", len(flat) // 2, cells)
    return flat


def _require_count(tokens: Tokens, what: str, found: int, needed: int) -> None:
    if found != needed:
        hint = "; is the file cut off?" if found < needed else ""
        raise tokens.error(f"{found} {what} where {needed} are needed{hint}")
