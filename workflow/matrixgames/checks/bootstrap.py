"""The check of a bootstrap's draws, in floats.

A dot product of n floats errs by at most n * epsilon times the sum of its terms' sizes, and so do the sum and
the entries of a mixture. The bounds here allow for that, so the value of each drawn matrix lies between them.
"""

import sys
from typing import NamedTuple

import numpy as np

from matrixgames.core.errors import CheckError

TOLERANCE = 1e-9  # between a draw's bounds, as a share of its largest payoff
DIGITS = 13  # that a stored probability keeps


class Draws(NamedTuple):
    """The solutions of a bootstrap's games. Each array has a line for each draw."""

    values: np.ndarray
    rows: np.ndarray  # an optimal strategy of each player
    columns: np.ndarray
    # The first player's payoff from each pure strategy against the other player's optimum.
    by_row: np.ndarray | None = None  # results of format 3 lack these two
    by_column: np.ndarray | None = None


def are_optimal(matrices: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Flag each matrix of a stack in which the two mixtures prove bounds that lie within the tolerance."""
    lower = np.einsum("ki,kij->kj", rows, matrices).min(axis=1)
    upper = np.einsum("kij,kj->ki", matrices, columns).max(axis=1)
    largest = np.abs(matrices).max(axis=(1, 2))
    rounding = 2 * sum(matrices.shape[1:]) * (sys.float_info.epsilon + 10.0**-DIGITS) * largest
    return _are_mixtures(rows) & _are_mixtures(columns) & (upper - lower + rounding <= TOLERANCE * largest)


def check_draws(draws: Draws, shape: tuple[int, int], count: int, span: tuple[float, float]) -> None:
    """Check what can be told of stored draws without their matrices. `span` holds every play's payoff."""
    values, rows, columns, by_row, by_column = draws
    if (values.shape, rows.shape, columns.shape) != ((count,), (count, shape[0]), (count, shape[1])):
        raise CheckError(f"expected a value and two strategies for each of {count:,} draws")
    if not (_are_mixtures(rows).all() and _are_mixtures(columns).all()):
        raise CheckError("the strategy of a draw is not a probability distribution")
    if not _lie_within(values, span):
        raise CheckError("the value of a draw lies outside the payoffs of the plays")
    slack = 4 * TOLERANCE * max(map(abs, span))
    for payoffs, mixtures, best in ((by_row, rows, np.max), (by_column, columns, np.min)):
        if payoffs is None:
            continue
        if payoffs.shape != mixtures.shape or not _lie_within(payoffs, span):
            raise CheckError("a draw needs a rating for each strategy, within the payoffs of the plays")
        # By the minimax theorem, the best rating is the value, and so is the optimum's mean rating.
        if np.abs(np.array([best(payoffs, axis=1), (payoffs * mixtures).sum(axis=1)]) - values).max() > slack:
            raise CheckError("the ratings of a draw do not agree with its value")


def _lie_within(numbers: np.ndarray, span: tuple[float, float]) -> bool:
    return bool(((span[0] <= numbers) & (numbers <= span[1])).all())


def _are_mixtures(lines: np.ndarray) -> np.ndarray:
    return (lines >= 0).all(axis=1) & (np.abs(lines.sum(axis=1) - 1) <= lines.shape[1] * 10.0**-DIGITS)
