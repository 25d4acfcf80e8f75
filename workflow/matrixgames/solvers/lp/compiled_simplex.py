"""The simplex method of `tableau`, compiled by numba, for work that solves very many small programs.

A tableau is stored by columns: `T[c, r]` is column c of row r. The last column is the right-hand side, and
the last row is the objective. The variables have the labels from 0, and the slacks follow. `basic` and
`nonbasic` hold the label of each row and of each column.

All numbers are held in floats. With `exact`, the entries are integers and every pivot is exact until an entry
outgrows LIMIT. The proof is in docs/methods.md, "Exact pivoting in floats". Without it, the pivots are the
ordinary ones and are rounded.
"""

import numpy as np
from numba import float64
from numba.extending import intrinsic

from matrixgames.runtime.compiled import kernel

LIMIT = 2.0**49
TINY = 1e-100  # stands in for a divisor of 0


@intrinsic
def _fma(_: object, a: float, b: float, c: float) -> tuple:
    """Compute a b + c with one rounding: a fused multiply-add."""
    return float64(float64, float64, float64), lambda _, builder, __, values: builder.fma(*values)


@kernel
def cross(a: float, b: float, c: float, d: float) -> float:
    """Compute a b - c d by Kahan's method. For integers under LIMIT the sign is right, zero included."""
    rounded = c * d
    return _fma(a, b, -rounded) + _fma(-c, d, rounded)


@kernel
def label_origin(basic: np.ndarray, nonbasic: np.ndarray) -> None:
    """Write the labels of the basis in which all the slacks are basic."""
    for c in range(len(nonbasic)):
        nonbasic[c] = c
    for r in range(len(basic)):
        basic[r] = len(nonbasic) + r


@kernel
def pivot(
    T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, old: float, r: int, s: int, exact: bool
) -> float:
    """Pivot in place, given the `old` determinant. Return the new one, or 0 if exactness is lost."""
    basic[r], nonbasic[s] = nonbasic[s], basic[r]
    return _eliminate_exactly(T, old, r, s) if exact else _eliminate_in_floats(T, r, s)


@kernel
def _eliminate_exactly(T: np.ndarray, old: float, r: int, s: int) -> float:
    new, scale, too_long = T[s, r], 1 / old, False
    for c in range(T.shape[0]):
        if c != s:
            in_pivot_row = T[c, r]
            for i in range(T.shape[1]):
                entry = np.rint(cross(T[c, i], new, T[s, i], in_pivot_row) * scale)
                T[c, i] = entry
                too_long |= abs(entry) >= LIMIT
            T[c, r] = in_pivot_row
    for i in range(T.shape[1]):
        T[s, i] = -T[s, i]
    T[s, r] = old
    return 0.0 if too_long else new


@kernel
def _eliminate_in_floats(T: np.ndarray, r: int, s: int) -> float:
    scale, column = 1 / T[s, r], np.empty(T.shape[1])  # a copy lets the compiler use vector instructions
    for i in range(T.shape[1]):
        column[i], T[s, i] = T[s, i], i == r
    for c in range(T.shape[0]):
        factor = T[c, r] * scale
        for i in range(T.shape[1]):
            T[c, i] -= factor * column[i]
        T[c, r] = factor
    return 1.0


@kernel
def leaving(T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, s: int) -> int:
    """The row of the lexicographic minimum ratio, or -1 if column s has no positive entry."""
    right, best, least = len(nonbasic), -1, np.finfo(np.float64).max
    for r in range(len(basic)):
        # Rounding may make two ratios equal, but never reverses their order.
        ratio = T[right, r] / max(T[s, r], TINY) + (0.0 if T[s, r] > 0 else np.inf)
        if ratio == least and _wins_tie(T, basic, nonbasic, s, r, best):
            best = r
        best, least = r if ratio < least else best, min(least, ratio)
    return best


@kernel
def _wins_tie(T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, s: int, r: int, rival: int) -> bool:
    """Whether row r comes before its rival in the lexicographic ratio test on column s."""
    right = len(nonbasic)
    order = cross(T[right, r], T[s, rival], T[right, rival], T[s, r])
    for slack in range(right, right + len(basic)):
        if order:
            break
        # A basic slack's column is a unit vector. A nonbasic one's is in the tableau.
        order = 1.0 if basic[r] == slack else -1.0 if basic[rival] == slack else 0.0
        for c in range(right):
            if nonbasic[c] == slack:
                order = cross(T[c, r], T[s, rival], T[c, rival], T[s, r])
    return order < 0


@kernel
def optimise(T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, exact: bool) -> bool:
    """Run the simplex method from the origin, in place, and return whether it reached the optimum."""
    label_origin(basic, nonbasic)
    objective, determinant = len(basic), 1.0
    for _ in range(10 * (len(basic) + len(nonbasic))):  # approximate steps might cycle
        s = 0
        for c in range(len(nonbasic)):
            if T[c, objective] < T[s, objective]:
                s = c
        if T[s, objective] >= 0:
            return True
        r = leaving(T, basic, nonbasic, s)
        determinant = pivot(T, basic, nonbasic, determinant, r, s, exact) if r >= 0 else 0.0
        if not determinant:
            break
    return False


