"""Strategies as a shaded table: a row for each one, and a column for each equilibrium of each case."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.transforms import offset_copy

from matrixgames.charts.column_key import draw_key, key_lines
from matrixgames.charts.mixes import Action, Played, SweptEquilibria
from matrixgames.charts.panels import DIGIT
from matrixgames.charts.shading import add_key_to_shades, shade
from matrixgames.charts.style import WIDTH, add_note, new_figure
from matrixgames.charts.sweep import SEED, Sweep, cut
from matrixgames.core.limits import evenly

MOST_COLUMNS = 500
LONGEST_LABEL = 44
ROW_HEIGHT = 0.16  # inches


def strategy_table(sweep: Sweep, found: SweptEquilibria, played: Sequence[Played]) -> Figure:
    names = sorted(sweep.axes, key=lambda name: (name == SEED, len(sweep.axes[name])))
    columns = [(row, one) for row in sweep.ordered(names) for one in found.by_case.get(row["case"], [None])]
    cases, equilibria = zip(*evenly(columns, MOST_COLUMNS))
    actions = [own.actions or [Action("", "")] for own in played]
    labels = [[cut(action.label, LONGEST_LABEL) for action in own] for own in actions]
    width = WIDTH - 1 - DIGIT * max(map(len, (*labels[0], *labels[1], *map(cut, names))))
    lines = key_lines(cases, names, width)
    heights = [*(ROW_HEIGHT * len(own) for own in labels), sum(line.height for line in lines)]

    figure = new_figure(1.1 + sum(heights))
    *tables, key = figure.subplots(3, height_ratios=heights)
    cells = [
        np.array([[one[player].cell(action) if one else math.nan for one in equilibria] for action in own])
        for player, own in enumerate(actions)
    ]
    for player, axes in enumerate(tables):
        image = _labelled_table(axes, labels[player], cells[player], width)
        axes.set_title(played[player].heading, loc="left")
    draw_key(key, lines, tables, width)
    slimness = 5 + sum(map(len, labels))
    figure.colorbar(image, ax=tables, label="probability", aspect=slimness, fraction=0.03, pad=0.02)
    add_key_to_shades(figure, cells)
    notes = [found.note]
    if len(columns) > len(sweep.rows):
        notes.append("Each equilibrium that is listed has a column.")
    if len(cases) < len(columns):
        notes.append(f"Shows {len(cases)} of {len(columns):,} columns, evenly spaced.")
    add_note(figure, notes)
    return figure


def _labelled_table(axes: Axes, labels: Sequence[str], cells: np.ndarray, width: float) -> AxesImage:
    image = shade(axes, cells, width, ROW_HEIGHT * len(labels))
    beside = offset_copy(axes.get_yaxis_transform(), axes.get_figure(root=True), x=-4, units="points")
    for row, label in enumerate(labels):  # as ticks they would take twice as long
        axes.text(0, row, label, transform=beside, ha="right", va="center_baseline", size=8)
    axes.set(xticks=[], yticks=[], xlim=(-0.5, cells.shape[1] - 0.5), ylim=(len(labels) - 0.5, -0.5))
    return image
