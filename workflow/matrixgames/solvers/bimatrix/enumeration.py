"""Every extreme equilibrium of a bimatrix game, degenerate or not.

This is the method of Avis, Rosenberg, Savani and von Stengel: list the vertices of one player's
best-reply polytope by reverse search and, for each, the vertices of the face of the other's that
completes its labels. Rows have the labels 0..m-1 and columns m..m+n-1.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from matrixgames import progress
from matrixgames.games.choices import Profile
from matrixgames.games.matrix import MatrixGame
from matrixgames.solvers.lp.tableau import Tableau


@dataclass(frozen=True)
class Enumeration:
    profiles: list[Profile]
    complete: bool


def extreme_equilibria(game: MatrixGame, time_limit: float | None = None) -> Enumeration:
    A, B = (payoffs.positive() for payoffs in game.payoffs)
    # The polytope of the player with fewer strategies has fewer dimensions.
    swap = A.shape[0] > A.shape[1]
    start = time.monotonic()
    found: dict[Profile, None] = {}
    complete = True
    for visited, profile in enumerate(_search(B.T, A.T) if swap else _search(A, B)):
        if profile:
            found[(profile[1], profile[0]) if swap else profile] = None
        now = time.monotonic()
        if time_limit is not None and now - start > time_limit:
            complete = False
            break
        progress.report(f"{visited:,} vertices visited, {len(found):,} equilibria so far")
    return Enumeration(sorted(found, reverse=True), complete)


def _search(A: np.ndarray, B: np.ndarray) -> Iterator[Profile | None]:
    """Yields for every basis visited, so that the caller can keep time: an equilibrium or None."""
    m, n = A.shape
    rows, columns = range(m), range(m, m + n)
    payoffs = A.tolist()
    # For each row and each rival row: the columns against which the rival does no better.
    safe = [[_mask(m + j for j in np.flatnonzero(rival <= row).tolist()) for rival in A] for row in A]
    degenerate = set()
    for vertex in _bases(Tableau.at_origin(B.T.tolist(), [*rows], [*columns], [0] * m)):
        yield None
        positive = [label for label, row in zip(vertex.basic, vertex.rows) if row[-1]]
        key = _mask(positive)
        if len(positive) < n:
            if key in degenerate:
                continue
            degenerate.add(key)
        support = [label for label in positive if label < m]
        replies = ((1 << n) - 1) << m & ~key
        # A row in the support must not be strictly worse than another against all of the replies.
        if not support or not all(replies & mask for i in support for mask in safe[i]):
            continue
        face = _face(payoffs, support, [label for label in columns if replies >> label & 1])
        if face:
            row = vertex.mix(rows)
            yield from ((row, corner.mix(columns)) for corner in _bases(face))


def _mask(labels: Iterator[int] | list[int]) -> int:
    return sum(1 << label for label in labels)


def _face(A: list[list[int]], support: list[int], replies: list[int]) -> Tableau | None:
    """The mixes of `replies` against which every row of `support` is best, if there are any."""
    m = len(A)
    if len(support) == len(replies) and _needs_negative_weight(
        [[A[i][j - m] for j in replies] for i in support]
    ):
        return None
    block = [[row[label - m] for label in replies] for row in A]
    costs = [-sum(column) for column in zip(*(block[i] for i in support))]
    best = Tableau.at_origin(block, replies, [*range(m)], costs).optimised()
    *costs, reached = best.rows[-1]
    if reached < len(support) * best.determinant:
        return None
    free = [s for s, cost in enumerate(costs) if not cost]
    rows = [[row[s] for s in [*free, -1]] for row in best.rows]
    return Tableau(rows, best.basic, [best.nonbasic[s] for s in free], best.determinant, best.basic)


def _needs_negative_weight(square: list[list[int]]) -> bool:
    """Whether the only mix that makes these rows equal is no mix. That settles most vertices at once."""
    from flint import fmpz_mat

    try:
        return min(fmpz_mat(square).solve(fmpz_mat(len(square), 1, [1] * len(square))).entries()) < 0
    except ZeroDivisionError:
        return False


def _bases(start: Tableau) -> Iterator[Tableau]:
    """Each lexicographically feasible basis once: the simplex paths that lead to `start`, run backwards."""
    costs = [start.determinant] * len(start.nonbasic) + [0]
    root = Tableau([*start.rows[:-1], costs], start.basic, start.nonbasic, start.determinant, start.basic)
    stack = [root]
    while stack:
        tableau = stack.pop()
        yield tableau
        costs, nonbasic = tableau.rows[-1], tableau.nonbasic
        for s, cost in enumerate(costs[:-1]):
            if cost <= 0:
                continue
            r = tableau.leaving(s)
            row, label = tableau.rows[r], tableau.basic[r]
            # The neighbour is a child if Bland's rule leads from it straight back here.
            for c, other in enumerate(nonbasic):
                if other < label and costs[c] * row[s] < cost * row[c]:
                    break
            else:
                stack.append(tableau.pivot(r, s))
