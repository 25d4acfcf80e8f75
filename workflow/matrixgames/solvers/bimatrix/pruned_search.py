"""The vertices that may be in an equilibrium: compiled search, and long integers where that is in doubt."""

from collections.abc import Iterator

import numpy as np

from matrixgames.solvers.bimatrix import vertices
from matrixgames.solvers.bimatrix.compiled_search import visit
from matrixgames.solvers.bimatrix.vertices import Labels, Step

SLICE = 300_000  # the cells of all the tableaux that compiled code visits before it returns
# A basis in doubt costs as much as several of the plain search, which takes over once they are common.
TOLERATED, DOUBTFUL_SHARE = 50, 0.2


def promising_vertices(A: np.ndarray, B: np.ndarray) -> Iterator[Step]:
    """Search the row player's polytope, and leave out the vertices that are provably in no equilibrium.

    Payoffs must be positive, and less than 2^300.
    """
    m, n = A.shape
    arrays = _at_origin(_scaled(B)), _at_origin(B), np.ascontiguousarray(_scaled(A).T)
    origin = vertices.origin(B.T)
    stack = _flags([origin.nonbasic], m + n)
    visits = doubts = 0
    while len(stack) and doubts <= TOLERATED + DOUBTFUL_SHARE * visits:
        stack, kept, doubtful, count = visit(*arrays, stack, 1 + SLICE // A.size)
        visits, doubts = visits + count, doubts + len(doubtful)
        yield Step(count, None)
        yield from (Step(0, _labels(vertex)) for vertex in kept)
        children = []
        for basis in doubtful:
            tableau = vertices.moved(origin, _labels(basis))
            yield Step(0, vertices.positive_labels(tableau))
            for r, s in vertices.pivots_to_children(tableau):
                children.append([*tableau.nonbasic[:s], tableau.basic[r], *tableau.nonbasic[s + 1 :]])
        stack = np.concatenate([stack, _flags(children, m + n)])
    for basis in stack:
        yield from vertices.below(vertices.moved(origin, _labels(basis)))


def _scaled(M: np.ndarray) -> np.ndarray:
    """Divide by a power of two, so that no entry exceeds 1 and each is rounded only once."""
    return M.astype(float) / 2.0 ** int(M.max()).bit_length()


def _at_origin(B: np.ndarray) -> np.ndarray:
    """The tableau of `vertices.origin`, laid out for compiled code."""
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
