"""Every extreme Nash equilibrium of a bimatrix game (A, B), degenerate or not, by vertex enumeration.

With positive payoffs, the players' best-response polytopes are P = {x >= 0, x B <= 1} and
Q = {y >= 0, A y <= 1}. Reverse search lists the vertices x of P. Each has a support I, and best responses J.
The equilibria with x are the y of the face of Q on which only J is played and all of I are best responses.
The vertices of that face are the extreme ones. Rows have the labels 0..m-1, and columns m..m+n-1.

The time grows exponentially with the smaller side of the game. So a large game first loses its strictly
dominated strategies, which no equilibrium plays.

Reference: Avis, Rosenberg, Savani and von Stengel (2010), "Enumeration of Nash equilibria for two-player
games".
"""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Profile, Strategy, widened
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import compiled, progress
from matrixgames.solvers.bimatrix import reverse_search
from matrixgames.solvers.bimatrix.reverse_search import Labels, Step
from matrixgames.solvers.lp.tableau import Tableau

CELL_SECONDS = 2.5e-6  # what the plain search takes for one cell of one tableau
SETUP_SECONDS = 1e-3  # a shorter search gains nothing from compiled code
CACHE_WAIT = 2 * compiled.LOADING_SECONDS  # enough for a child to find that the kernels are cached
LARGEST_PAYOFF = 2**300  # the error bounds of the compiled search assume payoffs under this
# Dominated strategies are sought if the plain search would take so many seconds for each strategy. The
# linear programs that find them then cost a small part of even the compiled search.
REMOVAL_SECONDS = 0.3
REMOVAL_SHARE = 0.2  # of a time limit, which that may use

_is_compiled_search_loaded = False


@dataclass(frozen=True)
class Enumeration:
    """A list of extreme equilibria. It is complete unless a time limit ended the search."""

    profiles: list[Profile]
    complete: bool


def extreme_equilibria(game: MatrixGame, time_limit: float | None = None) -> Enumeration:
    """List the extreme equilibria, or those that are found within the time limit.

    Example:
        The battle of the sexes.

        >>> from matrixgames.games.inputs.arrays import matrix_game
        >>> for x, y in extreme_equilibria(matrix_game([[2, 0], [0, 1]], [[1, 0], [0, 2]])).profiles:
        ...     print(*x, "against", *y)
        1 0 against 1 0
        2/3 1/3 against 1/3 2/3
        0 1 against 0 1
    """
    start, seconds = time.monotonic(), math.inf if time_limit is None else time_limit
    m, n = game.shape
    # Until the compiled search is loaded, removal may also spare that wait, so it pays in smaller games.
    threshold = REMOVAL_SECONDS if _is_compiled_search_loaded else REMOVAL_SECONDS / 10
    if _estimated_seconds(min(m, n), max(m, n)) < threshold * (m + n):
        return _enumerate(game, start + seconds)
    from matrixgames.solvers.dominance import undominated_strategies

    rows, columns = undominated_strategies(game, deadline=start + REMOVAL_SHARE * seconds)
    reduced = _enumerate(game.restricted(rows, columns), start + seconds)
    profiles = [(widened(x, rows, m), widened(y, columns, n)) for x, y in reduced.profiles]
    return Enumeration(profiles, reduced.complete)


def _enumerate(game: MatrixGame, deadline: float) -> Enumeration:
    A, B = (payoffs.positive() for payoffs in game.payoffs)
    # The polytope of the player with fewer strategies has fewer dimensions.
    is_swapped = A.shape[0] > A.shape[1]
    if is_swapped:
        A, B = B.T, A.T
    equilibria: set[Profile] = set()
    with closing(_search(A, B, deadline)) as search:
        for visits, profile in _completed(search, A, B):
            if profile:
                equilibria.add((profile[1], profile[0]) if is_swapped else profile)
            progress.report(f"{visits:,} vertices visited, {len(equilibria):,} equilibria so far")
            if time.monotonic() > deadline:
                return Enumeration(sorted(equilibria, reverse=True), complete=False)
    return Enumeration(sorted(equilibria, reverse=True), complete=True)


