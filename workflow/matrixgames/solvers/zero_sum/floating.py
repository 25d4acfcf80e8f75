"""Floating-point answers to zero-sum matrix games: the shortcuts first, then the plain program."""

import math
from collections.abc import Iterator

import numpy as np

from matrixgames.solvers.lp.vertex import Vertex
from matrixgames.solvers.zero_sum import gradient, working_set

GAP = 1e-9  # the widest gap between the bounds that counts as solved, as a share of the payoff range
LOPSIDED = 20  # from this ratio of the sides on, almost all strategies of one player are useless
LARGE = 30
SPARSE = 0.05  # below this share of non-zero entries, the sparse simplex method of HiGHS is quickest
UNEVEN = 1e6  # where rows or columns differ in size by more, HiGHS alone can stall or end on a wrong basis


def guesses(A: np.ndarray, plain: bool) -> Iterator[tuple[str, Vertex]]:
    """Each with the name of its method. The caller checks a guess, and asks for the next only if it fails."""
    if not plain and (shortcut := _shortcut(A)):
        yield shortcut
    from matrixgames.solvers.lp import highs

    unit = _for_highs(A)
    if plain:
        from matrixgames.solvers.lp import models

        yield "lp", highs.solve_linear(models.maximin(unit)).transposed()
        return
    units = _units(unit)
    if any(own.max() > UNEVEN * own.min() for own in units):
        yield "balanced simplex", highs.bulk_maximin(unit, units).transposed()
    yield "simplex", highs.bulk_maximin(unit).transposed()


def _units(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A size for each row and each column. Divided by these, the largest entry of each is about 1."""

    def largest(sizes: np.ndarray, axis: int) -> np.ndarray:
        found = sizes.max(axis=axis)
        return np.where(found > 0, found, found.max() or 1)

    sizes = np.abs(A)
    columns = largest(sizes / largest(sizes, 1)[:, None], 0)
    return largest(sizes / columns, 1), columns


def _for_highs(A: np.ndarray) -> np.ndarray:
    """With typical entries near 1 and none above 1e12: HiGHS drops tiny entries and rejects huge ones."""
    low, high = A.min(), A.max()
    offset = min(max(low, 0), high)
    sizes = np.abs(A.ravel()[:: 1 + A.size // 997] - offset)
    typical = np.median(sizes[sizes > 0]) if sizes.any() else 0
    return (A - offset) / (max(typical, 1e-12 * (high - low)) or 1)


def _shortcut(A: np.ndarray) -> tuple[str, Vertex] | None:
    lopsided = max(A.shape) >= LOPSIDED * min(A.shape)
    if not lopsided and (min(A.shape) < LARGE or (A[:: 1 + len(A) // 32] != 0).mean() < SPARSE):
        return None
    if not lopsided and (scores := gradient.rough_scores(A)):
        method, guess = "gradient and pivoting", working_set.solve(A, *scores)
    else:
        # Where a few directions dominate the matrix, a few strategies often suffice.
        most = None if lopsided else LARGE
        method, guess = "column generation", working_set.solve(A, *working_set.first_scores(A), most)
    return (method, guess) if guess else None


def solve(A: np.ndarray, plain: bool) -> tuple[str, np.ndarray, np.ndarray, float, float] | None:
    """The method, the strategies, and bounds from the whole matrix that hold in spite of rounding.

    None if the bounds cannot be brought within GAP, or the entries are too extreme to try.
    """
    low, high = float(A.min()), float(A.max())
    if not 1e-15 < high - low < 1e15:  # also if an entry is not finite
        return None
    for method, guess in guesses(A, plain):
        x, y = np.maximum(guess.row, 0), np.maximum(guess.column, 0)
        if not (0 < x.sum() < math.inf and 0 < y.sum() < math.inf):
            continue
        x, y = x / x.sum(), y / y.sum()
        # A sum of k products is off by at most k roundings, and so is the sum of the probabilities.
        terms = max(np.count_nonzero(x), np.count_nonzero(y)) + 4
        rounding = terms * np.finfo(float).eps * max(high, -low)
        lower, upper = float((x @ A).min() - rounding), float(working_set.times(A, y).max() + rounding)
        if upper - lower < GAP * (high - low):
            return method, x, y, lower, upper
    return None
