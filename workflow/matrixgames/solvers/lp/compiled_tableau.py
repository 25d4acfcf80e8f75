"""The pivoting of `tableau`, compiled by numba, on numbers that are held in floats.

A tableau is stored by columns: `T[c, r]` is column c of row r. The last column is the right-hand side, and
the last row is the objective. The variables have the labels from 0, and the slacks follow. `basic` and
`nonbasic` hold the label of each row and of each column.

With `exact`, the entries are integers and every pivot is exact until an entry outgrows LIMIT. The proof is in
docs/methods.md, "Exact pivoting in floats". Without it, the pivots are the ordinary ones and are rounded.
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
