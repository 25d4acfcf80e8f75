"""The pieces of a constant-sum game in one parameter.

Solve at a point that is not yet covered, continue the solution to formulas, and see how far they hold.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, takewhile

import numpy as np
from flint import fmpq_mat

from matrixgames.checks.claims import Piece
from matrixgames.checks.formulas import conditions, extent, payoffs_throughout
from matrixgames.core import exact
from matrixgames.core.roots import Interval, Uncovered, around, between, cover
from matrixgames.games.choices import in_order
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, Stretches, SymbolicGame
from matrixgames.parametric import thresholds
from matrixgames.parametric.continuation import continued, pure_at
from matrixgames.parametric.thresholds import Tile, merged
from matrixgames.parametric.writing import Writer
from matrixgames.runtime import progress
from matrixgames.solvers.zero_sum import optimum

RIVALS = 6  # how many later tiles offer their strategies to a tile


def pieces(form: ParametricForm, name: str, games: Stretches) -> list[Piece]:
    tiles = [tile for part, game in games.parts for _, tile in cover(part, partial(_tile, game, name))]
    for player in (0, 1):
        tiles = _with_fewest_switches(tiles, player)
    tiles = merged(tiles, games.poles)
    words = [
        thresholds.at_threshold(form, games, after.interval.start, before.mixes, after.mixes)
        for before, after in pairwise(tiles)
    ]
    writer = Writer(form, [name], constant_sum=True)
    return [tile.piece(writer, own) for tile, own in zip(tiles, ["", *words])]


def _tile(game: SymbolicGame, name: str, point: Fraction, gap: Interval) -> tuple[Interval, Tile] | None:
    progress.report(f"finding the piece at {name} = {exact.to_decimal(point)}")
    mixes = continued(game, optimum.solve(_in_numbers(game, name, point)).profiles[0], (point,))
    found = conditions(game, mixes, (point,))
    if found is None or (interval := around(point, found.signs, gap)) is None:
        return None
    # Vertices are the only solution if no strategy is both out of use and a best reply.
    is_unique = game.form.is_matrix and sum(not sign for sign in found.signs) == sum(map(len, mixes))
    return interval, Tile(interval, game, mixes, found.payoffs, is_unique)


def _in_numbers(game: SymbolicGame, name: str, point: Fraction) -> ExplicitGame:
    """Make a game with the same solutions as that at the point. A matrix's polynomials are the quick way."""
    if not game.form.is_matrix:
        return game.form.at({name: point})
    table = fmpq_mat(game.payoffs_at(0, (point,), range(1, game.form.size(1)))[1:])
    whole = [list(map(int, row)) for row in table.numer_denom()[0].tolist()]
    return MatrixGame(Payoffs.of_integers(np.array(whole, dtype=object)))


def _with_fewest_switches(tiles: Sequence[Tile], player: int) -> list[Tile]:
    """Where several strategies are optimal, keep to the one that lasts longest, and then to the simplest."""
    done: list[Tile] = []
    while rest := tiles[len(done) :]:
        runs = {mix: list(_run(rest, player, mix)) for mix in _rivals(rest, player)}
        done += runs[min(runs, key=lambda mix: (-len(runs[mix]), _complexity(mix)))]
    return done


def _rivals(tiles: Sequence[Tile], player: int) -> list[Mix]:
    """List the strategies of the next tiles with the same value, and the pure ones at their ends."""
    found = []
    for tile in takewhile(lambda tile: tile.payoffs == tiles[0].payoffs, tiles[:RIVALS]):
        mix, ends = tile.mixes[player], (end for end in tile.interval if isinstance(end, Fraction))
        found += [mix, *filter(None, (pure_at(mix, (end,)) for end in ends))]
    return list(dict.fromkeys(found))


def _run(tiles: Sequence[Tile], player: int, mix: Mix) -> Iterator[Tile]:
    """Yield the first tiles with this strategy put in, for as long as it is optimal."""
    for tile in tiles:
        mixes = in_order(player, mix, tile.mixes[1 - player])
        if mixes != tile.mixes and not _holds(tile, mixes):
            return
        yield replace(tile, mixes=mixes)


def _holds(tile: Tile, mixes: Mixes) -> bool:
    if tile.is_unique or not extent(tile.game, mixes, between(*tile.interval), tile.interval):
        return False
    try:
        payoffs_throughout(tile.game, mixes, tile.interval)
    except Uncovered:
        return False
    return True


def _complexity(mix: Mix) -> tuple[int, int]:
    return sum(p.degree for p in mix), sum(map(bool, mix))
