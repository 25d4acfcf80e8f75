"""Floating-point answers to zero-sum matrix games: the shortcuts first, then the plain program."""

import math
from collections.abc import Iterator

import numpy as np

from matrixgames.solvers import gradient, working_set
from matrixgames.solvers.guess import Guess

GAP = 1e-9  # the widest gap between the bounds that counts as solved, as a share of the payoff range
LOPSIDED = 20  # from this ratio of the sides on, almost all strategies of one player are useless
LARGE = 30


def guesses(A: np.ndarray, plain: bool) -> Iterator[tuple[str, Guess]]:
    """Each with the name of its method. The caller checks a guess, and asks for the next only if it fails."""
    if not plain:
        if max(A.shape) >= LOPSIDED * min(A.shape):
            if guess := working_set.solve(A, *working_set.first_scores(A)):
                yield "column generation", guess
        elif min(A.shape) >= LARGE:
            scores = gradient.rough_scores(A)
            if guess := scores and working_set.solve(A, *scores):
                yield "gradient and pivoting", guess
    from matrixgames.solvers import highs

    low, high = A.min(), A.max()
    offset = min(max(low, 0), high)
    unit = (A - offset) / (max(high - offset, offset - low) or 1)
    if plain:
        from matrixgames.solvers import models

        yield "lp", highs.solve_linear(models.maximin(unit)).transposed()
    else:
        yield "simplex", highs.bulk_maximin(unit).transposed()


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
