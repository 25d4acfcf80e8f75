"""Support enumeration for a general-sum game whose payoffs are polynomials.

An extreme equilibrium is a pair of vertices of the players' best-response polytopes, in which each plays only
best responses to the other. A vertex has a basis: k of the player's strategies, and k responses that they
make tie. By Cramer's rule, each of its probabilities and slacks is a minor of the opponent's payoffs,
bordered with ones, over the sum of the probabilities' minors. So it is feasible where all of these minors
have one sign. Every basis is tried, so none is missed, however small the set on which it is feasible.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

from matrixgames.core.polynomials import Polynomial, Quotient
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, SymbolicGame
from matrixgames.parametric.cells import Ranges, possible_signs
from matrixgames.runtime import progress

# By the number of parameters: into how many steps each range is cut, to dismiss most bases by their signs.
STEPS = {1: 16, 2: 6, 3: 3}
Indices = tuple[int, ...]


@dataclass(frozen=True)
class Vertex:
    """A strategy in formulas that is a vertex of the player's polytope wherever its minors have one sign."""

    mix: Mix
    support: frozenset[int]
    best_responses: frozenset[int]  # the opponent's
    minors: list[Polynomial] = field(compare=False)
    boxes: int = field(compare=False)  # in which it may be feasible, as a mask of `possible_signs`


def count_bases(form: ParametricForm) -> int:
    """Count a player's bases in an m x n matrix game, which are the pairs of supports of equal size."""
    m, n = form.size(0) - 1, form.size(1) - 1
    return math.comb(m + n, m) - 1


def complementary_vertices(game: SymbolicGame, ranges: Ranges) -> Iterator[tuple[Vertex, Vertex]]:
    """Yield each pair that is an extreme equilibrium somewhere in the ranges, and some that never are."""
    by_labels = defaultdict(list)
    for column in _Polytope(game, 1, ranges).vertices():
        by_labels[column.support, column.best_responses].append(column)
    for row in _Polytope(game, 0, ranges).vertices():
        for (support, best_responses), columns in by_labels.items():
            if support <= row.best_responses and row.support <= best_responses:
                yield from ((row, column) for column in columns if row.boxes & column.boxes)


class _Polytope:
    """One player's best-response polytope. Bases share their minors, so each is computed once."""

    def __init__(self, game: SymbolicGame, player: int, ranges: Ranges) -> None:
        self.ring, self.name, self.ranges = game.ring, game.form.players[player], ranges
        self.m, self.n = game.form.size(player) - 1, game.form.size(1 - player) - 1
        self.payoffs = [[row[i + 1] for row in game.payoffs[1 - player][1:]] for i in range(self.m)]
        self.minor, self.signs = cache(self._minor), cache(self._signs)

    def vertices(self) -> list[Vertex]:
        distinct: dict[Vertex, None] = {}
        for k in range(1, min(self.m, self.n) + 1):
            for support in combinations(range(self.m), k):
                progress.report(f"trying the mixes of {k} of {self.name}'s strategies")
                for ties in combinations(range(self.n), k):
                    if vertex := self._vertex(support, ties):
                        distinct[vertex] = None
        return list(distinct)

    def _vertex(self, support: Indices, ties: Indices) -> Vertex | None:
        """Make the basis's vertex, unless the signs of its minors show that it is never feasible."""
        positive = negative = -1  # the boxes in which all minors so far may be positive, or all negative
        for rows, columns, sign in self._signed_minors(support, ties):
            may_be_positive, may_be_negative = self.signs(rows, columns)[::sign]
            positive, negative = positive & may_be_positive, negative & may_be_negative
            if not positive | negative:
                return None
        minors = [
            sign * self.minor(rows, columns) for rows, columns, sign in self._signed_minors(support, ties)
        ]
        weights = dict(zip(support, minors))
        slacks = dict(zip((j for j in range(self.n) if j not in ties), minors[len(support) :]))
        if not (total := sum(weights.values())):
            return None
        return Vertex(
            mix=tuple(Quotient.of(weights.get(i, 0 * total), total) for i in range(self.m)),
            support=frozenset(i for i in support if weights[i]),
            best_responses=frozenset(j for j in range(self.n) if not slacks.get(j)),
            minors=minors,
            boxes=positive | negative,
        )

    def _signed_minors(self, support: Indices, ties: Indices) -> Iterator[tuple[Indices, Indices, int]]:
        """Yield the weights and then the slacks, each as a minor's rows and columns and its sign."""
        for k in range(len(support)):
            yield _without(support, k), ties, (-1) ** (k + len(support))
        for j in range(self.n):
            if j not in ties:
                yield support, tuple(sorted((*ties, j))), -((-1) ** sum(tie > j for tie in ties))

    def _minor(self, rows: Indices, columns: Indices) -> Polynomial:
        """Compute the determinant of these payoffs over a row of ones, by Laplace's expansion."""
        total = self.ring.constant(0 if rows else 1)
        for k, column in enumerate(columns if rows else ()):
            term = self.payoffs[rows[0]][column] * self.minor(rows[1:], _without(columns, k))
            total = total - term if k % 2 else total + term
        return total

    def _signs(self, rows: Indices, columns: Indices) -> tuple[int, int]:
        return possible_signs(self.minor(rows, columns), self.ranges, STEPS.get(len(self.ranges), 1))


def _without(indices: Indices, k: int) -> Indices:
    return indices[:k] + indices[k + 1 :]
