"""The parts that the sweep's figures share: panels, their axes, and heat maps."""

import math
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import NullFormatter
from matplotlib.transforms import Affine2D

from matrixgames.charts.style import LINE, WIDTH, new_figure, set_line
from matrixgames.charts.sweep import Sweep, are_numbers, drawable, tick_text
from matrixgames.core.limits import evenly
from matrixgames.documents.display import Row

MOST_PANELS, PANELS_ACROSS = 12, 3
PANEL_HEIGHT = 2.1  # inches, where there are several
ON_LINES = "A line joins only equilibria of one branch."
MISSING = "0.75"  # the grey of a cell with no answer
DIGIT = 0.062  # inches that a character of small text needs


@dataclass(frozen=True)
class Panels:
    """A figure with a panel for each combination of the settings that have no axis."""

    figure: Figure
    each: list[tuple[Axes, list[Row]]]  # each panel, with its cases
    width: float  # of one panel's plot, roughly, in inches
    height: float
    left_out: str

    @classmethod
    def of(cls, sweep: Sweep, on_axes: Sequence[str], height: float) -> "Panels":
        """Lay out the panels for a figure that has these parameters on its axes."""
        others = [name for name in sweep.settings if name not in on_axes]
        groups = sweep.split(others)
        shown = evenly(groups, MOST_PANELS)
        figure, panels = panel_grid(len(shown), height)
        for axes, rows in zip(panels, shown):
            set_line(axes.title, sweep.title(rows[0], others))
        combinations = f"{len(groups):,} combinations of {', '.join(others)}"
        left_out = f"Shows {len(shown)} of the {combinations}." if len(shown) < len(groups) else ""
        size = panel_width(len(shown)), (height if len(shown) == 1 else PANEL_HEIGHT) - 0.6
        return cls(figure, list(zip(panels, shown)), *size, left_out)


def panel_grid(count: int, height_alone: float) -> tuple[Figure, list[Axes]]:
    """Make a figure with so many panels. A single one is `height_alone` inches high."""
    down = math.ceil(count / _across(count))
    figure = new_figure(0.4 + (height_alone if count == 1 else down * PANEL_HEIGHT))
    return figure, [figure.add_subplot(down, _across(count), place + 1) for place in range(count)]


def panel_width(count: int) -> float:
    """Estimate the width in inches of one plot of a `panel_grid`."""
    return (WIDTH - 1) / _across(count) - 0.5


def _across(count: int) -> int:
    return 2 if count == 4 else min(count, PANELS_ACROSS)


def labelled_artists(figure: Figure) -> dict[str, Artist]:
    """Pick an artist for each label in any panel, for a legend that they share."""
    return {label: artist for axes in figure.axes for artist, label in zip(*axes.get_legend_handles_labels())}


def add_key(figure: Figure, artists: Collection[Artist]) -> None:
    """Put a legend of these labelled artists above the panels."""
    if artists:
        figure.legend(handles=artists, loc="outside upper right", ncols=len(artists), fontsize=8)


def by_branch(xs: Sequence[float], ys: Sequence[float], branches: Sequence[Hashable]) -> np.ndarray:
    """Return a curve's x and y, with a gap wherever neighbouring points lie on different branches."""
    gaps = [k for k in range(1, len(branches)) if branches[k] != branches[k - 1]]
    return np.insert(np.array([xs, ys], float), gaps, np.nan, axis=1)


def cell_means(
    sweep: Sweep, rows: Sequence[Row], names: Sequence[str], number: Callable[[Row], float]
) -> np.ndarray:
    """Tabulate the cases' numbers, across by the first name and up by the second. Seeds are averaged."""
    across, up = names
    x, y = sweep.positions(across), sweep.positions(up)
    totals, counts = np.zeros((2, len(y), len(x)))
    for row in rows:
        if not math.isnan(value := number(row)):
            totals[y[row[up]], x[row[across]]] += value
            counts[y[row[up]], x[row[across]]] += 1
    return totals / np.where(counts, counts, np.nan)


