"""The tableau of any basis, with signs that are proved although floats compute them.

The layout is that of compiled_tableau.py. docs/methods.md derives the bounds.
"""

import numpy as np

from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.lp.compiled_tableau import LIMIT, cross, label_origin, pivot

EPSILON = 2.0**-52  # twice the relative error of one rounding
HUGE = 1e100  # a product of three numbers between this and its inverse stays within the range of floats


@kernel
def rebuild(
    T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, origin: np.ndarray, basis: np.ndarray, exact: bool
) -> bool:
    """Write the tableau of `basis`, if `exact` over a positive divisor, and return whether that worked."""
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
    inverse_norm, inverse_error = 1.0, 0.0
    for c in range(m + 1):
        size, error = 1.0, 0.0
        for r in range(n + 1):
            size += abs(T[c, r])
            error += abs(residuals[c, r])
        if not size < HUGE:
            return False
        radius[c] = error + (min(m, n) + 3) * EPSILON * size
        if c < m and nonbasic[c] >= m:
            inverse_norm += size
            inverse_error += radius[c]
    for c in range(m + 1):
        radius[c] *= 2 * inverse_norm
    return inverse_error < 0.25


@kernel
def _residuals(T: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Find by how much each column's combination of the basic variables misses what it stands for."""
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
    """The proved sign of row i, column c, after a pivot on the positive entry in row r, column s."""
    error = radius[c] * (abs(T[s, r]) + abs(T[s, i]) + 2 * radius[s])
    error += radius[s] * (abs(T[c, i]) + abs(T[c, r]))
    return proved(cross(T[c, i], T[s, r], T[s, i], T[c, r]), error)
