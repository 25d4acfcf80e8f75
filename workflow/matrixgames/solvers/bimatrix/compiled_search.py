"""Reverse search on the row player's best-response polytope, compiled by numba.

At each basis the search must decide which neighbours are its children, and which variables are positive.
These are signs of tableau entries. It takes them from the first of three methods that proves them all:

1. floats, with a bound on their error, which the second half of this file derives;
2. exact pivoting in floats, which settles ties among short numbers (`lp.compiled_simplex`);
3. Python's integers (`reverse_search`).

So it visits exactly the bases of the plain search. It passes on only the vertices that may be in an
equilibrium. A basis is held as a flag for each label, which is set if the label is nonbasic.
"""

from collections.abc import Iterator

import numpy as np

from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.bimatrix import reverse_search
from matrixgames.solvers.bimatrix.reverse_search import Labels, Step
from matrixgames.solvers.lp.compiled_simplex import LIMIT, cross, label_origin, leaving, optimise, pivot

CELLS_PER_CALL = 300_000  # of all the tableaux that compiled code visits before it returns to Python
# A basis in doubt costs as much as several of the plain search, which takes over once they are common.
TOLERATED_DOUBTS, DOUBTFUL_SHARE = 50, 0.2


def promising_vertices(A: np.ndarray, B: np.ndarray) -> Iterator[Step]:
    """Search {x >= 0, x B <= 1}, and leave out the vertices that are provably in no equilibrium.

    Payoffs must be positive, and less than 2^300.
    """
    m, n = A.shape
    arrays = _at_origin(_scaled(B)), _at_origin(B), np.ascontiguousarray(_scaled(A).T)
    origin = reverse_search.origin(B.T)
    stack = _flags([origin.nonbasic], m + n)
    visits = doubts = 0
    while len(stack) and doubts <= TOLERATED_DOUBTS + DOUBTFUL_SHARE * visits:
        stack, vertices, doubtful, count = visit(*arrays, stack, 1 + CELLS_PER_CALL // A.size)
        visits, doubts = visits + count, doubts + len(doubtful)
        yield Step(count, None)
        yield from (Step(0, _labels(vertex)) for vertex in vertices)
        children = []
        for basis in doubtful:
            tableau = reverse_search.pivoted_to(origin, _labels(basis))
            yield Step(0, reverse_search.positive_labels(tableau))
            for r, s in reverse_search.pivots_to_children(tableau):
                children.append([*tableau.nonbasic[:s], tableau.basic[r], *tableau.nonbasic[s + 1 :]])
        stack = np.concatenate([stack, _flags(children, m + n)])
    for basis in stack:
        yield from reverse_search.vertices_below(reverse_search.pivoted_to(origin, _labels(basis)))


def _scaled(M: np.ndarray) -> np.ndarray:
    """Divide by a power of two, so that no entry exceeds 1 and each is rounded only once."""
    return M.astype(float) / 2.0 ** int(M.max()).bit_length()


def _at_origin(B: np.ndarray) -> np.ndarray:
    """The tableau of `reverse_search.origin`, laid out for compiled code."""
    T = np.ones((B.shape[0] + 1, B.shape[1] + 1))
    T[:-1, :-1], T[-1, -1] = B, 0
    return T


def _flags(bases: list[list[int]], size: int) -> np.ndarray:
    flags = np.zeros((len(bases), size), bool)
    for row, labels in zip(flags, bases):
        row[labels] = True
    return flags


def _labels(flags: np.ndarray) -> Labels:
    return tuple(np.flatnonzero(flags).tolist())


@kernel
def visit(
    scaled: np.ndarray, integers: np.ndarray, A: np.ndarray, start: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Visit up to `steps` bases, depth first from the stack `start`.

    `scaled` and `integers` are the tableau at the origin, with entries up to 1 and in integers. `A[j, i]` is
    what row i earns against column j, in (0, 1]. Return the new stack, the vertices that may be in an
    equilibrium (as a flag for each positive label), the bases that are left in doubt, and the visits made.
    """
    n, m = A.shape
    stack = np.empty((len(start) + steps * m, m + n), np.bool_)
    kept, doubtful = np.empty((steps, m + n), np.bool_), np.empty((steps, m + n), np.bool_)
    for size in range(len(start)):
        _copy(start[size], stack[size])
    T, basic, nonbasic = np.empty((m + 1, n + 1)), np.empty(n, np.int64), np.empty(m, np.int64)
    radius, no_radius = np.empty(m + 1), np.zeros(m + 1)
    size, kept_count, doubtful_count, visits = len(start), 0, 0, 0
    while size and visits < steps:
        size, visits = size - 1, visits + 1
        # The basis and its vertex are written where they stay if it is doubtful, or if the vertex is kept.
        basis, positive = doubtful[doubtful_count], kept[kept_count]
        _copy(stack[size], basis)
        children = -1
        is_regular = rebuild(T, basic, nonbasic, scaled, basis, False)
        if is_regular and bound_errors(T, basic, nonbasic, scaled, radius):
            children = _expand(T, basic, nonbasic, radius, basis, positive, stack[size:])
        if children < 0 and rebuild(T, basic, nonbasic, integers, basis, True):
            children = _expand(T, basic, nonbasic, no_radius, basis, positive, stack[size:])
        if children < 0:
            doubtful_count += 1
        else:
            size += children
            kept_count += not _is_dominated(A, positive)
    return stack[:size], kept[:kept_count], doubtful[:doubtful_count], visits


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    """Numba compiles an assignment to a slice many times more slowly."""
    for k in range(len(source)):
        target[k] = source[k]


@kernel
def _expand(
    T: np.ndarray,
    basic: np.ndarray,
    nonbasic: np.ndarray,
    radius: np.ndarray,
    basis: np.ndarray,
    positive: np.ndarray,
    children: np.ndarray,
) -> int:
    """Write the vertex and the children of this basis. Return how many they are, or -1 if a sign is in doubt.

    This is `reverse_search.pivots_to_children`, with each sign proved by `radius`.
    """
    m, n = len(nonbasic), len(basic)
    for r in range(n):
        if np.isnan(proved(T[m, r], radius[m])):
            return -1
        positive[basic[r]] = T[m, r] > 0
    count = 0
    for s in range(m):
        positive[nonbasic[s]] = False
        cost = proved(T[s, n], radius[s])
        if cost <= 0:
            continue
        r = leaving(T, basic, nonbasic, s)
        if not (cost > 0 and r >= 0 and proved(T[s, r], radius[s]) > 0):
            return -1
        feasible = True  # after the pivot, which confirms the ratio test
        for i in range(n):
            feasible &= (i == r) | (after_pivot(T, radius, r, s, i, m) >= 0)
        if not feasible:
            return -1
        # The neighbour is a child if Bland's rule leads from it straight back here.
        for c in range(m):
            if c != s and nonbasic[c] < basic[r]:
                cost = after_pivot(T, radius, r, s, n, c)
                if not cost >= 0:
                    break
        if np.isnan(cost):
            return -1
        if cost >= 0:
            _copy(basis, children[count])
            children[count, nonbasic[s]], children[count, basic[r]] = False, True
            count += 1
    return count


@kernel
def _is_dominated(A: np.ndarray, positive: np.ndarray) -> bool:
    """Whether a vertex is provably in no equilibrium.

    Let it have the support I and the best responses J. In an equilibrium the column player mixes within J,
    and every row of I is a best response. That is impossible if some mixture of rows earns strictly more
    than the even mixture of I against each column of J. The simplex method in floats looks for one, as the
    dual solution of: maximise the sum over I of A y, subject to A y <= 1 with y on J.

    The mixture is then tested. The test adds and multiplies only positive numbers, so with the unit roundoff
    u its two sides have relative errors under (3m + 8) u together. It asks for a margin of 8 (m + 2) u.
    """
    n, m = A.shape
    responses, count, support_size = np.empty(n, np.int64), 0, 0
    for label in range(m + n):
        if label < m:
            support_size += positive[label]
        elif not positive[label]:
            responses[count], count = label - m, count + 1
    T, totals = np.empty((count + 1, m + 1)), np.zeros(count)
    for c in range(count):
        for i in range(m):
            T[c, i] = A[responses[c], i]
            totals[c] += T[c, i] * positive[i]
        T[c, m] = -totals[c]
    for i in range(m + 1):
        T[count, i] = i < m
    basic, nonbasic = np.empty(m, np.int64), np.empty(count, np.int64)
    if not optimise(T, basic, nonbasic, False):
        return False
    for c in range(count):
        weight, earned = 0.0, 0.0
        for s in range(count):
            if nonbasic[s] >= count and 1 / HUGE < T[s, m] < HUGE:
                weight += T[s, m]
                earned += T[s, m] * A[responses[c], nonbasic[s] - count]
        if not earned * support_size > weight * totals[c] * (1 + 4 * (m + 2) * EPSILON):
            return False
    return True


# Compute the tableau of any basis in floats, with a bound on its error that proves the signs of its entries.
#
# The polytope is M x + s = 1 with x, s >= 0, and the objective is one more row. M is scaled by a power of two
# into (0, 1], and rounded once. Let K be the matrix of the basis, with k of the x in it, and u = 2^-53.
# Column c of the true tableau solves K t = N_c, where N_c is a nonbasic variable's column or the right-hand
# side. Let T_c be the computed column, however it was found, and S_c = 1 + the sum of its absolute entries.
#
# 1. An entry of the residual N_c - K T_c takes k products and k + 1 subtractions on data of size at most 1,
#    so it is computed to within 2 (k + 3) u S_c, the rounding of M included. Let E_c be that, plus the sum of
#    the computed residual's absolute entries. It bounds each true entry.
# 2. The columns T_c of the nonbasic slacks, with unit vectors for the basic ones, form an approximate inverse
#    X. The columns of I - K X are those columns' residuals, and zeros. In the row-sum norm, |I - K X| is at
#    most the sum of their E_c, and |X| at most 1 + the sum of their S_c.
# 3. The first sum is required to be under 1/4. Then K is invertible, and |K^-1| <= 2 |X|.
# 4. Since t - T_c = K^-1 (N_c - K T_c), no entry of column c is off by more than radius[c] = 2 |X| E_c.
#
# A sign counts only if the value is at least twice its bound, which covers the rounding in the value and in
# the bound. Payoffs from 2^300 and entries from 10^100 are excluded, so nothing overflows, and an underflow
# is far below any bound. The layout of a tableau is that of `lp.compiled_simplex`.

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
