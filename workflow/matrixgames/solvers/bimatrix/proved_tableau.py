"""Compute the tableau of any basis in floats, with a bound on its error that proves the signs of its entries.

The polytope is M x + s = 1 with x, s >= 0, and the objective is one more row. M is scaled by a power of two
into (0, 1], and rounded once. Let K be the matrix of the basis, with k of the x in it, and u = 2^-53. Column
c of the true tableau solves K t = N_c, where N_c is a nonbasic variable's column or the right-hand side. Let
T_c be the computed column, however it was found, and S_c = 1 + the sum of its absolute entries.

1. An entry of the residual N_c - K T_c takes k products and k + 1 subtractions on data of size at most 1, so
   it is computed to within 2 (k + 3) u S_c, the rounding of M included. Let E_c be that, plus the sum of the
   computed residual's absolute entries. It bounds each true entry.
2. The columns T_c of the nonbasic slacks, with unit vectors for the basic ones, form an approximate inverse
   X. The columns of I - K X are those columns' residuals, and zeros. In the row-sum norm, |I - K X| is at
   most the sum of their E_c, and |X| at most 1 + the sum of their S_c.
3. The first sum is required to be under 1/4. Then K is invertible, and |K^-1| <= 2 |X|.
4. Since t - T_c = K^-1 (N_c - K T_c), no entry of column c is off by more than radius[c] = 2 |X| E_c.

A sign counts only if the value is at least twice its bound, which covers the rounding in the value and in
the bound. Payoffs from 2^300 and entries from 10^100 are excluded, so nothing overflows, and an underflow is
far below any bound. The layout of a tableau is that of `lp.compiled_tableau`.
"""

import numpy as np

from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.lp.compiled_tableau import LIMIT, cross, label_origin, pivot

EPSILON = 2.0**-52  # 2 u
HUGE = 1e100  # a product of three numbers between this and its inverse stays within the range of floats


@kernel
def rebuild(
    T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, origin: np.ndarray, basis: np.ndarray, exact: bool
) -> bool:
    """Pivot from the origin to `basis`, with partial pivoting, and return whether that worked.

    With `exact`, the entries are integers over a positive determinant.
    """
    label_origin(basic, nonbasic)
    too_long = False
    for c in range(T.shape[0]):
        for r in range(T.shape[1]):
            T[c, r] = origin[c, r]
            too_long |= origin[c, r] >= LIMIT
    if too_long:
        return False
    determinant = 1.0
    for s in range(len(nonbasic)):
        if basis[s]:
            continue
        best, largest = -1, 0.0
        for r in range(len(basic)):
            if basis[basic[r]] and abs(T[s, r]) > largest:
                best, largest = r, abs(T[s, r])
        determinant = pivot(T, basic, nonbasic, determinant, best, s, exact) if best >= 0 else 0.0
        if not determinant:
            return False
    if determinant < 0:
        for c in range(T.shape[0]):
            for r in range(T.shape[1]):
                T[c, r] = -T[c, r]
    return True


@kernel
def bound_errors(
    T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, origin: np.ndarray, radius: np.ndarray
) -> bool:
    """Set `radius[c]` to a bound on the error of each entry of column c. Return whether there is one."""
    m, n = len(nonbasic), len(basic)
    residuals = _residuals(T, basic, nonbasic, origin)
    inverse_norm, inverse_error = 1.0, 0.0  # the bounds on |X| and on |I - K X|
    for c in range(m + 1):
        size, error = 1.0, 0.0  # S_c, and the size of the computed residual
        for r in range(n + 1):
            size += abs(T[c, r])
            error += abs(residuals[c, r])
        if not size < HUGE:
            return False
        radius[c] = error + (min(m, n) + 3) * EPSILON * size  # E_c
        if c < m and nonbasic[c] >= m:
            inverse_norm += size
            inverse_error += radius[c]
    for c in range(m + 1):
        radius[c] *= 2 * inverse_norm
    return inverse_error < 0.25


@kernel
def _residuals(T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Compute N_c - K T_c for each column c."""
    m, n = len(nonbasic), len(basic)
    residuals = np.zeros(T.shape)
    for c in range(m + 1):
        if c < m and nonbasic[c] >= m:
            residuals[c, nonbasic[c] - m] = 1.0
        else:
            for i in range(n + 1):
                residuals[c, i] = origin[c, i]
    for r in range(n + 1):
        if r == n or basic[r] >= m:
            for c in range(m + 1):
                residuals[c, r] -= T[c, r]
        else:
            column = origin[basic[r]]
            for c in range(m + 1):
                entry = T[c, r]
                for i in range(n + 1):
                    residuals[c, i] -= entry * column[i]
    return residuals


@kernel
def proved(value: float, error: float) -> float:
    """Return `value` if its sign is certain, and else NaN, which fails every comparison."""
    return value if abs(value) >= 2 * error else np.nan


@kernel
def after_pivot(T: np.ndarray, radius: np.ndarray, r: int, s: int, i: int, c: int) -> float:
    """The proved sign of row i, column c, after a pivot on the positive entry in row r, column s.

    It is the sign of a b - e d, where a and d are in column c with the radius R, and b and e in column s with
    the radius Q. The error of that is at most R (|b| + |e|) + Q (|a| + |d|) + 2 R Q.
    """
    error = radius[c] * (abs(T[s, r]) + abs(T[s, i]) + 2 * radius[s])
    error += radius[s] * (abs(T[c, i]) + abs(T[c, r]))
    return proved(cross(T[c, i], T[s, r], T[s, i], T[c, r]), error)
