"""Every branch of extreme equilibria of a general-sum game in one parameter."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from matrixgames.checks.formulas.claims import Piece
from matrixgames.checks.formulas.conditions import conditions, slacks
from matrixgames.core import limits
from matrixgames.core.algebra.intervals import Interval, nonnegative, split
from matrixgames.core.algebra.polynomials import over_common_denominator
from matrixgames.core.algebra.roots import between
from matrixgames.core.errors import at
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mixes, Stretches, SymbolicGame, stretches
from matrixgames.parametric import changes
from matrixgames.parametric.continuation import from_normal_form
from matrixgames.parametric.polytope import vertices
from matrixgames.parametric.tiles import Tile, merged
from matrixgames.parametric.writing import Writer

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
    return changes.at_branch(tile.game.form, games, tile.interval.start, tile.mixes, short)
