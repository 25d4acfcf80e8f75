"""A table on request as a figure: a line for each column, or a map of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from matrixgames.charts import panels
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure, set_line
from matrixgames.charts.sweep import Sweep, cut, drawable
from matrixgames.charts.values import MOST_MARKED
from matrixgames.core.limits import evenly

MOST_LINES = 24
ROWS, COLUMNS, VALUES = "rows", "columns", "values"


@dataclass(frozen=True)
class Drawn:
    """What a figure needs of a table."""

    sides: Sweep  # its axes are the labels of ROWS and COLUMNS; it has headings for those and for VALUES
    numbers: np.ndarray  # NaN where a cell has none
    texts: Sequence[Sequence[str]]


def lines(table: Drawn) -> Figure:
    """Draw each column against the rows, whose labels stand on a scale if they are numbers."""
    figure, sides = new_figure(3.2), table.sides
    axes, rows, columns = figure.add_subplot(), sides.axes[ROWS], sides.axes[COLUMNS]
    is_on_a_scale = len(rows) > 1 and sides.is_on_a_scale(ROWS)
    xs = list(map(drawable, rows)) if is_on_a_scale else range(len(rows))
    shown, size = evenly(range(len(columns)), MOST_LINES), 5 if len(rows) <= MOST_MARKED else 0
    # Seven markers and six colours, so that no two lines look alike. Hollow ones show where lines coincide.
    curves = [
        axes.plot(xs, table.numbers[:, column], c=colour, marker=marker, ms=size, mfc="none")[0]
        for column, colour, marker in zip(shown, cycle(COLOURS), cycle("os^vDPX"))
    ]
    if is_on_a_scale:
        panels.scale_axis(axes, sides, ROWS)
    else:
        panels.name_axis(axes.xaxis, sides, ROWS, WIDTH - 2)
    set_line(axes.yaxis.label, sides.typeset(VALUES))
    axes.grid(color="0.92")
    if len(curves) > 1 or sides.heading(COLUMNS):
        labels, across = [cut(str(columns[column])) for column in shown], 1 + (len(shown) > 14)
        title = sides.heading(COLUMNS)
        legend = figure.legend(curves, labels, title=title, loc="outside right upper", ncols=across)
        set_line(legend.get_title(), sides.typeset(COLUMNS))
    if len(shown) < len(columns):
        add_note(figure, [f"Shows {len(shown)} of the {len(columns):,} columns, evenly spaced."])
    return figure


def heat_map(table: Drawn) -> Figure:
    """Shade each cell by its number. The first row is at the top, as in the table."""
    down, across = table.numbers.shape
    height, width = min(max(0.34 * down, 1.4), 6.5), min(max(0.7 * across, 2), WIDTH - 2)
    figure = new_figure(height + 0.8, width + 2)
    axes = figure.add_subplot()
    image = panels.heat_map(axes, table.numbers, **panels.colour_scale(table.numbers))
    axes.invert_yaxis()
    panels.name_axis(axes.xaxis, table.sides, COLUMNS, width)
    panels.name_axis(axes.yaxis, table.sides, ROWS, height)
    panels.write_numbers(image, table.numbers, lambda row, column: table.texts[row][column], width, height)
    set_line(figure.colorbar(image, aspect=10 * height).ax.yaxis.label, table.sides.typeset(VALUES))
    if np.isnan(table.numbers).any():
        panels.add_key(figure, [Patch(facecolor=panels.MISSING, label="no number")])
    return figure
