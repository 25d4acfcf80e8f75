"""A matrix game as one population plays it: against a copy of itself, so that B is the transpose of A."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, held_notices, notice, quoted
from matrixgames.games.matrices.matrix import MatrixGame

CONCEPTS = ("symmetric", "moran")  # those that take one number in each cell as a symmetric game
ZERO_SUM_HINT = "this is read as a zero-sum game; if the table is each player's own payoffs, add --symmetric"
# How a game's `reading` describes the second player's payoffs, keyed by whether the entries are costs.
OPPOSITE_PAYOFFS = {False: "pays them", True: "receives them"}
TRANSPOSED_PAYOFFS = "their transpose"


@contextmanager
def expected(is_expected: bool) -> Iterator[None]:
    """Drop ZERO_SUM_HINT from the notices of this block, if its game will be taken as symmetric anyway."""
    with held_notices() as messages:
        yield
    for message in messages:
        if not (is_expected and message == ZERO_SUM_HINT):
            notice(message)


def require_square(shape: tuple[int, ...] | None) -> None:
    """Refuse a game whose players have different numbers of strategies, if those are known."""
    if shape and shape[0] != shape[1]:
        raise InputError(f"a symmetric game is square, and this one is {shape[0]} x {shape[1]}")


def symmetric_form(game: MatrixGame) -> MatrixGame:
    """Return the game (A, A transposed). A table of pairs must be that game already.

    Columns are matched with rows by their labels, or by position if the two sides share no label.
    """
    require_square(game.shape)
    rows, columns = range(game.shape[0]), _columns_in_order(game)
    A = game.A.block(rows, columns)
    if game.B is not None:
        B = game.B.block(rows, columns)
        for i, j in np.argwhere((A + -B.T).numerators != 0)[:1].tolist():
            cell = f"({game.rows[i]}, {game.columns[columns[j]]})"
            opposite = f"({game.rows[j]}, {game.columns[columns[i]]})"
            raise InputError(
                f"the game is not symmetric: {game.players[0]} gets {exact.as_typed(A[i, j])} in {cell}, "
                f"but {game.players[1]} gets {exact.as_typed(B[j, i])} in {opposite}"
            )
    labels = game.row_labels or game.column_labels
    reading = game.reading
    for clause in OPPOSITE_PAYOFFS.values() if game.B is None else ():
        reading = reading.replace(f" {clause}.", f" {TRANSPOSED_PAYOFFS}.")
    return MatrixGame(A, A.T, labels, labels, game.players, game.title, reading)


def _columns_in_order(game: MatrixGame) -> list[int]:
    """Return the column of each row's strategy."""
    position = {label: column for column, label in enumerate(game.column_labels)}
    if position and position.keys() == set(game.row_labels):
        return [position[label] for label in game.row_labels]
    for row, label in enumerate(game.row_labels):
        if position.get(label, row) != row:
            raise InputError(
                f"{quoted(label)} is row {row + 1} but column {position[label] + 1}",
                hint="a symmetric game has the same strategies on both sides",
            )
    return list(range(game.shape[1]))
