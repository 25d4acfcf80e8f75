"""The check of a bootstrap's draws, in floats.

A dot product of n floats errs by at most n * epsilon times the sum of its terms' sizes, and so do the sum and
the entries of a mix. The bounds here allow for that, so the value of each drawn matrix lies between them.
"""

import sys

import numpy as np

from matrixgames.core.errors import CheckError

TOLERANCE = 1e-9  # between a draw's bounds, as a share of its largest payoff
DIGITS = 13  # that a stored probability keeps


def are_optimal(matrices: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Flag each matrix of a stack in which the two mixes prove bounds within the tolerance of each other."""
    lower = np.einsum("ki,kij->kj", rows, matrices).min(axis=1)
    upper = np.einsum("kij,kj->ki", matrices, columns).max(axis=1)
    largest = np.abs(matrices).max(axis=(1, 2))
    rounding = 2 * sum(matrices.shape[1:]) * (sys.float_info.epsilon + 10.0**-DIGITS) * largest
    return _are_mixes(rows) & _are_mixes(columns) & (upper - lower + rounding <= TOLERANCE * largest)


def check_draws(
    values: np.ndarray, mixes: list[np.ndarray], shape: tuple[int, int], draws: int, span: tuple[float, float]
) -> None:
    """Check what can be told of stored draws without their matrices. `span` holds every play's payoff."""
    if values.shape != (draws,) or [own.shape for own in mixes] != [(draws, side) for side in shape]:
        raise CheckError(f"expected a value and two strategies for each of {draws:,} draws")
    if not all(_are_mixes(own).all() for own in mixes):
        raise CheckError("the strategy of a draw is not a probability distribution")
    if not ((span[0] <= values) & (values <= span[1])).all():
        raise CheckError("the value of a draw lies outside the payoffs of the plays")


def _are_mixes(mixes: np.ndarray) -> np.ndarray:
    return (mixes >= 0).all(axis=1) & (np.abs(mixes.sum(axis=1) - 1) <= mixes.shape[1] * 10.0**-DIGITS)
