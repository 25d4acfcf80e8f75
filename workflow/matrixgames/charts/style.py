"""The look of every chart, the notes under it, and the files that it is saved as.

with style.applied():
    figure = style.new_figure(height=3)
    figure.add_subplot().plot(xs, ys)
style.save(figure, stem, ["pdf"])
"""

import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from matrixgames.documents import fonts, images
from matrixgames.documents.drawing import styled
from matrixgames.documents.lines import Math, Part, line, plain
from matrixgames.documents.scene import PALETTE

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = (PALETTE["first"], PALETTE["second"], "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
WIDTH = 6.5  # inches: the text of a page
LINE = 0.12  # inches that a line of small text needs
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titley": 1,  # or each drawing measures every tick, to find room for the title
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # labels come from users
}
_NOTES = "notes"  # the id of their text


class Chart(Figure):
    """A figure whose PDF, which goes into a paper with a caption of its own, lacks the notes."""

    def savefig(self, fname: Any, **options: Any) -> None:
        notes = next((text for text in self.texts if text.get_gid() == _NOTES), None)
        is_pdf = (options.get("format") or Path(str(fname)).suffix[1:]).lower() == "pdf"
        if not (notes and is_pdf):
            return super().savefig(fname, **options)
        with _laid_out(self), _hidden(notes) as top:
            options.setdefault("bbox_inches", Bbox([(0, top), self.bbox_inches.max]))
            super().savefig(fname, **options)

    def _repr_svg_(self) -> str:
        return as_svg(self).decode()


@contextmanager
def applied() -> Iterator[None]:
    """Put our style in force while charts are made, and restore the user's. It also serves as a decorator."""
    with styled("default", images.FILE_STYLE, _STYLE, {"font.family": fonts.families()}):
        yield


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """Start a chart of so many inches. Make it, and draw on it, with the style `applied`."""
    return Chart(figsize=(width, height), layout="constrained")


def set_line(text: Text, *parts: Part) -> None:
    """Give a title or a label words and mathematics. A user's words stay words."""
    spans = line(*parts)
    escaped = "".join(
        f"${span.tex}$" if isinstance(span, Math) else plain((span,)).replace("$", r"\$") for span in spans
    )
    # A text with mathematics in it has only the letters of the first font.
    is_typeset = any(isinstance(span, Math) for span in spans) and escaped.isascii()
    text.set(text=escaped if is_typeset else plain(spans), parse_math=is_typeset)


def add_note(figure: Figure, sentences: Iterable[str]) -> None:
    """Write the sentences that are not empty under the chart, which grows to hold them."""
    if text := textwrap.fill(" ".join(filter(None, sentences)), 115):
        figure.supxlabel(text, x=0.01, ha="left", size=7.5, color="0.3", gid=_NOTES)
        figure.set_figheight(figure.get_figheight() + LINE * len(text.splitlines()))


def save(figure: Figure, stem: Path, formats: Iterable[str] = ("pdf", "svg", "png")) -> None:
    """Save the chart as STEM.pdf and so on."""
    with applied(), _laid_out(figure):
        for ending in formats:
            images.write(Path(f"{stem}.{ending}"), images.encoded(figure, f".{ending}"))


def as_svg(figure: Figure) -> bytes:
    """Return the chart as a notebook shows it."""
    with applied():
        return images.encoded(figure, ".svg")


@contextmanager
def _laid_out(figure: Figure) -> Iterator[None]:
    """Place the figure's parts once, and keep them there. Matplotlib would place them again for each file."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    try:
        yield
    finally:
        figure.set_layout_engine(engine)


@contextmanager
def _hidden(text: Text) -> Iterator[float]:
    """Hide the text, and give the height in inches up to which it reached."""
    top = text.get_window_extent().y1 / text.figure.dpi
    text.set_visible(False)
    try:
        yield top
    finally:
        text.set_visible(True)
