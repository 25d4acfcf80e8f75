"""Every extreme equilibrium of a bimatrix game, degenerate or not.

This is the method of Avis, Rosenberg, Savani and von Stengel: list the vertices of one player's
best-reply polytope by reverse search and, for each, the vertices of the face of the other's that
completes its labels.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import is_worth_loading
from matrixgames.solvers.bimatrix import vertices
from matrixgames.solvers.bimatrix.partners import Partners

CELL_SECONDS = 2.5e-6  # what the plain search takes for one cell of one tableau
COMPILING_SECONDS = 20
LONGEST = 2**300  # the error bounds assume payoffs under this


@dataclass(frozen=True)
class Enumeration:
    profiles: list[Profile]
    complete: bool


def extreme_equilibria(game: MatrixGame, time_limit: float | None = None) -> Enumeration:
    limit, start = math.inf if time_limit is None else time_limit, time.monotonic()
    A, B = (payoffs.positive() for payoffs in game.payoffs)
    # The polytope of the player with fewer strategies has fewer dimensions.
    swap = A.shape[0] > A.shape[1]
    if swap:
        A, B = B.T, A.T
    found: set[Profile] = set()
    for visits, profile in _equilibria(_search(A, B, limit), Partners(A, B)):
        if profile:
            found.add((profile[1], profile[0]) if swap else profile)
        progress.report(f"{visits:,} vertices visited, {len(found):,} equilibria so far")
        if time.monotonic() - start > limit:
            return Enumeration(sorted(found, reverse=True), False)
    return Enumeration(sorted(found, reverse=True), True)


def _search(A: np.ndarray, B: np.ndarray, time_limit: float) -> Iterator[vertices.Step]:
    if is_worth_loading("enumeration", _seconds(*A.shape)) and max(A.max(), B.max()) < LONGEST:
        from matrixgames.solvers.bimatrix import sieve

        if time_limit >= COMPILING_SECONDS or sieve.is_compiled():
            return sieve.promising_vertices(A, B)
    return vertices.below(vertices.origin(B.T))


def _seconds(m: int, n: int) -> float:
    """A random game's polytope has very roughly log2(n)^(m/2) vertices."""
    return math.log2(n) ** (min(m, 100) / 2) * m * n * CELL_SECONDS


def _equilibria(search: Iterator[vertices.Step], partners: Partners) -> Iterator[tuple[int, Profile | None]]:
    """The visits so far, with an equilibrium, or with None so that the caller can keep time."""
    visits = 0
    for step in search:
        visits += step.visits
        yield visits, None
        if step.vertex:
            yield from ((visits, profile) for profile in partners.equilibria(step.vertex))
