"""A picture as a list of shapes, in points, with y running downwards. `images` or `to_tikz` draws it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from matrixgames.documents import fonts
from matrixgames.documents.lines import Line, Part, line, typeset, wrapped

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Colour = Literal["first", "second", "ink", "grey", "faint", "shade", "firstshade", "secondshade", "paper"]
PALETTE: dict[Colour, str] = {
    "first": "#0072B2",
    "second": "#D55E00",
    "firstshade": "#CCE3F0",
    "secondshade": "#F7DFCC",
    "ink": "#000000",
    "grey": "#606060",
    "faint": "#A8A8A8",
    "shade": "#FFF1C2",
    "paper": "#FFFFFF",
}
PLAYER_COLOURS: tuple[Colour, Colour] = ("first", "second")
SIZE, SMALL = 9.0, 7.5  # of type
LEADING = 1.3
LABEL_WIDTH = 24  # columns, past which a label is wrapped
MARGIN = 4


@dataclass(frozen=True)
class Stroke:
    """A line through some points."""

    points: Sequence[Point]
    colour: Colour = "ink"
    width: float = 0.7
    dashed: bool = False


@dataclass(frozen=True)
class Area:
    """A filled rectangle."""

    box: Box
    colour: Colour = "shade"


@dataclass(frozen=True)
class Dot:
    """A small circle."""

    centre: Point
    colour: Colour = "ink"
    radius: float = 3
    hollow: bool = False


@dataclass(frozen=True)
class Label:
    """Rows of text at a point."""

    rows: Sequence[Line]
    colour: Colour = "ink"
    size: float = SIZE
    point: Point = (0, 0)
    anchor: Point = (0.5, 0.5)  # where `point` is in its box: (0, 0) is the top left, (1, 1) the bottom right

    @cached_property
    def width(self) -> float:
        return self.size * max((sum(map(fonts.width, fonts.pieces(row))) for row in self.rows), default=0)

    @property
    def height(self) -> float:
        return self.size * LEADING * len(self.rows)

    @property
    def box(self) -> Box:
        left, top = self.point[0] - self.anchor[0] * self.width, self.point[1] - self.anchor[1] * self.height
        return left, top, left + self.width, top + self.height

    def at(self, x: float, y: float, across: float = 0.5, down: float = 0.5) -> "Label":
        return replace(self, point=(x, y), anchor=(across, down))

    def baselines(self) -> list[tuple[Line, float]]:
        return [(row, self.box[1] + self.size * (LEADING * k + 0.98)) for k, row in enumerate(self.rows)]


Shape = Stroke | Area | Dot | Label


@dataclass(frozen=True)
class Scene:
    """A finished picture."""

    shapes: Sequence[Shape]  # later ones cover earlier ones

    @cached_property
    def box(self) -> Box:
        xs, ys = zip(*(corner for shape in self.shapes for corner in _corners(shape)))
        return min(xs) - MARGIN, min(ys) - MARGIN, max(xs) + MARGIN, max(ys) + MARGIN

    @property
    def size(self) -> Point:
        left, top, right, bottom = self.box
        return right - left, bottom - top


@dataclass(frozen=True)
class Labeller:
    """It makes labels of wrapped text, which `Label.at` then places."""

    mathematics: bool  # whether `$s_1$` is

    def __call__(
        self, *parts: Part, colour: Colour = "ink", size: float = SIZE, width: int = LABEL_WIDTH
    ) -> Label:
        spans = typeset(line(*parts)) if self.mathematics else line(*parts)
        return Label([row for row in wrapped(spans, width) if row], colour, size)


def apart(wanted: Sequence[float], sizes: Sequence[float]) -> list[float]:
    """Find the centres nearest to the wanted ones at which things of these sizes do not overlap."""
    runs: list[list[int]] = []  # of things that touch, in order

    def centres(run: Sequence[int]) -> list[float]:
        offsets = [sum(sizes[j] for j in run[:k]) + sizes[i] / 2 for k, i in enumerate(run)]
        start = sum(wanted[i] - offset for i, offset in zip(run, offsets)) / len(run)
        return [start + offset for offset in offsets]

    for index in sorted(range(len(wanted)), key=wanted.__getitem__):
        run = [index]
        while runs and centres(run)[0] - centres(runs[-1])[-1] < (sizes[run[0]] + sizes[runs[-1][-1]]) / 2:
            run = runs.pop() + run
        runs.append(run)
    placed = {index: centre for run in runs for index, centre in zip(run, centres(run))}
    return [placed[index] for index in range(len(wanted))]


def _corners(shape: Shape) -> Iterable[Point]:
    if isinstance(shape, Stroke):
        return shape.points
    if isinstance(shape, Dot):
        return [(shape.centre[0] + step, shape.centre[1] + step) for step in (-shape.radius, shape.radius)]
    return [shape.box[:2], shape.box[2:]]


# A scene in TikZ, so that a LaTeX document needs no other file.

_ANCHORS = {0: "base west", 0.5: "base", 1: "base east"}


def tikz_colours() -> list[str]:
    """Define the palette's colours in LaTeX."""
    return [rf"\definecolor{{{name}}}{{HTML}}{{{code[1:]}}}" for name, code in PALETTE.items()]


def to_tikz(scene: Scene, write: Callable[[Line], str], room: Point) -> str:
    """Write the scene's commands, and shrink it if it does not fit in `room`."""
    scale = min(1, *(limit / size for limit, size in zip(room, scene.size)))
    options = f"x=1pt,y=-1pt,scale={scale:.3f},transform shape,inner sep=0pt,line join=round"
    commands = (command for shape in scene.shapes for command in _commands(shape, write))
    return "\n".join([rf"\begin{{tikzpicture}}[{options}]", *commands, r"\end{tikzpicture}"])


def _commands(shape: Shape, write: Callable[[Line], str]) -> Iterator[str]:
    match shape:
        case Stroke():
            kind = "densely dashed" if shape.dashed else "line cap=round"
            style = f"{shape.colour},line width={shape.width}pt,{kind}"
            yield rf"\draw[{style}] {' -- '.join(map(_point, shape.points))};"
        case Area():
            yield rf"\fill[fill={shape.colour}] {_point(shape.box[:2])} rectangle {_point(shape.box[2:])};"
        case Dot():
            style = f"draw={shape.colour},line width=1pt,fill={'paper' if shape.hollow else shape.colour}"
            yield rf"\path[{style}] {_point(shape.centre)} circle[radius={shape.radius}pt];"
        case Label():
            font = r"\small" if shape.size > 8 else r"\scriptsize"
            style = rf"text={shape.colour},anchor={_ANCHORS[shape.anchor[0]]},font={font}\sffamily"
            for row, y in shape.baselines():
                yield rf"\node[{style}] at {_point((shape.point[0], y))} {{{write(row)}}};"


def _point(point: Point) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"
