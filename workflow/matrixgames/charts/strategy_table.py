"""Strategies as a shaded table: a row for each one, and a column for each equilibrium of each case."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.transforms import offset_copy

from matrixgames.charts import mixes
from matrixgames.charts.column_key import draw_key, key_lines
from matrixgames.charts.panels import DIGIT
from matrixgames.charts.style import WIDTH, add_note, new_figure
from matrixgames.charts.sweep import SEED, Sweep, cut
from matrixgames.core.sampling import evenly

MOST_COLUMNS = 500
LONGEST_LABEL = 44
ROW_HEIGHT = 0.16  # inches


def strategy_table(sweep: Sweep, found: mixes.ByCase, played: Sequence[mixes.Played]) -> Figure:
    names = sorted(sweep.axes, key=lambda name: (name == SEED, len(sweep.axes[name])))
    columns = [(row, one) for row in sweep.ordered(names) for one in found.get(row["case"], [None])]
    cases, equilibria = zip(*evenly(columns, MOST_COLUMNS))
    labels = [own.labels or [""] for own in played]
    width = (
        WIDTH - 1 - DIGIT * max(len(cut(label, LONGEST_LABEL)) for label in (*labels[0], *labels[1], *names))
    )
    lines = key_lines(cases, names, width)
    heights = [*(ROW_HEIGHT * len(own) for own in labels), sum(line.height for line in lines)]

    figure = new_figure(0.9 + sum(heights))
    *tables, key = figure.subplots(3, height_ratios=heights)
    for player, axes in enumerate(tables):
        image = _shade(axes, labels[player], [one and one[player] for one in equilibria], width)
        axes.set_title(played[player].heading, loc="left")
    draw_key(key, lines, tables, width)
    slimness = 5 + sum(map(len, labels))
    figure.colorbar(image, ax=tables, label="probability", aspect=slimness, fraction=0.03, pad=0.02)
    several = "A column for each extreme equilibrium." * (len(columns) > len(sweep.rows))
    left_out = f"Shows {len(cases)} of {len(columns):,} columns, evenly spaced." * (len(cases) < len(columns))
    add_note(figure, [several, mixes.key_to_shades(len(found) < len(sweep.rows)), left_out])
    return figure


def _shade(axes: Axes, labels: Sequence[str], columns: Sequence[mixes.Mix | None], width: float) -> AxesImage:
    table = [
        [math.nan if mix is None else mix.get(label, mixes.NOT_PLAYED) for mix in columns] for label in labels
    ]
    image = mixes.shade(axes, np.array(table), width, ROW_HEIGHT * len(labels))
    beside = offset_copy(axes.get_yaxis_transform(), axes.get_figure(root=True), x=-4, units="points")
    for row, label in enumerate(labels):  # as ticks they would take twice as long
        axes.text(
            0, row, cut(label, LONGEST_LABEL), transform=beside, ha="right", va="center_baseline", size=8
        )
    axes.set(xticks=[], yticks=[], xlim=(-0.5, len(columns) - 0.5), ylim=(len(labels) - 0.5, -0.5))
    return image
