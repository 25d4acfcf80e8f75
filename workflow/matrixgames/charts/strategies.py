"""Which strategies are played: bars for one equilibrium, curves or maps for a few, and else a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy

from matrixgames.charts.mixes import NOT_PLAYED, NOT_REACHED, Action, Played, SweptEquilibria
from matrixgames.charts.panels import (
    DIGIT,
    MISSING,
    ON_LINES,
    add_key,
    by_branch,
    cell_means,
    heat_map,
    name_axis,
    scale_axis,
    write_numbers,
)
from matrixgames.charts.style import LINE, WIDTH, add_note, new_figure, set_line
from matrixgames.charts.sweep import Sweep, are_numbers, cut, drawable, tick_text
from matrixgames.core.limits import evenly
from matrixgames.documents.display import Row
from matrixgames.documents.lines import symbol

SHORT = 28  # characters in a label beside half of a page
MOST_MAPS = 4  # for each player
MARKERS = "os^vD+"  # hollow, so that curves which coincide both show


def strategy_figure(sweep: Sweep, equilibria: SweptEquilibria, players: Sequence[str]) -> Figure:
    """Draw the equilibria in the form that suits the sweep. With one name, only the first player is drawn."""
    every = [pair for listed in equilibria.by_case.values() for pair in listed]
    played = [Played.of(name, [pair[player] for pair in every]) for player, name in enumerate(players)]
    fewest, most = (extreme(len(side.actions) for side in played) for extreme in (min, max))
    has_one_each = len(every) == len(equilibria.by_case)
    if has_one_each and not sweep.axes:
        return _bars(sweep.rows[0], equilibria, played)
    if has_one_each and fewest:
        all_are_reached = not any(mix.unreached for pair in every for mix in pair)
        is_along_a_number = len(sweep.axes) == 1 and sweep.is_on_a_scale(*sweep.axes)
        if is_along_a_number and all_are_reached and most <= len(MARKERS):
            return _curves(sweep, equilibria, played)
        if len(sweep.axes) == 2 and most <= MOST_MAPS:
            return _maps(sweep, equilibria, played)
    return _shaded_table(sweep, equilibria, played)


def _bars(case: Row, equilibria: SweptEquilibria, played: Sequence[Played]) -> Figure:
    """Put the players side by side, or one above the other if their words need the width."""
    counts = [max(1, len(side.actions)) for side in played]
    labels = [[action.label for action in side.actions] for side in played]
    if all(len(text) <= SHORT for text in chain(*labels, (side.heading for side in played))):
        counts = [max(counts)] * len(played)
        figure = new_figure(1.0 + 0.19 * counts[0])
        panels = figure.subplots(1, len(played), squeeze=False)[0]
    else:
        figure = new_figure(1.2 + 0.15 * sum(counts))
        panels = figure.subplots(len(played), height_ratios=counts, sharex=True, squeeze=False)[:, 0]
    shares = [
        [_cell(equilibria, player, action, case) for action in side.actions]
        for player, side in enumerate(played)
    ]
    greatest = max((p for side in shares for p in side if p != NOT_REACHED), default=1)
    end = next((end for end in (0.01, 0.02, 0.05, 0.1, 0.2) if greatest <= end), 1)
    for player, (axes, side, cells, count) in enumerate(zip(panels, played, shares, counts)):
        bars = axes.barh(range(len(cells)), [0 if p == NOT_REACHED else p for p in cells])
        axes.bar_label(
            bars, ["not reached" if p == NOT_REACHED else f"{p:.3g}" for p in cells], padding=2, size=8
        )
        axes.set_yticks(range(len(cells)), [cut(label, 2 * SHORT) for label in labels[player]], size=8)
        axes.set(xlim=(0, 1.2 * end), xticks=(0, end / 2, end), ylim=(count - 0.5, -0.5))
        axes.set_xlabel("probability")
        axes.set_title(side.heading, loc="left")
        axes.xaxis.label.set_visible(axes.get_subplotspec().is_last_row())
    add_note(figure, [equilibria.note])
    return figure


def _cell(equilibria: SweptEquilibria, player: int, action: Action, case: Row) -> float:
    listed = equilibria.by_case.get(case["case"])
    return listed[0][player].cell(action) if listed else math.nan


def _curves(sweep: Sweep, equilibria: SweptEquilibria, played: Sequence[Played]) -> Figure:
    (name,) = sweep.axes
    figure, rows = new_figure(0.6 + 1.6 * len(played)), sweep.ordered([name])
    xs, size = [drawable(row[name]) for row in rows], 4.5 if len(rows) <= 60 else 1.5
    branches = [equilibria.branch(row["case"]) for row in rows]
    for player, axes in enumerate(figure.subplots(len(played), sharex=True, squeeze=False)[:, 0]):
        actions, curves = played[player].actions, []
        for action, marker in zip(actions, MARKERS):
            ys = [max(_cell(equilibria, player, action, row), 0) for row in rows]
            points = by_branch(xs, ys, branches)
            curves += axes.plot(*points, marker=marker, markersize=size, markerfacecolor="none", linewidth=1)
        axes.legend(
            curves, [cut(action.label) for action in actions], loc="center left", bbox_to_anchor=(1, 0.5)
        )
        axes.set(ylabel="probability", ylim=(-0.06, 1.06), yticks=(0, 0.5, 1))
        axes.set_title(played[player].player, loc="left")
        axes.grid(color="0.92")
    scale_axis(axes, sweep, name)
    notes = [equilibria.note, ON_LINES]
    if missing := len(rows) - len(equilibria.by_case):
        notes.append(f"No equilibrium was found in {missing:,} of the {len(rows):,} cases.")
    add_note(figure, notes)
    return figure


def _maps(sweep: Sweep, equilibria: SweptEquilibria, played: Sequence[Played]) -> Figure:
    figure, names, across = (
        new_figure(2.0 * len(played)),
        sweep.settings,
        max(len(side.actions) for side in played),
    )
    width, height, tables = (WIDTH - 1) / across - 0.4, 1.1, []
    for player, side in enumerate(played):
        for place, action in enumerate(side.actions, 1):
            axes = figure.add_subplot(len(played), across, player * across + place)
            tables.append(cell_means(sweep, sweep.rows, names, partial(_cell, equilibria, player, action)))
            image = _shade(axes, tables[-1], width, height)
            name_axis(axes.xaxis, sweep, names[0], width)
            name_axis(axes.yaxis, sweep, names[1], height)
            axes.set_title(f"{side.player}:\n{cut(action.label, 20)}")
    figure.colorbar(image, ax=figure.axes, label="probability", aspect=30)
    _add_key_to_shades(figure, tables)
    add_note(figure, [equilibria.note])
    return figure


# Strategies as a shaded table: a row for each one, and a column for each equilibrium of each case.

MOST_COLUMNS = 500
LONGEST_LABEL = 44
ROW_HEIGHT = 0.16  # inches


def _shaded_table(sweep: Sweep, equilibria: SweptEquilibria, played: Sequence[Played]) -> Figure:
    names = sorted(sweep.axes, key=lambda name: len(sweep.axes[name]))
    columns = [
        (row, pair) for row in sweep.ordered(names) for pair in equilibria.by_case.get(row["case"], [None])
    ]
    cases, shown = zip(*evenly(columns, MOST_COLUMNS))
    actions = [side.actions or [Action("", "")] for side in played]
    labels = [[cut(action.label, LONGEST_LABEL) for action in side] for side in actions]
    width = WIDTH - 1 - DIGIT * max(map(len, chain(*labels, (cut(sweep.heading(name)) for name in names))))
    lines = _key_lines(sweep, cases, names, width)
    heights = [*(ROW_HEIGHT * len(side) for side in labels), sum(line.height for line in lines)]

    figure = new_figure(1.1 + sum(heights))
    *tables, key = figure.subplots(len(heights), height_ratios=heights)
    cells = [
        np.array([[pair[player].cell(action) if pair else math.nan for pair in shown] for action in side])
        for player, side in enumerate(actions)
    ]
    for player, axes in enumerate(tables):
        image = _labelled_table(axes, labels[player], cells[player], width)
        axes.set_title(played[player].heading, loc="left")
    _draw_key(key, lines, tables, width)
    slimness = 5 + sum(map(len, labels))
    figure.colorbar(image, ax=tables, label="probability", aspect=slimness, fraction=0.03, pad=0.02)
    _add_key_to_shades(figure, cells)
    notes = [equilibria.note]
    if len(columns) > len(sweep.rows):
        notes.append("Each equilibrium that is listed has a column.")
    if len(cases) < len(columns):
        notes.append(f"Shows {len(cases)} of {len(columns):,} columns, evenly spaced.")
    add_note(figure, notes)
    return figure


def _labelled_table(axes: Axes, labels: Sequence[str], cells: np.ndarray, width: float) -> AxesImage:
    image = _shade(axes, cells, width, ROW_HEIGHT * len(labels))
    beside = offset_copy(axes.get_yaxis_transform(), axes.get_figure(root=True), x=-4, units="points")
    for row, label in enumerate(labels):  # as ticks they would take twice as long
        axes.text(0, row, label, transform=beside, ha="right", va="center_baseline", size=8)
    axes.set(xticks=[], yticks=[], xlim=(-0.5, cells.shape[1] - 0.5), ylim=(len(labels) - 0.5, -0.5))
    return image


# The key under a table whose columns are cases: a line for each parameter, with its values.

MOST_BORDERS = 60
_TEXT: dict[str, Any] = {"ha": "center", "va": "center", "size": 7.5}


@dataclass(frozen=True)
class Group:
    """Neighbouring columns in which a parameter, and each slower one, keeps its value."""

    text: str
    start: float
    end: float


@dataclass(frozen=True)
class KeyLine:
    name: str
    groups: list[Group]
    upright: bool = False  # a number that is left out can be told from its neighbours, but a name cannot

    @property
    def height(self) -> float:
        """The inches that the line takes."""
        longest = max(len(group.text) for group in self.groups)
        return 1.7 * LINE + (DIGIT * longest if self.upright else 0)


def _key_lines(sweep: Sweep, cases: Sequence[Row], names: Sequence[str], width: float) -> list[KeyLine]:
    """Make the key's lines, slowest parameter first. With no parameter, the key numbers the equilibria."""
    if not names:
        return [KeyLine("equilibrium", [Group(str(k + 1), k - 0.5, k + 0.5) for k in range(len(cases))])]
    lines = []
    for depth, name in enumerate(names, 1):
        groups, start = [], -0.5
        for values, run in groupby([case[slower] for slower in names[:depth]] for case in cases):
            groups.append(Group(tick_text(values[-1]), start, start + len(list(run))))
            start = groups[-1].end
        is_crowded = len(_fitting(groups, width)) < len(groups)
        are_names = not are_numbers([case[name] for case in cases])
        lines.append(
            KeyLine(
                cut(sweep.heading(name)), groups, is_crowded and are_names and len(groups) * LINE <= width
            )
        )
    return lines


