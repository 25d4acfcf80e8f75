"""A plain chart of a few curves, as a scene, which a sheet can write in TikZ."""

from collections.abc import Sequence
from dataclasses import dataclass

from matrixgames.diagrams import axes
from matrixgames.documents.lines import Line, math
from matrixgames.documents.scene import Colour, Labeller, Point, Scene, Shape, Stroke

WIDTH, HEIGHT = 280, 130


@dataclass(frozen=True)
class Curve:
    points: Sequence[Point]
    colour: Colour


def picture(
    curves: Sequence[Curve],
    ticks: Sequence[tuple[float, Line]],
    titles: tuple[Line, Line],
    mathematics: bool = False,
) -> Scene:
    """Draw the curves, with `ticks` along the bottom and `titles` on the two axes."""
    from matplotlib.ticker import MaxNLocator

    label = Labeller(mathematics)
    xs, ys = zip(*(point for curve in curves for point in curve.points))
    levels = list(MaxNLocator(5).tick_values(min(ys), max(ys))) if min(ys) < max(ys) else [ys[0]]
    left, right = min(*xs, *(x for x, _ in ticks)), max(*xs, *(x for x, _ in ticks))

    def place(x: float, y: float) -> Point:
        share = (levels[-1] - y) / (levels[-1] - levels[0]) if len(levels) > 1 else 0.5
        return WIDTH * (x - left) / (right - left or 1), (HEIGHT - 8) * share

    shapes: list[Shape] = [Stroke([(0, 0), (0, HEIGHT), (WIDTH, HEIGHT)])]
    shapes += [Stroke([(place(x, 0)[0], 0), (place(x, 0)[0], HEIGHT)], "faint", 0.4, True) for x, _ in ticks]
    shapes += [Stroke([place(*point) for point in curve.points], curve.colour, 1.6) for curve in curves]
    shapes += axes.under(HEIGHT, [(place(x, 0)[0], label(text)) for x, text in ticks])
    shapes += axes.beside(0, -1, [(place(0, y)[1], label(math(f"{y + 0:.10g}"))) for y in levels], HEIGHT)
    _, top, _, bottom = Scene(shapes).box
    across, up = (label(title, width=50) for title in titles)
    return Scene([*shapes, across.at(WIDTH / 2, bottom, 0.5, 0), up.at(0, top, 0.5, 1)])