# Zero-sum matrix games.
#
# With the payoffs shifted to be positive, the column player's program is to maximise sum(y) subject to
# A y <= 1 and y >= 0. At its optimum y is a multiple of an optimal strategy, and the reduced costs of the
# slacks are a multiple of the row player's.

# `minimax` scales the payoffs to lie between 1 and 2, so these are shares of their range.
LEAST_GAIN = 1e-15
LEAST_PIVOT = 1e-11


@kernel
def optimal_weights(stack: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Solve a stack of integer games exactly. Return integer weights on each one's rows, and on its columns.

    A game's weights are all 0 if its numbers grew too long. Otherwise they give the strategies of
    `optimum.solve`, since the pivots are the same.
    """
    count, m, n = stack.shape
    rows, columns = np.zeros((count, m), np.int64), np.zeros((count, n), np.int64)
    T, basic, nonbasic = np.empty((n + 1, m + 1)), np.empty(m, np.int64), np.empty(n, np.int64)
    for game in range(count):
        A = stack[game]
        low, high = A.min(), A.max()
        _write_origin(T, A, low, 1)
        if high - low + 1 < LIMIT and optimise(T, basic, nonbasic, True):
            _read_weights(T, basic, nonbasic, rows[game], columns[game])
    return rows, columns


@kernel
def minimax(A: np.ndarray, row: np.ndarray, column: np.ndarray) -> tuple[float, float]:
    """Solve one game in floats. Write the strategies into `row` and `column`, and return their guarantees.

    The value lies between the two guarantees, up to the rounding of one dot product. They are far apart
    only if the matrix is too ill-conditioned for floats, so a caller compares them.
    """
    row[:], column[:] = 0.0, 0.0
    i, lower, j, upper = _safest_pure_strategies(A)
    if lower < upper and _simplex(A, row, column):
        return _guarantees(A, row, column)
    row[i], column[j] = 1.0, 1.0
    return lower, upper


@kernel
def _write_origin(T: np.ndarray, A: np.ndarray, low: float, scale: float) -> None:
    """Write the tableau in which all slacks are basic, for the payoffs 1 + (A - low) / scale."""
    m, n = A.shape
    for j in range(n):
        for i in range(m):
            T[j, i] = 1 + (A[i, j] - low) / scale
    T[:n, m], T[n, :m], T[n, m] = -1.0, 1.0, 0.0


@kernel
def _read_weights(
    T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, row: np.ndarray, column: np.ndarray
) -> None:
    """Write the positive weights of an optimal tableau. The label j is column j, and n + i is row i."""
    m, n = len(row), len(column)
    for c in range(n):
        if nonbasic[c] >= n and T[c, m] > LEAST_GAIN:
            row[nonbasic[c] - n] = T[c, m]
    for r in range(m):
        if basic[r] < n and T[n, r] > LEAST_GAIN:
            column[basic[r]] = T[n, r]


@kernel
def _safest_pure_strategies(A: np.ndarray) -> tuple[int, float, int, float]:
    """The first maximin row and its worst payoff, and the first minimax column and its worst payoff."""
    m, n = A.shape
    row, lower, column, upper = 0, -np.inf, 0, np.inf
    for i in range(m):
        worst = np.inf
        for j in range(n):
            worst = min(worst, A[i, j])
        if worst > lower:
            row, lower = i, worst
    for j in range(n):
        worst = -np.inf
        for i in range(m):
            worst = max(worst, A[i, j])
        if worst < upper:
            column, upper = j, worst
    return row, lower, column, upper


@kernel
def _simplex(A: np.ndarray, row: np.ndarray, column: np.ndarray) -> bool:
    """Solve the program in floats and write both strategies. Return False, with none written, on failure."""
    m, n = A.shape
    T, basic, nonbasic = np.empty((n + 1, m + 1)), np.empty(m, np.int64), np.empty(n, np.int64)
    low = A.min()
    _write_origin(T, A, low, A.max() - low)
    label_origin(basic, nonbasic)
    for _ in range(10 * (m + n)):  # rounded steps might cycle
        s = int(np.argmin(T[:n, m]))
        if T[s, m] >= -LEAST_GAIN:
            break
        for i in range(m):
            # In a degenerate game, rounding leaves tiny numbers where zeros should be. None may be a pivot.
            T[s, i] = 0.0 if 0 < T[s, i] < LEAST_PIVOT else T[s, i]
            T[n, i] = max(T[n, i], 0.0)
        r = leaving(T, basic, nonbasic, s)
        if r < 0:
            break
        pivot(T, basic, nonbasic, 1.0, r, s, False)
    _read_weights(T, basic, nonbasic, row, column)
    row_total, column_total = row.sum(), column.sum()
    if not (0 < row_total < np.inf and 0 < column_total < np.inf):
        row[:], column[:] = 0.0, 0.0
        return False
    row /= row_total
    column /= column_total
    return True


@kernel
def _guarantees(A: np.ndarray, row: np.ndarray, column: np.ndarray) -> tuple[float, float]:
    """The least that the row player's strategy receives, and the most that the column player's pays."""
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