def _draw_key(key: Axes, lines: Sequence[KeyLine], tables: Sequence[Axes], width: float) -> None:
    """Draw the lines upwards from the slowest parameter, with borders that run on through the tables."""
    bottom, top, middles = 0.0, sum(line.height for line in lines), []
    for line in lines:
        middles.append(bottom + line.height / 2)
        _write_values(key, line, middles[-1], width)
        if len(line.groups) <= MOST_BORDERS and len(line.groups) < line.groups[-1].end:
            borders, thickness = [group.end for group in line.groups[:-1]], 0.4 if bottom else 0.9
            for axes, ends in ((key, (bottom, top)), *((table, table.get_ylim()) for table in tables)):
                axes.vlines(borders, *ends, colors="0.3", linewidths=thickness)
        bottom += line.height
    beside = offset_copy(key.get_yaxis_transform(), key.get_figure(root=True), x=-6, units="points")
    for line, middle in zip(lines, middles):
        set_line(
            key.text(0, middle, "", transform=beside, ha="right", va="center", size=8), symbol(line.name)
        )
    key.set(xticks=[], yticks=[], xlim=tables[0].get_xlim(), ylim=(0, top))
    key.spines[:].set_visible(False)


def _write_values(key: Axes, line: KeyLine, y: float, width: float) -> None:
    shown = line.groups if line.upright else _fitting(line.groups, width)
    values = list(dict.fromkeys(group.text for group in line.groups))
    cover = {"facecolor": "white", "linewidth": 0, "pad": 0}  # over the borders that a text crosses
    if max(len(shown), len(values)) < len(line.groups):  # a sample of a cycle would mislead
        listed = ", ".join(values if len(values) <= 6 else [*values[:2], "…", values[-1]])
        key.text(line.groups[-1].end / 2, y, f"{listed}, over and over", bbox=cover, **_TEXT)
        return
    for group in shown:
        middle, crosses = (group.start + group.end) / 2, len(shown) < len(line.groups)
        key.text(
            middle,
            y,
            group.text,
            rotation=90 if line.upright else 0,
            bbox=cover if crosses else None,
            **_TEXT,
        )