def colour_scale(numbers: np.ndarray) -> dict[str, Any]:
    """Choose the colours of a heat map: red and blue about zero if both signs occur, and else one scale."""
    known = numbers[np.isfinite(numbers)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 1)
    if low < 0 < high:
        return {"cmap": "RdBu", "norm": Normalize(-max(-low, high), max(-low, high))}
    return {"cmap": "viridis", "norm": Normalize(low, high)}


def heat_map(axes: Axes, table: np.ndarray, **colours: Any) -> AxesImage:
    """Shade the table's cells, with its first row at the bottom."""
    axes.set_facecolor(MISSING)
    return axes.imshow(table, origin="lower", aspect="auto", interpolation="none", **colours)


def name_axis(axis: Axis, sweep: Sweep, name: str, inches: float) -> None:
    """Label an axis on which the parameter's values stand at 0, 1, 2, ..., with as many of them as fit."""
    labels = [tick_text(value) for value in sweep.axes[name]]
    room = 1.5 * LINE
    slant: dict[str, Any] = {}
    if axis is axis.axes.xaxis:
        level = 1.3 * DIGIT * (max(map(len, labels)) + 1)
        if len(labels) * level <= inches or are_numbers(sweep.axes[name]):
            room = level
        else:  # a name that is left out could not be told from its neighbours
            slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor", "size": 8}
    step = math.ceil(len(labels) * room / inches)
    axis.set_ticks(range(0, len(labels), step), labels[::step], **slant)
    set_line(axis.label, sweep.typeset(name))


def scale_axis(axes: Axes, sweep: Sweep, name: str) -> None:
    """Label a horizontal axis on which the parameter's values stand at their size."""
    set_line(axes.xaxis.label, sweep.typeset(name))
    low, *_, high = values = sorted(map(drawable, sweep.axes[name]))
    crowd_at_the_left = low > 0 and values[(len(values) - 1) // 2] - low < (high - low) / 10
    if crowd_at_the_left and len(values) > 2:  # as 1, 10, 100 and 1000 do
        axes.set_xscale("log")
        axes.xaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
    elif all(value.is_integer() for value in values):
        axes.locator_params(axis="x", integer=True)


def write_numbers(
    image: AxesImage, table: np.ndarray, text_at: Callable[[int, int], str], width: float, height: float
) -> None:
    """Write `text_at(row, column)` in each cell that has a number, if they all fit in so many inches."""
    down, across = table.shape
    if down * LINE > height or across * 2 * DIGIT > width:
        return
    rows, columns = np.nonzero(np.isfinite(table))
    texts = [text.replace("-", "\N{MINUS SIGN}") for text in map(text_at, rows.tolist(), columns.tolist())]
    if texts and across * DIGIT * max(map(len, texts)) <= width:
        brightness = image.to_rgba(table[rows, columns])[:, :3] @ (0.3, 0.6, 0.1)
        colours = ["white" if light < 0.5 else "black" for light in brightness]
        _write(image.axes, list(zip(columns, rows)), texts, colours)


def _write(
    axes: Axes, centres: Sequence[tuple[float, float]], texts: Sequence[str], colours: list[str]
) -> None:
    """Write the texts as one collection of outlines, which is drawn many times as fast as a Text for each."""
    points = Affine2D().scale(1 / 72) + axes.figure.dpi_scale_trans
    outlines = PathCollection(
        [_outline(text) for text in texts],
        offsets=centres,
        offset_transform=axes.transData,
        transform=points,
        facecolors=colours,
        linewidths=0,
    )
    axes.add_collection(outlines, autolim=False)


@cache
def _outline(text: str) -> Path:
    path = TextPath((0, 0), text, size=6.5)
    return path.transformed(Affine2D().translate(-path.vertices[:, 0].max() / 2, -2.4))