def _completed(search: Iterator[Step], A: np.ndarray, B: np.ndarray) -> Iterator[tuple[int, Profile | None]]:
    """Yield the visits so far with each equilibrium, and often with None, to let the caller keep time."""
    visits, degenerate = 0, set()
    for count, vertex in search:
        visits += count
        yield visits, None
        if vertex and vertex not in degenerate:
            if len(vertex) < A.shape[1]:  # a basic variable is 0, so other bases have the same vertex
                degenerate.add(vertex)
            yield from ((visits, profile) for profile in equilibria_with(vertex, A, B))


# The face of Q that completes a vertex of P


def equilibria_with(vertex: Labels, A: np.ndarray, B: np.ndarray) -> Iterator[Profile]:
    """Yield the extreme equilibria that have this vertex of P, some perhaps twice."""
    (m, n), positive = A.shape, set(vertex)
    support = [i for i in vertex if i < m]
    responses = [j for j in range(n) if m + j not in positive]  # the columns whose slack is 0
    if support and (face := _face(A[:, responses].tolist(), support, responses)):
        x = _equalising_strategy(B, support, responses)
        yield from ((x, corner.mix(range(m, m + n))) for corner in reverse_search.descendants(face))


def _face(block: list[list[int]], support: list[int], columns: list[int]) -> Tableau | None:
    """The mixtures of `columns` to which every row of `support` is a best response, if there are any.

    `block` has those columns of A. Over Q, the sum of those rows of A y is at most their number, and it
    reaches that exactly on the face.
    """
    m = len(block)
    if len(support) == len(columns) and _needs_negative_weight([block[i] for i in support]):
        return None
    costs = [-sum(column) for column in zip(*(block[i] for i in support))]
    optimal = Tableau.at_origin(block, [m + j for j in columns], [*range(m)], costs).optimised()
    return None if optimal.rows[-1][-1] < len(support) * optimal.determinant else optimal.optimal_face()


def _needs_negative_weight(square: list[list[int]]) -> bool:
    """Whether `square` y = 1 has one solution, with a negative entry. That settles most vertices at once."""
    from flint import fmpz_mat

    try:
        return min(fmpz_mat(square).solve(fmpz_mat(len(square), 1, [1] * len(square))).entries()) < 0
    except ZeroDivisionError:
        return False


def _equalising_strategy(B: np.ndarray, support: list[int], columns: list[int]) -> Strategy:
    """The one mixture of `support` against which these columns earn the same.

    They may outnumber the support, so x K = 1 is solved by its normal equations, K K^T x = K 1.
    """
    from flint import fmpz_mat

    K = fmpz_mat(B[np.ix_(support, columns)].tolist())
    x = (K * K.transpose()).solve(K * fmpz_mat(len(columns), 1, [1] * len(columns)))
    weights = dict(zip(support, map(int, x.numer_denom()[0].entries())))
    return exact.normalised(weights.get(i, 0) for i in range(len(B)))


# The choice between the plain search and the compiled one


def _search(A: np.ndarray, B: np.ndarray, deadline: float) -> Generator[Step, None, None]:
    """Visit the vertices of P, in compiled code if that pays."""
    plain = reverse_search.vertices_below(reverse_search.origin(B.T))
    seconds = _estimated_seconds(*A.shape)
    suits_compiled = seconds > SETUP_SECONDS and max(A.max(), B.max()) < LARGEST_PAYOFF
    may_compile_here = deadline == math.inf or _is_compiled_search_loaded
    if suits_compiled and may_compile_here and compiled.is_worth_loading("enumeration", seconds):
        yield from _compiled_search(A, B)
    elif suits_compiled and seconds >= compiled.LOADING_SECONDS:
        yield from _plain_until_compiled(plain, A, B, deadline)
    else:
        yield from plain


def _estimated_seconds(m: int, n: int) -> float:
    """Very roughly, what the plain search takes on a random game with m <= n."""
    vertex_count = math.log2(n) ** (min(m, 100) / 2)
    return vertex_count * m * n * CELL_SECONDS


def _plain_until_compiled(
    plain: Iterator[Step], A: np.ndarray, B: np.ndarray, deadline: float
) -> Iterator[Step]:
    """Run the plain search while a child process compiles the other, since compiling cannot be cut short."""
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


def _compiled_search(A: np.ndarray, B: np.ndarray) -> Iterator[Step]:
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
