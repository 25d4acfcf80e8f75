"""The look of every figure, and the files that it is saved as."""

import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from matrixgames.formats import files

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
WIDTH = 6.5  # inches: the text of a page
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # labels come from users
    "pdf.fonttype": 42,  # publishers refuse type 3
    "svg.hashsalt": "matrixgames",  # with the dates left out, the same figure gives the same bytes
}
UNDATED: dict[str, dict] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}
_inherited: dict[Path, Figure] = {}


def new_figure(height: float, width: float = WIDTH) -> Figure:
    matplotlib.rcParams.update(_STYLE)
    return Figure(figsize=(width, height), layout="constrained")


def save(figure: Figure, stem: Path) -> None:
    save_all({stem: figure}, 1)


def save_all(figures: Mapping[Path, Figure], processes: int) -> None:
    """Each figure in each format, beside its stem."""
    by_file = {Path(f"{stem}{suffix}"): figure for stem, figure in figures.items() for suffix in UNDATED}
    with warnings.catch_warnings(action="ignore"):  # a glyph missing from the font is no reason for alarm
        for figure in figures.values():
            _settle_layout(figure)
        if processes == 1:
            for path, figure in by_file.items():
                _write(path, figure)
            return
        # Forked workers inherit the figures, which would take long to pickle.
        with ProcessPoolExecutor(processes, get_context("fork"), _inherited.update, (by_file,)) as pool:
            list(pool.map(_write, reversed(by_file)))


def _write(path: Path, figure: Figure | None = None) -> None:
    with files.replacing(path) as partial:
        (figure or _inherited[path]).savefig(
            partial, format=path.suffix[1:], metadata=UNDATED[path.suffix], dpi=200
        )


def _settle_layout(figure: Figure) -> None:
    """While a figure has a layout engine, even the one called "none", each file costs two drawings."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if not axis.get_label_text():
            axis.set_label_coords(0.5, 0.5)  # or each drawing measures every tick, to place no label
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def closing_bounds(axes: Any, records: Sequence[Mapping[str, Any]], value: float | None) -> None:
    """A trace's bounds on the value, against the iterations."""
    iterations, lower, upper = (
        [record[name] for record in records] for name in ("iteration", "lower", "upper")
    )
    marker = "." if len(records) <= 12 else None
    axes.fill_between(iterations, lower, upper, color=COLOURS[0], alpha=0.1, linewidth=0)
    axes.plot(iterations, upper, color=COLOURS[1], marker=marker, label="upper bound")
    axes.plot(iterations, lower, color=COLOURS[0], marker=marker, label="lower bound")
    if value is not None:
        axes.axhline(value, color="black", linestyle="--", linewidth=0.9, label="exact value")
    iteration_axis(axes, iterations[-1])


def iteration_axis(axes: Any, last: int) -> None:
    axes.set_xlabel("iteration")
    if last > 30:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value < 1e6 else f"{value:.0e}")
        axes.minorticks_off()