def _fitting(groups: Sequence[Group], width: float) -> list[Group]:
    """Pick the groups whose texts can stand side by side, in a table of so many inches."""
    character = DIGIT * (groups[-1].end + 0.5) / width  # in columns
    fitting, free = [], -math.inf
    for group in groups:
        middle, reach = (group.start + group.end) / 2, character * (len(group.text) + 0.7) / 2
        if middle - reach >= free:
            fitting.append(group)
            is_narrow = group.end - group.start < character
            free = middle + reach + (character if is_narrow else 0)
    return fitting


# Probabilities as shaded cells, and the key to the cells that hold none.

_HATCH, _HATCH_COLOUR = "/////", "0.6"


def _shade(axes: Axes, table: np.ndarray, width: float, height: float) -> AxesImage:
    """Draw a table of probabilities, with their numbers if those fit in so many inches."""
    blues = ListedColormap(matplotlib.colormaps["Blues"](np.linspace(0.12, 1, 256)))  # none of them is white
    colours = blues.with_extremes(under="white", over="none", bad=MISSING)
    image = heat_map(axes, np.clip(table, -1, 2), cmap=colours, vmin=0, vmax=1)
    if (table == NOT_REACHED).any():  # those cells are clear, and the background shows through
        axes.patch.set(facecolor="white", edgecolor=_HATCH_COLOUR, hatch=_HATCH)
    axes.spines[:].set(visible=True, color=MISSING)
    write_numbers(image, table, lambda row, column: _short(table[row, column]), width, height)
    return image


def _add_key_to_shades(figure: Figure, tables: list[np.ndarray]) -> None:
    cells = np.concatenate([table.ravel() for table in tables])
    keys = [
        (cells == NOT_PLAYED, Patch(facecolor="white", edgecolor=MISSING, label="not played")),
        (
            cells == NOT_REACHED,
            Patch(facecolor="white", edgecolor=_HATCH_COLOUR, hatch=_HATCH, label="not reached"),
        ),
        (np.isnan(cells), Patch(facecolor=MISSING, label="no equilibrium found")),
    ]
    add_key(figure, [patch for where, patch in keys if where.any()])


def _short(probability: float) -> str:
    """Write two decimals, but never 0 or 1 by rounding."""
    if probability == 1:
        return "1"
    return "<.01" if probability < 0.005 else ">.99" if probability >= 0.995 else f"{probability:.2f}"[1:]
