"""The value, or a player's payoff, against the parameters: a curve for one, maps for more."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from matrixgames.charts.panels import (
    MISSING,
    ON_LINES,
    Panels,
    add_key,
    by_branch,
    cell_means,
    colour_scale,
    heat_map,
    labelled_artists,
    name_axis,
    scale_axis,
    write_numbers,
)
from matrixgames.charts.style import COLOURS, add_note, new_figure
from matrixgames.charts.sweep import SEED, Sweep, drawable
from matrixgames.documents.display import Row

MOST_MARKED = 60  # points on a curve


@dataclass(frozen=True)
class Measure:
    """What is drawn. A case has a number for each equilibrium, and none if it was not solved."""

    name: str
    numbers: Mapping[str, Sequence[float]]
    note: str = ""
    branch: Callable[[str], Hashable] | None = None  # of a case, unless all lie on one curve, as values do

    @property
    def is_single(self) -> bool:
        return all(len(numbers) <= 1 for numbers in self.numbers.values())

    def first(self, row: Row) -> float:
        return next(iter(self.numbers[row["case"]]), math.nan)


def value_figure(sweep: Sweep, measure: Measure) -> Figure:
    """Draw a histogram over seeds, curves against one parameter, or maps over two."""
    if not sweep.settings:
        return _histogram(sweep, measure)
    if len(sweep.settings) > 1 and measure.is_single and any(measure.numbers.values()):
        return _maps(sweep, measure)
    return _curves(sweep, measure)


def _on_unsolved(sweep: Sweep, measure: Measure, noun: str) -> str:
    missing = sum(not measure.numbers[row["case"]] for row in sweep.rows)
    share = f"{missing:,} of the {len(sweep.rows):,} {noun}"
    return f"Leaves out {share}, which have no answer to draw." if missing else ""


def _histogram(sweep: Sweep, measure: Measure) -> Figure:
    figure = new_figure(2.8)
    axes = figure.subplots()
    values = [value for numbers in measure.numbers.values() for value in numbers]
    low, high = min(values), max(values)
    if high - low <= 1e-9 * abs(high):  # too close for floats to hold the edges between them
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    bins = min(50, 2 * math.isqrt(len(values)) + 1)
    axes.hist(values, bins=bins, range=(low, high), edgecolor="white", linewidth=0.4)
    axes.set(xlabel=measure.name, ylabel="seeds" if measure.is_single else "equilibria, of all the seeds")
    axes.locator_params(axis="y", integer=True)
    add_note(figure, [measure.note, _on_unsolved(sweep, measure, "seeds")])
    return figure


def _curves(sweep: Sweep, measure: Measure) -> Figure:
    (name,) = sweep.richest(1)
    values, on_scale = sweep.axes[name], sweep.is_on_a_scale(name)
    positions = {value: drawable(value) for value in values} if on_scale else sweep.positions(name)
    panels = Panels.of(sweep, [name], 2.7)
    for axes, rows in panels.each:
        cases = sorted(((positions[row[name]], row) for row in rows), key=lambda case: case[0])
        _solved_points(axes, cases, measure, on_scale, SEED in sweep.axes)
        _open_cases(axes, [(x, row) for x, row in cases if not measure.numbers[row["case"]]])
        if on_scale:
            scale_axis(axes, sweep, name)
        else:
            name_axis(axes.xaxis, sweep, name, panels.width)
        axes.grid(color="0.92")
    panels.figure.supylabel(measure.name, size="medium")
    keys = labelled_artists(panels.figure)
    if list(keys) != ["solved"]:
        add_key(panels.figure, list(keys.values()))
    has_branches = measure.branch and measure.is_single and on_scale and SEED not in sweep.axes
    add_note(panels.figure, [measure.note, ON_LINES if has_branches else "", panels.left_out])
    return panels.figure


def _solved_points(
    axes: Axes, cases: list[tuple[float, Row]], measure: Measure, joined: bool, seeded: bool
) -> None:
    if not any(measure.numbers[row["case"]] for _, row in cases):
        return
    if measure.is_single and not seeded:
        style = "o" if not joined else "o-" if len(cases) <= MOST_MARKED else ".-"
        xs, ys = zip(*((x, measure.first(row)) for x, row in cases))
        branches = [measure.branch(row["case"]) for _, row in cases] if measure.branch else []
        size = 4 if len(cases) <= MOST_MARKED else 2
        axes.plot(*by_branch(xs, ys, branches), style, markersize=size, label="solved")
        return
    points = np.reshape([(x, y) for x, row in cases for y in measure.numbers[row["case"]]], (-1, 2))
    key = "a seed" if measure.is_single else "an extreme equilibrium"
    many = len(points) > 2000  # as shapes, they would make the files large and slow
    axes.plot(*points.T, "o", markersize=3.5, alpha=0.4 if seeded else 1, label=key, rasterized=many)
    if measure.is_single:
        distinct = np.unique(points[:, 0])
        means = [points[points[:, 0] == x, 1].mean() for x in distinct]
        axes.plot(distinct, means, "_-" if joined else "_", color="black", markersize=12, label="mean")


def _open_cases(axes: Axes, cases: list[tuple[float, Row]]) -> None:
    """Draw the bounds of the cases that were not solved, or else a cross on the axis."""
    x, lower, upper = np.reshape(
        [(x, drawable(row["lower"]), drawable(row["upper"])) for x, row in cases], (-1, 3)
    ).T
    bounded = np.isfinite(lower + upper)
    if bounded.any():
        middle, reach = (lower + upper)[bounded] / 2, (upper - lower)[bounded] / 2
        axes.errorbar(x[bounded], middle, reach, fmt="none", capsize=4, color=COLOURS[1], label="bounds")
    if not bounded.all():
        floor: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False}
        axes.plot(x[~bounded], 0 * x[~bounded], "x", color=COLOURS[1], label="no answer to draw", **floor)


def _maps(sweep: Sweep, measure: Measure) -> Figure:
    names = sweep.richest(2)
    panels = Panels.of(sweep, names, 3.4)
    tables = [cell_means(sweep, rows, names, measure.first) for _, rows in panels.each]
    colours = colour_scale(np.array(tables))
    for (axes, _), table in zip(panels.each, tables):
        image = heat_map(axes, table, **colours)
        name_axis(axes.xaxis, sweep, names[0], panels.width)
        name_axis(axes.yaxis, sweep, names[1], panels.height)
        write_numbers(image, table, partial(_three_digits, table), panels.width, panels.height)
    panels.figure.colorbar(image, ax=[axes for axes, _ in panels.each], label=measure.name, aspect=30)
    if np.isnan(tables).any():
        add_key(panels.figure, [Patch(facecolor=MISSING, label="no answer to draw")])
    means = f"Each cell is the mean over {len(sweep.axes[SEED]):,} seeds." if SEED in sweep.axes else ""
    add_note(panels.figure, [measure.note, means, _on_unsolved(sweep, measure, "cases"), panels.left_out])
    return panels.figure


def _three_digits(table: np.ndarray, row: int, column: int) -> str:
    return f"{table[row, column]:.3g}"
