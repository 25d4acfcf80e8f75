"""Every branch of extreme equilibria of a general-sum game in one parameter."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations

from flint import fmpz_poly

from matrixgames.checks.claims import Piece
from matrixgames.checks.formulas import conditions, slacks
from matrixgames.core import limits
from matrixgames.core.errors import at
from matrixgames.core.polynomials import (
    Quotient,
    from_univariate,
    over_common_denominator,
    to_flint,
    univariate,
)
from matrixgames.core.roots import Interval, Univariate, between, bounds, nonnegative, sign_changes, split
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, Stretches, SymbolicGame, stretches
from matrixgames.parametric import thresholds
from matrixgames.parametric.continuation import from_normal_form
from matrixgames.parametric.thresholds import Tile, merged
from matrixgames.parametric.writing import Writer
from matrixgames.runtime import progress

# Every vertex that a player's best-reply polytope has somewhere on an interval.
#
# A vertex has a basis: k own strategies, and k replies that they make tie. Each of its weights and slacks is
# a minor of the other player's payoffs, bordered with ones. All bases are tried, so none is missed however
# briefly it is feasible. Most are dismissed by their minors' signs on a few cells of the interval.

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


MOST_BASES = 200_000  # enough for 10 x 10


def branches(form: ParametricForm, name: str, span: Interval) -> list[Piece]:
    with at("the branches of a general-sum game are sought in its normal form"):
        m, n = (form.normal.size(player) - 1 for player in (0, 1))
        limits.require(f"pairs of supports in its {m} x {n} strategies", math.comb(m + n, m) - 1, MOST_BASES)
    games = stretches(form.normal, name, span)
    tiles = [tile for part, game in games.parts for tile in _tiles(game, part)]
    in_form = {replace(tile, mixes=from_normal_form(form, tile.mixes)): tile for tile in tiles}
    originals = {(tile.mixes, tile.interval.start): original for tile, original in in_form.items()}
    found = merged(in_form, games.poles)
    found.sort(key=lambda tile: (*tile.interval, [not p for mix in tile.mixes for p in mix]))
    writer = Writer(form, [name], constant_sum=False)
    return [tile.piece(writer, _words(games, originals[tile.mixes, tile.interval.start])) for tile in found]


def _tiles(game: SymbolicGame, stretch: Interval) -> Iterator[Tile]:
    for mixes in _complementary(game, stretch):
        # The conditions depend on the denominators' signs, so each side of a root has its own.
        for part in split(stretch, [p.bottom for mix in mixes for p in mix]):
            if found := conditions(game, mixes, (between(*part),)):
                yield from (Tile(own, game, mixes, found.payoffs) for own in nonnegative(found.signs, part))


def _complementary(game: SymbolicGame, stretch: Interval) -> Iterator[Mixes]:
    """Yield the pairs of vertices in which each plays only what the other makes tie."""
    by_labels = defaultdict(list)
    for column in vertices(game, 1, stretch):
        by_labels[column.support, column.replies].append(column.mix)
    for row in vertices(game, 0, stretch):
        for (support, replies), columns in by_labels.items():
            if not support & ~row.replies and not row.support & ~replies:
                yield from ((row.mix, column) for column in columns)


def _words(games: Stretches, tile: Tile) -> str:
    if tile.interval.start == games.parts[0][0].start:
        return ""
    point = (between(*tile.interval),)
    plans = [[total, *weights] for weights, total in (over_common_denominator(m, point) for m in tile.mixes)]
    short = [(slacks(tile.game, k, plans[k], plans[1 - k], point) or [])[1:] for k in (0, 1)]
    return thresholds.at_branch(tile.game.form, games, tile.interval.start, tile.mixes, short)
