"""The simplex method on a whole stack of small zero-sum games, compiled."""

import numpy as np

from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.lp.compiled_tableau import LIMIT, label_origin, leaving, optimise, pivot

# One small zero-sum matrix game, solved in floats by a compiled function that other kernels can call.

# The payoffs are scaled to lie between 1 and 2, so these are shares of their range.
LEAST_GAIN = 1e-15
LEAST_PIVOT = 1e-11


@kernel
def minimax(A: np.ndarray, row: np.ndarray, column: np.ndarray) -> tuple[float, float]:
    """Write each player's optimal mix into `row` and `column`, and return what the two mixes guarantee.

    The value lies between the two guarantees, up to the rounding of one dot product. They are far apart
    only if the matrix is too ill-conditioned for floats, so a caller compares them.
    """
    row[:], column[:] = 0.0, 0.0
    i, maximin, j, minimax = _safest_actions(A)
    if maximin < minimax and _simplex(A, row, column):
        return _guarantees(A, row, column)
    row[i], column[j] = 1.0, 1.0
    return maximin, minimax


@kernel
def _safest_actions(A: np.ndarray) -> tuple[int, float, int, float]:
    """The first row whose worst payoff is best and that payoff, and then the same for the columns."""
    m, n = A.shape
    row, maximin, column, minimax = 0, -np.inf, 0, np.inf
    for i in range(m):
        worst = np.inf
        for j in range(n):
            worst = min(worst, A[i, j])
        if worst > maximin:
            row, maximin = i, worst
    for j in range(n):
        worst = -np.inf
        for i in range(m):
            worst = max(worst, A[i, j])
        if worst < minimax:
            column, minimax = j, worst
    return row, maximin, column, minimax


@kernel
def _simplex(A: np.ndarray, row: np.ndarray, column: np.ndarray) -> bool:
    """Solve the column player's program and write both mixes. Return False, with none written, on failure."""
    m, n = A.shape
    T, basic, nonbasic = np.empty((n + 1, m + 1)), np.empty(m, np.int64), np.empty(n, np.int64)
    low, high = A.min(), A.max()
    for j in range(n):
        for i in range(m):
            T[j, i] = 1 + (A[i, j] - low) / (high - low)
    T[:n, m], T[n, :m], T[n, m] = -1.0, 1.0, 0.0
    label_origin(basic, nonbasic)
    for _ in range(10 * (m + n)):  # rounded steps might cycle
        s = int(np.argmin(T[:n, m]))
        if T[s, m] >= -LEAST_GAIN:
            break
        for i in range(m):
            # In a degenerate game, rounding leaves specks where zeros should be, and none may be a pivot.
            T[s, i] = 0.0 if 0 < T[s, i] < LEAST_PIVOT else T[s, i]
            T[n, i] = max(T[n, i], 0.0)
        r = leaving(T, basic, nonbasic, s)
        if r < 0:
            break
        pivot(T, basic, nonbasic, 1.0, r, s, False)
    for c in range(n):
        if nonbasic[c] >= n and T[c, m] > LEAST_GAIN:
            row[nonbasic[c] - n] = T[c, m]
    for r in range(m):
        if basic[r] < n and T[n, r] > LEAST_GAIN:
            column[basic[r]] = T[n, r]
    row_total, column_total = row.sum(), column.sum()
    if not (0 < row_total < np.inf and 0 < column_total < np.inf):
        row[:], column[:] = 0.0, 0.0
        return False
    row /= row_total
    column /= column_total
    return True


@kernel
def _guarantees(A: np.ndarray, row: np.ndarray, column: np.ndarray) -> tuple[float, float]:
    """The least that the row player's mix receives, and the most that the column player's mix pays."""
    m, n = A.shape
    lower, upper = np.inf, -np.inf
    for j in range(n):
        received = 0.0
        for i in range(m):
            received += row[i] * A[i, j]
        lower = min(lower, received)
    for i in range(m):
        paid = 0.0
        for j in range(n):
            paid += A[i, j] * column[j]
        upper = max(upper, paid)
    return lower, upper


@kernel
def optimal_weights(stack: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find both optimal strategies of each game, as integers. They are zeros if the numbers grew too long."""
    count, m, n = stack.shape
    rows, columns = np.zeros((count, m), np.int64), np.zeros((count, n), np.int64)
    T, basic, nonbasic = np.empty((n + 1, m + 1)), np.empty(m, np.int64), np.empty(n, np.int64)
    for game in range(count):
        if not (_load(T, stack[game]) and optimise(T, basic, nonbasic, True)):
            continue
        for c in range(n):
            if nonbasic[c] >= n:
                rows[game, nonbasic[c] - n] = T[c, m]
        for r in range(m):
            if basic[r] < n:
                columns[game, basic[r]] = T[n, r]
    return rows, columns


@kernel
def _load(T: np.ndarray, A: np.ndarray) -> bool:
    """Write the column player's program, with payoffs shifted to start at 1. Return whether they fit."""
    m, n = A.shape
    low = high = A[0, 0]
    for i in range(m):
        for j in range(n):
            low, high = min(low, A[i, j]), max(high, A[i, j])
    for j in range(n):
        for i in range(m):
            T[j, i] = A[i, j] - low + 1
        T[j, m] = -1
    for i in range(m):
        T[n, i] = 1
    T[n, m] = 0
    return high - low + 1 < LIMIT
