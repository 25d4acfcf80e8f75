"""Reverse search on the row player's best-response polytope, compiled by numba.

At each basis the search must decide which neighbours are its children, and which variables are positive.
These are signs of tableau entries. It takes them from the first of three methods that proves them all:

1. floats, with a bound on their error (`proved_tableau`);
2. exact pivoting in floats, which settles ties among short numbers (`lp.compiled_tableau`);
3. Python's integers (`reverse_search`).

So it visits exactly the bases of the plain search. It passes on only the vertices that may be in an
equilibrium. A basis is held as a flag for each label, which is set if the label is nonbasic.
"""

from collections.abc import Iterator

import numpy as np

from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.bimatrix import reverse_search
from matrixgames.solvers.bimatrix.proved_tableau import (
    EPSILON,
    HUGE,
    after_pivot,
    bound_errors,
    proved,
    rebuild,
)
from matrixgames.solvers.bimatrix.reverse_search import Labels, Step
from matrixgames.solvers.lp.compiled_tableau import leaving, optimise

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
