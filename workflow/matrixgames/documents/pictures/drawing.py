"""The look of every figure, and the files that it is saved as."""

import io
import warnings
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from matrixgames.documents.pictures import placement, typeface
from matrixgames.runtime import files

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
WIDTH = 6.5  # inches: the text of a page
DOTS_PER_INCH = 200
# How each is saved, the slowest first. With the dates left out, the same figure gives the same bytes.
FORMATS: dict[str, dict[str, Any]] = {
    ".pdf": {"metadata": {"CreationDate": None}},
    ".png": {"pil_kwargs": {"compress_level": 3}},  # nearly twice as fast as the default, and hardly larger
    ".svg": {"metadata": {"Date": None}},
}
FILE_STYLE: dict[Any, Any] = {
    "pdf.fonttype": 42,  # publishers refuse type 3
    "svg.hashsalt": "matrixgames",
    "text.hinting": "no_hinting",  # or letters would be wider in a PNG than in the other formats
}
_CHART_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titley": 1,  # or each drawing measures every tick, to find room for the title
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # labels come from users
}
_inherited: dict[Path, Figure] = {}


def _style() -> dict[Any, Any]:
    return FILE_STYLE | _CHART_STYLE | typeface.chart_style()


def new_figure(height: float, width: float = WIDTH) -> Figure:
    matplotlib.rcParams.update(_style())
    return Figure(figsize=(width, height), layout="constrained")


def encoded(figure: Figure, ending: str, dots_per_inch: float = DOTS_PER_INCH) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format=ending[1:], dpi=dots_per_inch, **FORMATS[ending])
    return data.getvalue()


def write(path: Path, data: bytes) -> None:
    with files.replacing(path) as partial:
        partial.write_bytes(data)


def save(figure: Figure, stem: Path) -> None:
    save_all({stem: figure}, 1)


def save_all(figures: Mapping[Path, Figure], processes: int) -> None:
    """Each figure in each format, beside its stem."""
    # A glyph missing from the font is no reason for alarm.
    with matplotlib.rc_context(_style()), warnings.catch_warnings(action="ignore"):
        for figure in figures.values():
            for text in figure.findobj(Text):  # only now: a figure that a user draws lacks those settings
                text.set_math_fontfamily("custom")
            placement.settle(figure, DOTS_PER_INCH)
        if processes == 1:
            for ending in FORMATS:
                _write_format(ending, figures)
            return
        # Forked workers inherit the figures, which would take long to pickle. Each loads only its own format.
        with ProcessPoolExecutor(processes, get_context("fork"), _inherited.update, (figures,)) as pool:
            list(pool.map(_write_format, FORMATS))


def _write_format(ending: str, figures: Mapping[Path, Figure] = _inherited) -> None:
    for stem, figure in figures.items():
        write(Path(f"{stem}{ending}"), encoded(figure, ending))
