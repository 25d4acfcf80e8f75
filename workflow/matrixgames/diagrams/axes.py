"""Labels along the sides of a diagram, which step aside where they would overlap; and a plain chart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matrixgames.documents.lines import Line, math
from matrixgames.documents.scene import Colour, Label, Labeller, Point, Scene, Shape, Stroke, apart

Tick = tuple[float, Label]  # where along the side it belongs
LEAD = 9


def beside(x: float, outward: int, ticks: Sequence[Tick], floor: float) -> Iterator[Shape]:
    """Place labels along a vertical side, above `floor`. `outward` is -1 for the left and 1 for the right."""
    ys = apart([y for y, _ in ticks], [label.height + 1 for _, label in ticks])
    for index in sorted(range(len(ys)), key=lambda index: -ys[index]):
        half = (ticks[index][1].height + 1) / 2
        ys[index] = min(ys[index], floor - half)
        floor = ys[index] - half
    for (wanted, label), y in zip(ticks, ys):
        yield Stroke([(x, wanted), (x + 3 * outward, wanted), (x + LEAD * outward, y)], "grey", 0.5)
        yield label.at(x + (LEAD + 2) * outward, y, (1 - outward) / 2)


def under(y: float, ticks: Sequence[Tick]) -> Iterator[Shape]:
    """Place labels under a horizontal side."""
    xs = apart([x for x, _ in ticks], [label.width + 8 for _, label in ticks])
    for (wanted, label), x in zip(ticks, xs):
        yield Stroke([(wanted, y), (wanted, y + 3), (x, y + LEAD)], "grey", 0.5)
        yield label.at(x, y + LEAD + 1, 0.5, 0)


WIDTH, HEIGHT = 280, 130


@dataclass(frozen=True)
class Curve:
    """One curve of a chart."""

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
    shapes += under(HEIGHT, [(place(x, 0)[0], label(text)) for x, text in ticks])
    shapes += beside(0, -1, [(place(0, y)[1], label(math(f"{y + 0:.10g}"))) for y in levels], HEIGHT)
    _, top, _, bottom = Scene(shapes).box
    across, up = (label(title, width=50) for title in titles)
    return Scene([*shapes, across.at(WIDTH / 2, bottom, 0.5, 0), up.at(0, top, 0.5, 1)])
