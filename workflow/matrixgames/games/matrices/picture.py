"""A payoff table as a picture."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from matrixgames.documents.lines import Line, joined
from matrixgames.documents.pictures.scene import SMALL, Area, Label, Labeller, Scene, Shape, Stroke
from matrixgames.games.choices import Profile

LONGEST_SIDE = 64
GAP = 6


class PayoffTable(NamedTuple):
    """What a picture shows of a game."""

    players: tuple[str, str]
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Line]]
    receivers: Sequence[str]  # whose payoffs a cell has


def draw_table(game: PayoffTable, profile: Profile | None = None, mathematics: bool = False) -> Scene:
    """Draw the table. With a profile, its probabilities are in the margins, and its cells shaded."""
    label = Labeller(mathematics)
    cells = [[label(entry, width=60) for entry in row] for row in game.cells]
    rows = [label(name, colour="first") for name in game.rows]
    columns = [label(name, colour="second", width=14) for name in game.columns]
    x, y = profile or ((), ())
    right, below = [label(p, colour="first") for p in x], [label(q, colour="second") for q in y]
    widths = [max(22, *(one.width for one in column)) for column in zip(columns, *cells, below or columns)]
    xs, ys = _edges(widths), _edges([max(one.height, 14) for one in rows])
    across, down = _middles(xs), _middles(ys)
    shapes: list[Shape] = [*_shading(xs, ys, x, y)]
    shapes += [Stroke([(edge, 0), (edge, ys[-1])]) for edge in xs]
    shapes += [Stroke([(0, edge), (xs[-1], edge)]) for edge in ys]
    shapes += [cell.at(u, v) for row, v in zip(cells, down) for cell, u in zip(row, across)]
    shapes += [one.at(-GAP, v, 1) for one, v in zip(rows, down)]
    shapes += [one.at(u, -GAP / 2, 0.5, 1) for one, u in zip(columns, across)]
    shapes += [one.at(xs[-1] + GAP, v, 0) for one, v in zip(right, down)]
    shapes += [one.at(u, ys[-1] + GAP / 2, 0.5, 0) for one, u in zip(below, across)]
    first = label(game.players[0], colour="first", size=10.5, width=14)
    second = label(game.players[1], colour="second", size=10.5, width=40)
    shapes.append(first.at(-3 * GAP - max(one.width for one in rows), max(ys[-1], first.height) / 2, 1))
    shapes.append(second.at(xs[-1] / 2, -GAP - max(one.height for one in columns), 0.5, 1))
    key = _key(game, bool(profile), label)
    return Scene([*shapes, key.at(xs[-1] / 2, Scene(shapes).box[3] + 2, 0.5, 0)])


def _edges(sizes: Sequence[float]) -> list[float]:
    return list(accumulate((size + 2 * GAP for size in sizes), initial=0.0))


def _middles(edges: Sequence[float]) -> list[float]:
    return [(start + end) / 2 for start, end in pairwise(edges)]


def _shading(
    xs: Sequence[float], ys: Sequence[float], x: Sequence[Fraction], y: Sequence[Fraction]
) -> Iterator[Area]:
    for (p, (top, bottom)), (q, (left, right)) in product(zip(x, pairwise(ys)), zip(y, pairwise(xs))):
        if p and q:
            yield Area((left, top, right, bottom))


def _key(game: PayoffTable, solved: bool, label: Labeller) -> Label:
    receivers = joined(game.receivers)
    margins = "; in the margins, an equilibrium" if solved else ""
    return label("Payoffs to ", receivers, margins, colour="grey", size=SMALL, width=60)
