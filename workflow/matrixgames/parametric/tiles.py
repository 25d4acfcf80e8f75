"""An equilibrium in formulas on an interval, before it is written out."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from matrixgames.checks.formulas.claims import Piece
from matrixgames.core.algebra.intervals import Interval
from matrixgames.core.algebra.polynomials import Quotient
from matrixgames.core.algebra.roots import Real, between
from matrixgames.games.templates.symbolic import Mixes, SymbolicGame
from matrixgames.parametric.writing import Writer


@dataclass(frozen=True, eq=False)
class Tile:
    interval: Interval
    game: SymbolicGame  # as it is at the start
    mixes: Mixes
    payoffs: tuple[Quotient, Quotient]
    is_unique: bool = False  # whether it is known to be the only equilibrium

    def piece(self, writer: Writer, changes: str) -> Piece:
        fields = writer.profile(self.mixes, self.payoffs, (between(*self.interval),))
        return Piece(start=self.interval.start, end=self.interval.end, changes=changes, **fields)


def merged(tiles: Iterable[Tile], poles: Sequence[Real]) -> list[Tile]:
    """Tiles with the same formulas become one where they meet or overlap, unless at a pole."""
    found: list[Tile] = []
    latest: dict[tuple, int] = {}
    for tile in sorted(tiles, key=lambda tile: tile.interval.start):
        key, (start, end) = (tile.mixes, tile.payoffs), tile.interval
        earlier = found[latest[key]] if key in latest else None
        if earlier and runs_on(earlier.interval.end, start, poles):
            joined = Interval(earlier.interval.start, max(end, earlier.interval.end))
            found[latest[key]] = replace(earlier, interval=joined)
        else:
            latest[key] = len(found)
            found.append(tile)
    return found


def runs_on(end: Real, start: Real, poles: Collection[object]) -> bool:
    """Say whether an interval that ends here and one that starts here make one."""
    return start < end or (start == end and start not in poles)
