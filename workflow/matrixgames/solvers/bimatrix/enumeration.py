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

from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import compiled, progress
from matrixgames.solvers.bimatrix import vertices
from matrixgames.solvers.bimatrix.partners import Partners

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


def _search(A: np.ndarray, B: np.ndarray, deadline: float) -> Generator[vertices.Step, None, None]:
    """Visit the row player's vertices, in compiled code if that pays."""
    plain, seconds = vertices.below(vertices.origin(B.T)), _estimated_seconds(*A.shape)
    suits_compiled = seconds > SETUP_SECONDS and max(A.max(), B.max()) < LONGEST
    may_compile_here = deadline == math.inf or _is_compiled_search_loaded
    if suits_compiled and may_compile_here and compiled.is_worth_loading("enumeration", seconds):
        yield from _compiled_search(A, B)
    elif suits_compiled and seconds >= compiled.LOADING_SECONDS:
        yield from _plain_until_compiled(plain, A, B, deadline)
    else:
        yield from plain


def _plain_until_compiled(
    plain: Iterator[vertices.Step], A: np.ndarray, B: np.ndarray, deadline: float
) -> Iterator[vertices.Step]:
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


def _compiled_search(A: np.ndarray, B: np.ndarray) -> Iterator[vertices.Step]:
    from matrixgames.solvers.bimatrix import pruned_search

    _load_compiled_search()
    return pruned_search.promising_vertices(A, B)


def _load_compiled_search() -> bool:
    """Compile the search, or read it from numba's cache. Return whether it is in that cache now."""
    global _is_compiled_search_loaded
    from matrixgames.solvers.bimatrix import compiled_search, pruned_search

    next(pruned_search.promising_vertices(np.ones((2, 2), int), np.ones((2, 2), int)))
    _is_compiled_search_loaded = True
    return compiled.has_cache(compiled_search.visit)


def _equilibria(search: Iterator[vertices.Step], partners: Partners) -> Iterator[tuple[int, Profile | None]]:
    """Yield the visits so far with each equilibrium, and often with None, to let a caller keep time."""
    visits = 0
    for step in search:
        visits += step.visits
        yield visits, None
        if step.vertex:
            yield from ((visits, profile) for profile in partners.equilibria(step.vertex))
