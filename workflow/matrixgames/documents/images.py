"""A scene, or any figure of Matplotlib's, as SVG, PDF or PNG."""

import io
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from matrixgames.documents import fonts
from matrixgames.documents.drawing import styled
from matrixgames.documents.lines import Math, plain
from matrixgames.documents.scene import PALETTE, Area, Dot, Label, Scene, Shape, Stroke
from matrixgames.runtime import files

DOTS_PER_INCH = 200
# With the dates left out, the same figure gives the same bytes.
_OPTIONS: dict[str, dict[str, Any]] = {
    ".pdf": {"metadata": {"CreationDate": None}},
    ".png": {"pil_kwargs": {"compress_level": 3}},  # nearly twice as fast as the default, and hardly larger
    ".svg": {"metadata": {"Date": None}},
}
FILE_STYLE: dict[Any, Any] = {
    "pdf.fonttype": 42,  # publishers refuse type 3
    "svg.hashsalt": "matrixgames",
    "text.hinting": "no_hinting",  # or letters would be wider in a PNG than in the other formats
}
STYLE: list[Any] = ["default", FILE_STYLE, {"svg.fonttype": "none"}]
_SIDES = {0: "left", 0.5: "center", 1: "right"}
PIXELS = 40e6  # a larger picture gets fewer dots


def save(scene: Scene, path: Path) -> None:
    """Save a scene in the format that the path's ending names."""
    write(path, image(scene, path.suffix.lower()))


def image(scene: Scene, ending: str) -> bytes:
    """Draw a scene, and return the bytes of a file with this ending."""
    if ending != ".svg":  # whose text is drawn with the reader's fonts
        for row in (row for shape in scene.shapes if isinstance(shape, Label) for row in shape.rows):
            fonts.missing(plain(row), announce=True)
    width, height = (points / 72 for points in scene.size)
    dots = min(DOTS_PER_INCH, (PIXELS / width / height) ** 0.5, 30_000 / max(width, height))
    # A notebook's own style must not change the sizes that the layout counted on.
    with styled(*STYLE):
        return encoded(figure(scene), ending, dots)


def encoded(figure: Figure, ending: str, dots_per_inch: float = DOTS_PER_INCH) -> bytes:
    """Return a figure as the bytes of a file with this ending."""
    data = io.BytesIO()
    figure.savefig(data, format=ending[1:], dpi=dots_per_inch, **_OPTIONS[ending])
    return data.getvalue()


def write(path: Path, data: bytes) -> None:
    """Write a picture's file, which never exists half written."""
    with files.replacing(path) as partial:
        partial.write_bytes(data)


def figure(scene: Scene) -> Figure:
    """Paint a scene on a Matplotlib figure of its own size."""
    left, top, right, bottom = scene.box
    page = Figure(figsize=(scene.size[0] / 72, scene.size[1] / 72))
    axes = page.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()
    for order, shape in enumerate(scene.shapes):
        _paint(axes, shape, {"color": PALETTE[shape.colour], "zorder": order, "clip_on": False})
    return page


def _paint(axes: Axes, shape: Shape, style: dict[str, Any]) -> None:
    match shape:
        case Stroke():
            dashes = (0, (3 / shape.width, 2 / shape.width)) if shape.dashed else "solid"
            axes.plot(*zip(*shape.points), lw=shape.width, ls=dashes, solid_capstyle="round", **style)
        case Area(box=(left, top, right, bottom)):
            axes.add_artist(Rectangle((left, top), right - left, bottom - top, lw=0, **style))
        case Dot():
            dot = axes.add_patch(Circle(shape.centre, shape.radius, lw=1, **style))
            dot.set_facecolor(PALETTE["paper" if shape.hollow else shape.colour])
        case Label():
            _paint_label(
                axes, shape, style | {"size": shape.size, "family": [*fonts.families(), "sans-serif"]}
            )


def _paint_label(axes: Axes, label: Label, style: dict[str, Any]) -> None:
    """Draw a label's text and mathematics apart, so that no text is ever parsed."""
    across = label.anchor[0]
    for row, y in label.baselines():
        pieces = fonts.pieces(row)
        widths = [label.size * fonts.width(piece) for piece in pieces]
        x = label.point[0] - across * sum(widths)
        # A lone piece keeps its alignment even in a browser with another font.
        alignment = across if len(pieces) == 1 else 0
        for piece, width in zip(pieces, widths):
            is_math = isinstance(piece, Math)
            text = fonts.mathtext(piece) if isinstance(piece, Math) else str(piece)
            axes.text(x + alignment * width, y, text, ha=_SIDES[alignment], parse_math=is_math, **style)
            x += width
