"""Every vertex that a player's best-reply polytope has somewhere on an interval.

A vertex has a basis: k own strategies, and k replies that they make tie. Each of its weights and slacks is
a minor of the other player's payoffs, bordered with ones. All bases are tried, so none is missed however
briefly it is feasible. Most are dismissed by their minors' signs on a few cells of the interval.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations

from flint import fmpz_poly

from matrixgames.core.algebra.intervals import Interval
from matrixgames.core.algebra.polynomials import Quotient, from_univariate, to_flint, univariate
from matrixgames.core.algebra.roots import Univariate, bounds, sign_changes
from matrixgames.games.templates.symbolic import Mix, SymbolicGame
from matrixgames.runtime import progress

CELLS = 16
Indices = tuple[int, ...]


@dataclass(frozen=True)
class Vertex:
    mix: Mix
    support: int  # as a bit mask
    replies: int  # the other player's strategies that tie with those of the basis, as a bit mask


class _Minors:
    def __init__(self, game: SymbolicGame, player: int, interval: Interval) -> None:
        rows = game.payoffs[1 - player][1:]
        own = range(1, game.form.size(player))
        self.payoffs = [[univariate(row[sequence]) for row in rows] for sequence in own]
        self.low, self.high = bounds(interval.start)[0], bounds(interval.end)[1]
        self.minor, self.signs = cache(self._minor), cache(self._signs)

    def _minor(self, own: Indices, replies: Indices) -> Univariate:
        """Compute the determinant with a row for each of `own`, and then a row of ones."""
        if not own:
            return fmpz_poly([1])
        total = fmpz_poly([])
        for k, reply in enumerate(replies):
            term = self.payoffs[own[0]][reply] * self.minor(own[1:], _without(replies, k))
            total = total - term if k % 2 else total + term
        return total

    def _signs(self, own: Indices, replies: Indices) -> tuple[int, int]:
        """Mask the cells in which the minor may be positive or zero, and those in which negative or zero."""
        return _cells(self.minor(own, replies), self.low, self.high, CELLS)


def _cells(polynomial: Univariate, low: Fraction, high: Fraction, count: int) -> tuple[int, int]:
    every, middle = (1 << count) - 1, (low + high) / 2
    if not sign_changes(polynomial, low, high):
        value = polynomial(to_flint(middle))
        return every if value >= 0 else 0, every if value <= 0 else 0
    if count == 1:
        return 1, 1
    left, right = (_cells(polynomial, *half, count // 2) for half in ((low, middle), (middle, high)))
    return left[0] | right[0] << count // 2, left[1] | right[1] << count // 2


def _without(indices: Indices, k: int) -> Indices:
    return indices[:k] + indices[k + 1 :]


def vertices(game: SymbolicGame, player: int, interval: Interval) -> list[Vertex]:
    """List the vertices of a player's polytope in a normal form, and perhaps some that are never feasible."""
    minors = _Minors(game, player, interval)
    m, n = len(minors.payoffs), len(minors.payoffs[0])
    found: dict[Vertex, None] = {}
    for k in range(1, min(m, n) + 1):
        for own in combinations(range(m), k):
            progress.report(f"trying the mixes of {k} of {game.form.players[player]}'s strategies")
            for replies in combinations(range(n), k):
                if _may_be_feasible(minors, own, replies) and (vertex := _vertex(minors, own, replies)):
                    found[vertex] = None
    return list(found)


def _signed_minors(own: Indices, replies: Indices, n: int) -> Iterator[tuple[Indices, Indices, int]]:
    """Yield the weights and then the slacks, each as a minor and the power of -1 that multiplies it."""
    for k in range(len(own)):
        yield _without(own, k), replies, k + len(own)
    for reply in range(n):
        if reply not in replies:
            yield own, tuple(sorted((*replies, reply))), 1 + sum(other > reply for other in replies)


def _may_be_feasible(minors: _Minors, own: Indices, replies: Indices) -> bool:
    """Weights and slacks must all have one sign, since they are divided by the weights' sum."""
    positive = negative = -1
    for rows, columns, flips in _signed_minors(own, replies, len(minors.payoffs[0])):
        signs = minors.signs(rows, columns)
        positive, negative = positive & signs[flips % 2], negative & signs[1 - flips % 2]
        if not positive | negative:
            return False
    return True


def _vertex(minors: _Minors, own: Indices, replies: Indices) -> Vertex | None:
    m, n = len(minors.payoffs), len(minors.payoffs[0])
    signed = [minors.minor(*minor) * (-1) ** flips for *minor, flips in _signed_minors(own, replies, n)]
    weights = dict(zip(own, map(from_univariate, signed)))
    if not (total := sum(weights.values())):
        return None
    others = (reply for reply in range(n) if reply not in replies)
    ties = [*replies, *(reply for reply, slack in zip(others, signed[len(own) :]) if not slack)]
    mix = tuple(Quotient.of(weights.get(k, total * 0), total) for k in range(m))
    return Vertex(mix, sum(1 << k for k in own if weights[k]), sum(1 << reply for reply in ties))
