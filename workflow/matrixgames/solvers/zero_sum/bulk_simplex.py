"""The simplex method on a whole stack of small zero-sum games, compiled."""

import numpy as np

from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.lp.compiled_tableau import LIMIT, optimise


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
