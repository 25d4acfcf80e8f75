"""Every extreme equilibrium of a bimatrix game, degenerate or not.

This is the method of Avis, Rosenberg, Savani and von Stengel: list the vertices of one player's
best-reply polytope by reverse search and, for each, the vertices of the face of the other's that
completes its labels.
"""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import compiled, progress
from matrixgames.solvers.bimatrix import reverse_search
from matrixgames.solvers.lp.tableau import Tableau

# The equilibria that a vertex of the row player's polytope is part of, in integers.
#
# Rows have the labels 0..m-1 and columns m..m+n-1.


class Partners:
    """Completes vertices to equilibria, in a game with positive payoffs."""

    def __init__(self, A: np.ndarray, B: np.ndarray) -> None:
        self._A, self._payoffs, self._B = A, A.tolist(), B
        self._degenerate: set[reverse_search.Labels] = set()
        self._safe: dict[int, list[int]] = {}

    def equilibria(self, vertex: reverse_search.Labels) -> Iterator[Profile]:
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
            yield from ((row, corner.mix(range(m, m + n))) for corner in reverse_search.descendants(face))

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


CELL_SECONDS = 2.5e-6  # what the plain search takes for one cell of one tableau
SETUP_SECONDS = 1e-3  # a shorter search gains nothing from compiled code
CACHE_WAIT = 2 * compiled.LOADING_SECONDS  # enough for a child to find that the kernels are cached
LONGEST = 2**300  # the error bounds of the compiled search assume payoffs under this

_is_compiled_search_loaded = False


@dataclass(frozen=True)
class Enumeration:
    profiles: list[Profile]
    complete: bool


def extreme_equilibria(game: MatrixGame, time_limit: float | None = None) -> Enumeration:
    """List the extreme equilibria, or those that are found within the time limit."""
    deadline = math.inf if time_limit is None else time.monotonic() + time_limit
    A, B = (payoffs.positive() for payoffs in game.payoffs)
    # The polytope of the player with fewer strategies has fewer dimensions.
    is_swapped = A.shape[0] > A.shape[1]
    if is_swapped:
        A, B = B.T, A.T
    found: set[Profile] = set()
    with closing(_search(A, B, deadline)) as search:
        for visits, profile in _equilibria(search, Partners(A, B)):
            if profile:
                found.add((profile[1], profile[0]) if is_swapped else profile)
            progress.report(f"{visits:,} vertices visited, {len(found):,} equilibria so far")
            if time.monotonic() > deadline:
                return Enumeration(sorted(found, reverse=True), complete=False)
    return Enumeration(sorted(found, reverse=True), complete=True)


def _search(A: np.ndarray, B: np.ndarray, deadline: float) -> Generator[reverse_search.Step, None, None]:
    """Visit the row player's vertices, in compiled code if that pays."""
    plain, seconds = reverse_search.below(reverse_search.origin(B.T)), _estimated_seconds(*A.shape)
    suits_compiled = seconds > SETUP_SECONDS and max(A.max(), B.max()) < LONGEST
    may_compile_here = deadline == math.inf or _is_compiled_search_loaded
    if suits_compiled and may_compile_here and compiled.is_worth_loading("enumeration", seconds):
        yield from _compiled_search(A, B)
    elif suits_compiled and seconds >= compiled.LOADING_SECONDS:
        yield from _plain_until_compiled(plain, A, B, deadline)
    else:
        yield from plain


def _plain_until_compiled(
    plain: Iterator[reverse_search.Step], A: np.ndarray, B: np.ndarray, deadline: float
) -> Iterator[reverse_search.Step]:
    """Run the plain search while a child process compiles the other, since the compiler sees no clock.

    The steps do not depend on the length of the time limit, so a longer one never finds less.
    """
    start = time.monotonic()
    with compiled.in_background(_load_compiled_search) as is_cached:
        for step in plain:
            yield step
            if is_cached(0):
                yield from _compiled_search(A, B)
                return
        # In a sweep the plain search might win every time, so wait a moment, for the games to come.
        has_spare_time = deadline - time.monotonic() > 2 * CACHE_WAIT
        would_pay = compiled.is_worth_loading("timed enumeration", time.monotonic() - start)
        if has_spare_time and would_pay and is_cached(CACHE_WAIT):
            _load_compiled_search()


def _estimated_seconds(m: int, n: int) -> float:
    """Very roughly, what the plain search takes on a random game."""
    vertex_count = math.log2(n) ** (min(m, 100) / 2)
    return vertex_count * m * n * CELL_SECONDS


def _compiled_search(A: np.ndarray, B: np.ndarray) -> Iterator[reverse_search.Step]:
    from matrixgames.solvers.bimatrix import compiled_search

    _load_compiled_search()
    return compiled_search.promising_vertices(A, B)


def _load_compiled_search() -> bool:
    """Compile the search, or read it from numba's cache. Return whether it is in that cache now."""
    global _is_compiled_search_loaded
    from matrixgames.solvers.bimatrix import compiled_search

    next(compiled_search.promising_vertices(np.ones((2, 2), int), np.ones((2, 2), int)))
    _is_compiled_search_loaded = True
    return compiled.has_cache(compiled_search.visit)


def _equilibria(
    search: Iterator[reverse_search.Step], partners: Partners
) -> Iterator[tuple[int, Profile | None]]:
    """Yield the visits so far with each equilibrium, and often with None, to let a caller keep time."""
    visits = 0
    for step in search:
        visits += step.visits
        yield visits, None
        if step.vertex:
            yield from ((visits, profile) for profile in partners.equilibria(step.vertex))
