"""From a rough answer to an optimal basis, by the parametric self-dual simplex method in floating point.

The rough answer is optimal for a slightly different program. Each pivot follows the optimum as that
difference shrinks to nothing, so the closer the start, the fewer the pivots.
"""

import numpy as np

from matrixgames.solvers.lp.vertex import Basis, Point

# Pivots are kept as rank-one terms and folded into the tableau this many at a time, in one matrix product.
BLOCK = 96
TOLERANCE = 1e-11


def finish(
    A: np.ndarray, rows: np.ndarray, columns: np.ndarray, k: int, start: np.ndarray, patience: int = 3
) -> Point | None:
    """Solve the game on these rows and columns, from the basis of the first k of each.

    `start` holds, for every column of `A` and then every row, its rough probability if it is among the
    first k and its rough disadvantage if not. None means that the path broke down, or took more than
    `patience` pivots for each row and column.
    """
    height, width = A.shape
    m, n = len(rows), len(columns)
    try:
        tableau = _tableau(A[np.ix_(rows, columns)], k)
    except np.linalg.LinAlgError:
        return None
    # Variable j is the weight of column j; variable width + i is the slack of row i.
    basic, nonbasic = np.r_[columns[:k], width + rows[k:]], np.r_[width + rows[:k], columns[k:]]
    # The first m entries belong to the basic variables, the others are the reduced costs.
    values = np.r_[tableau[:m, n], tableau[m, :n]]
    start = start[np.r_[basic, nonbasic]]
    start += 0.02 * (start.mean() or 1) * np.random.default_rng(0).uniform(0.5, 1, m + n)
    with np.errstate(all="ignore"):
        if not _follow(tableau[:m, :n], values, start, basic, nonbasic, patience):
            return None
    used, tight = basic < width, nonbasic >= width
    return Point(
        np.bincount(nonbasic[tight] - width, values[m:][tight], height),
        np.bincount(basic[used], values[:m][used], width),
        Basis((nonbasic[tight] - width).tolist(), basic[used].tolist()),
    )


def _tableau(A: np.ndarray, k: int) -> np.ndarray:
    """Of max sum(y) with P y <= 1 and y >= 0, where P is A moved into [1, 3], after k exchanges."""
    m, n = A.shape
    low, high = A.min(), A.max()
    T = np.empty((m + 1, n + 1))
    np.subtract(A, low, out=T[:m, :n])
    T[:m, :n] *= 2 / (high - low or 1)
    T[:m, :n] += 1
    T[:m, n], T[m, :n], T[m, n] = 1, -1, 0
    inverse = np.linalg.inv(T[:k, :k])
    T[:k, :k] = inverse
    T[:k, k:] = inverse @ T[:k, k:]
    T[k:, k:] -= T[k:, :k] @ T[:k, k:]
    T[k:, :k] = T[k:, :k] @ -inverse
    return T


def _follow(
    T: np.ndarray,
    values: np.ndarray,
    start: np.ndarray,
    basic: np.ndarray,
    nonbasic: np.ndarray,
    patience: int,
) -> bool:
    """Pivot, in place, keeping values + t * start >= 0 while t falls to 0."""
    m, n = T.shape
    left, right = np.empty((BLOCK, m)), np.empty((BLOCK, n))
    for pivots in range(patience * (m + n)):
        held = pivots % BLOCK
        if pivots and not held:
            T -= left.T @ right
        crossings = np.where((values < 0) & (start > 0), -values / start, 0)
        first = int(crossings.argmax())
        if crossings[first] < TOLERANCE:
            return bool(np.isfinite(values).all())
        now = values + crossings[first] * start
        if first < m:
            r = first
            row = T[r] - left[:held, r] @ right[:held]
            s = int(np.where(row < -TOLERANCE, now[m:] / -row, np.inf).argmin())
            column = T[:, s] - right[:held, s] @ left[:held]
        else:
            s = first - m
            column = T[:, s] - right[:held, s] @ left[:held]
            r = int(np.where(column > TOLERANCE, now[:m] / column, np.inf).argmin())
            row = T[r] - left[:held, r] @ right[:held]
        pivot = row[s]
        if not abs(pivot) > TOLERANCE:
            return False
        # With these two changes, one rank-one term also rewrites the pivot's own row and column.
        column[r] -= 1
        row[s] += 1
        left[held], right[held] = column / pivot, row
        for vector in (values, start):
            vector[:m] -= vector[r] * left[held]
            vector[m:] -= vector[m + s] / pivot * row
        basic[r], nonbasic[s] = nonbasic[s], basic[r]
    return False
