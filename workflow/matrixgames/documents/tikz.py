"""A scene in TikZ, so that a LaTeX document needs no other file."""

from collections.abc import Callable, Iterator

from matrixgames.documents.lines import Line
from matrixgames.documents.scene import PALETTE, Area, Dot, Label, Point, Scene, Shape, Stroke

_ANCHORS = {0: "base west", 0.5: "base", 1: "base east"}


def colours() -> list[str]:
    """Define the palette's colours in LaTeX."""
    return [rf"\definecolor{{{name}}}{{HTML}}{{{code[1:]}}}" for name, code in PALETTE.items()]


def picture(scene: Scene, write: Callable[[Line], str], room: Point) -> str:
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
