"""Which strategies are played: bars for one equilibrium, curves or maps for a few, and else a table."""

import math
from collections.abc import Sequence
from functools import partial

from matplotlib.figure import Figure

from matrixgames.charts.mixes import NOT_REACHED, Action, Played, SweptEquilibria
from matrixgames.charts.panels import ON_LINES, by_branch, cell_means, name_axis, scale_axis
from matrixgames.charts.shading import add_key_to_shades, shade
from matrixgames.charts.strategy_table import strategy_table
from matrixgames.charts.style import WIDTH, add_note, new_figure
from matrixgames.charts.sweep import SEED, Sweep, cut, drawable
from matrixgames.documents.display import Row

SHORT = 28  # characters in a label beside half of a page
MOST_MAPS = 4  # for each player
MARKERS = "os^vD+"  # hollow, so that curves which coincide both show


def strategy_figure(sweep: Sweep, found: SweptEquilibria, players: Sequence[str]) -> Figure:
    every = [one for own in found.by_case.values() for one in own]
    played = [Played.of(name, [one[player] for one in every]) for player, name in enumerate(players)]
    fewest, most = sorted(len(own.actions) for own in played)
    has_one_each = len(every) == len(found.by_case) and SEED not in sweep.axes
    if has_one_each and not sweep.axes:
        return _bars(sweep.rows[0], found, played)
    if has_one_each and fewest:
        all_are_reached = not any(mix.unreached for one in every for mix in one)
        is_along_a_number = len(sweep.axes) == 1 and sweep.is_on_a_scale(*sweep.axes)
        if is_along_a_number and all_are_reached and most <= len(MARKERS):
            return _curves(sweep, found, played)
        if len(sweep.axes) == 2 and most <= MOST_MAPS:
            return _maps(sweep, found, played)
    return strategy_table(sweep, found, played)


def _bars(case: Row, found: SweptEquilibria, played: Sequence[Played]) -> Figure:
    """Put the players side by side, or one above the other if their words need the width."""
    counts = [max(1, len(own.actions)) for own in played]
    labels = [[action.label for action in own.actions] for own in played]
    if all(len(text) <= SHORT for text in (*labels[0], *labels[1], *(own.heading for own in played))):
        counts = [max(counts)] * 2
        figure = new_figure(1.0 + 0.19 * counts[0])
        panels = figure.subplots(1, 2)
    else:
        figure = new_figure(1.2 + 0.15 * sum(counts))
        panels = figure.subplots(2, height_ratios=counts, sharex=True)
    shares = [
        [_cell(found, player, action, case) for action in own.actions] for player, own in enumerate(played)
    ]
    greatest = max((p for own in shares for p in own if p != NOT_REACHED), default=1)
    end = next((end for end in (0.01, 0.02, 0.05, 0.1, 0.2) if greatest <= end), 1)
    for player, (axes, own, cells, count) in enumerate(zip(panels, played, shares, counts)):
        bars = axes.barh(range(len(cells)), [0 if p == NOT_REACHED else p for p in cells])
        axes.bar_label(
            bars, ["not reached" if p == NOT_REACHED else f"{p:.3g}" for p in cells], padding=2, size=8
        )
        axes.set_yticks(range(len(cells)), [cut(label, 2 * SHORT) for label in labels[player]], size=8)
        axes.set(xlim=(0, 1.2 * end), xticks=(0, end / 2, end), ylim=(count - 0.5, -0.5))
        axes.set_xlabel("probability")
        axes.set_title(own.heading, loc="left")
        axes.xaxis.label.set_visible(axes.get_subplotspec().is_last_row())
    add_note(figure, [found.note])
    return figure


def _cell(found: SweptEquilibria, player: int, action: Action, case: Row) -> float:
    own = found.by_case.get(case["case"])
    return own[0][player].cell(action) if own else math.nan


def _curves(sweep: Sweep, found: SweptEquilibria, played: Sequence[Played]) -> Figure:
    (name,) = sweep.axes
    figure, rows = new_figure(3.8), sweep.ordered([name])
    xs, size = [drawable(row[name]) for row in rows], 4.5 if len(rows) <= 60 else 1.5
    branches = [found.branch(row["case"]) for row in rows]
    for player, axes in enumerate(figure.subplots(2, sharex=True)):
        actions, curves = played[player].actions, []
        for action, marker in zip(actions, MARKERS):
            ys = [max(_cell(found, player, action, row), 0) for row in rows]
            points = by_branch(xs, ys, branches)
            curves += axes.plot(*points, marker=marker, markersize=size, markerfacecolor="none", linewidth=1)
        axes.legend(curves, [cut(one.label) for one in actions], loc="center left", bbox_to_anchor=(1, 0.5))
        axes.set(ylabel="probability", ylim=(-0.06, 1.06), yticks=(0, 0.5, 1))
        axes.set_title(played[player].player, loc="left")
        axes.grid(color="0.92")
    scale_axis(axes, sweep, name)
    notes = [found.note, ON_LINES]
    if missing := len(rows) - len(found.by_case):
        notes.append(f"No equilibrium was found in {missing:,} of the {len(rows):,} cases.")
    add_note(figure, notes)
    return figure


def _maps(sweep: Sweep, found: SweptEquilibria, played: Sequence[Played]) -> Figure:
    figure, names, across = new_figure(4.0), sweep.settings, max(len(own.actions) for own in played)
    width, height, tables = (WIDTH - 1) / across - 0.4, 1.1, []
    for player, own in enumerate(played):
        for place, action in enumerate(own.actions, 1):
            axes = figure.add_subplot(2, across, player * across + place)
            tables.append(cell_means(sweep, sweep.rows, names, partial(_cell, found, player, action)))
            image = shade(axes, tables[-1], width, height)
            name_axis(axes.xaxis, sweep, names[0], width)
            name_axis(axes.yaxis, sweep, names[1], height)
            axes.set_title(f"{own.player}:\n{cut(action.label, 20)}")
    figure.colorbar(image, ax=figure.axes, label="probability", aspect=30)
    add_key_to_shades(figure, tables)
    add_note(figure, [found.note])
    return figure
