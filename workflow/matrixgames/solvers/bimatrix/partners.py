"""The equilibria that a vertex of the row player's polytope is part of, in integers.

Rows have the labels 0..m-1 and columns m..m+n-1.
"""

from collections.abc import Iterator

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Profile, Strategy
from matrixgames.solvers.bimatrix import vertices
from matrixgames.solvers.lp.tableau import Tableau


class Partners:
    """Completes vertices to equilibria, in a game with positive payoffs."""

    def __init__(self, A: np.ndarray, B: np.ndarray) -> None:
        self._A, self._payoffs, self._B = A, A.tolist(), B
        self._degenerate: set[vertices.Labels] = set()
        self._safe: dict[int, list[int]] = {}

    def equilibria(self, vertex: vertices.Labels) -> Iterator[Profile]:
        """Yield the vertex's extreme equilibria, some perhaps twice. One seen before may yield none."""
        m, n = self._A.shape
        support = [label for label in vertex if label < m]
        replies = ((1 << n) - 1) & ~(sum([1 << label for label in vertex]) >> m)
        # A row in the support must not be strictly worse than another against all of the replies.
        is_undominated = all(replies & mask for i in support for mask in self._safe_columns(i))
        if not (support and is_undominated):
            return
        if len(vertex) < n:
            if vertex in self._degenerate:
                return
            self._degenerate.add(vertex)
        columns = [j for j in range(n) if replies >> j & 1]
        if face := _face(self._payoffs, support, columns):
            row = _mix_at(self._B, support, columns)
            yield from ((row, corner.mix(range(m, m + n))) for corner in vertices.descendants(face))

    def _safe_columns(self, row: int) -> list[int]:
        """For each rival of this row, give a bit to each column against which the rival does no better."""
        if row not in self._safe:
            bits = np.packbits(self._A[row] >= self._A, axis=1, bitorder="little")
            self._safe[row] = [int.from_bytes(rival.tobytes(), "little") for rival in bits]
        return self._safe[row]


def _face(A: list[list[int]], support: list[int], replies: list[int]) -> Tableau | None:
    """The mixes of `replies` against which every row of `support` is best, if there are any."""
    m = len(A)
    block = [[row[j] for j in replies] for row in A]
    if len(support) == len(replies) and _needs_negative_weight([block[i] for i in support]):
        return None
    costs = [-sum(column) for column in zip(*(block[i] for i in support))]
    best = Tableau.at_origin(block, [m + j for j in replies], [*range(m)], costs).optimised()
    *costs, reached = best.rows[-1]
    if reached < len(support) * best.determinant:
        return None
    free = [s for s, cost in enumerate(costs) if not cost]
    # The objective's only optimum is this basis, so that the search can start from it.
    rows = [[row[s] for s in [*free, -1]] for row in best.rows[:-1]] + [[best.determinant] * len(free) + [0]]
    return Tableau(rows, best.basic, [best.nonbasic[s] for s in free], best.determinant, best.basic)


def _needs_negative_weight(square: list[list[int]]) -> bool:
    """Whether the only mix that makes these rows equal is no mix. That settles most vertices at once."""
    from flint import fmpz_mat

    try:
        return min(fmpz_mat(square).solve(fmpz_mat(len(square), 1, [1] * len(square))).entries()) < 0
    except ZeroDivisionError:
        return False


def _mix_at(B: np.ndarray, support: list[int], replies: list[int]) -> Strategy:
    """The one mix of `support` that makes these replies equal. They may outnumber it."""
    from flint import fmpz_mat

    block = fmpz_mat(B[np.ix_(support, replies)].tolist())
    solved = (block * block.transpose()).solve(block * fmpz_mat(len(replies), 1, [1] * len(replies)))
    weights = dict(zip(support, map(int, solved.numer_denom()[0].entries())))
    return exact.normalised(weights.get(i, 0) for i in range(len(B)))
