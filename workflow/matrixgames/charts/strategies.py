"""Which strategies are played: bars for one equilibrium, curves or maps for a few, and else a table."""

import math
from collections.abc import Sequence
from functools import partial

from matplotlib.figure import Figure

from matrixgames.charts import mixes
from matrixgames.charts.mixes import ByCase, Equilibrium, Played
from matrixgames.charts.panels import cell_means, name_axis, scale_axis
from matrixgames.charts.strategy_table import strategy_table
from matrixgames.charts.style import WIDTH, add_note, new_figure
from matrixgames.charts.sweep import SEED, Sweep, cut, drawable
from matrixgames.documents.display import Row

SHORT = 28  # characters in a label beside half of a page
MOST_MAPS = 4  # for each player
MARKERS = "os^vD+"  # hollow, so that curves which coincide both show


def strategy_figure(sweep: Sweep, found: ByCase, players: Sequence[str]) -> Figure:
    equilibria = [one for own in found.values() for one in own]
    played = [Played.of(name, [one[player] for one in equilibria]) for player, name in enumerate(players)]
    if len(equilibria) == len(found) and SEED not in sweep.axes:
        fewest, most = sorted(len(own.labels) for own in played)
        if not sweep.axes:
            return _bars(equilibria[0], played)
        if len(sweep.axes) == 1 and sweep.is_on_a_scale(*sweep.axes) and fewest and most <= len(MARKERS):
            return _curves(sweep, found, played)
        if len(sweep.axes) == 2 and fewest and most <= MOST_MAPS:
            return _maps(sweep, found, played)
    return strategy_table(sweep, found, played)


def _bars(equilibrium: Equilibrium, played: Sequence[Played]) -> Figure:
    """The players side by side, or one above the other if their words need the width."""
    counts = [max(1, len(own.labels)) for own in played]
    if all(len(text) <= SHORT for own in played for text in (own.heading, *own.labels)):
        counts = [max(counts)] * 2
        figure = new_figure(1.0 + 0.19 * counts[0])
        panels = figure.subplots(1, 2)
    else:
        figure = new_figure(1.2 + 0.15 * sum(counts))
        panels = figure.subplots(2, height_ratios=counts, sharex=True)
    for axes, own, mix, count in zip(panels, played, equilibrium, counts):
        bars = axes.barh(range(len(own.labels)), [mix[label] for label in own.labels])
        axes.bar_label(bars, fmt="%.3g", padding=2, size=8)
        axes.set_yticks(range(len(own.labels)), [cut(label, 2 * SHORT) for label in own.labels], size=8)
        axes.set(xlim=(0, 1.15), xticks=(0, 0.5, 1), ylim=(count - 0.5, -0.5), xlabel="probability")
        axes.set_title(own.heading, loc="left")
        axes.xaxis.label.set_visible(axes.get_subplotspec().is_last_row())
    return figure


def _probability(found: ByCase, player: int, label: str, unplayed: float, row: Row) -> float:
    return found[row["case"]][0][player].get(label, unplayed) if row["case"] in found else math.nan


def _curves(sweep: Sweep, found: ByCase, played: Sequence[Played]) -> Figure:
    (name,) = sweep.axes
    figure, rows = new_figure(3.8), sweep.ordered([name])
    xs, size = [drawable(row[name]) for row in rows], 4.5 if len(rows) <= 60 else 1.5
    for player, axes in enumerate(figure.subplots(2, sharex=True)):
        labels, curves = played[player].labels, []
        for label, marker in zip(labels, MARKERS):
            ys = [_probability(found, player, label, 0, row) for row in rows]
            curves += axes.plot(xs, ys, marker=marker, markersize=size, markerfacecolor="none", linewidth=1)
        axes.legend(curves, [cut(label) for label in labels], loc="center left", bbox_to_anchor=(1, 0.5))
        axes.set(ylabel="probability", ylim=(-0.06, 1.06), yticks=(0, 0.5, 1))
        axes.set_title(played[player].player, loc="left")
        axes.grid(color="0.92")
    scale_axis(axes, sweep, name)
    missing = len(rows) - len(found)
    add_note(figure, [f"No equilibrium was found in {missing:,} of the {len(rows):,} cases." * (missing > 0)])
    return figure


def _maps(sweep: Sweep, found: ByCase, played: Sequence[Played]) -> Figure:
    figure, names, across = new_figure(4.0), sweep.settings, max(len(own.labels) for own in played)
    width, height = (WIDTH - 1) / across - 0.4, 1.1
    for player, own in enumerate(played):
        for place, label in enumerate(own.labels, 1):
            axes = figure.add_subplot(2, across, player * across + place)
            table = cell_means(
                sweep, sweep.rows, names, partial(_probability, found, player, label, mixes.NOT_PLAYED)
            )
            image = mixes.shade(axes, table, width, height)
            name_axis(axes.xaxis, sweep, names[0], width)
            name_axis(axes.yaxis, sweep, names[1], height)
            axes.set_title(f"{own.player}:\n{cut(label, 20)}")
    figure.colorbar(image, ax=figure.axes, label="probability", aspect=30)
    add_note(figure, [mixes.key_to_shades(len(found) < len(sweep.rows))])
    return figure
