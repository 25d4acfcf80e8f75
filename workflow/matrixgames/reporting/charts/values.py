"""The value against the parameters: a line for one, a heat map for two, a histogram for seeds alone."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure

from matrixgames import exact
from matrixgames.reporting.charts.sweep import (
    MOST_TICKS,
    Row,
    Sweep,
    annotate,
    cut,
    heat_map,
    set_ticks,
)
from matrixgames.reporting.drawing import COLOURS, new_figure


def value_figures(sweep: Sweep) -> Iterator[tuple[str, Figure]]:
    measures = {"value": "value to the first player"}
    if any(row.get("row_payoff") and row["lower"] is None for row in sweep.rows):
        measures = {
            "row_payoff": "payoff of the first player",
            "column_payoff": "payoff of the second player",
        }
    for column, name in measures.items():
        if sweep.axes and not np.isnan(_floats(sweep, column) + _floats(sweep, "lower")).all():
            yield column, (_histogram, _line, _value_map)[len(sweep.drawn)](sweep, column, name)


def _floats(sweep: Sweep, column: str) -> list[float]:
    def number(row: Row) -> float:
        cell = row.get(column)
        found = exact.to_float(exact.from_text(cell)) if isinstance(cell, str) else cell
        return math.nan if found is None or abs(found) > 1e300 else found

    return [number(row) for row in sweep.rows]


def _histogram(sweep: Sweep, column: str, name: str) -> Figure:
    figure = new_figure(2.8)
    axes = figure.subplots()
    values = [value for value in _floats(sweep, column) if not math.isnan(value)]
    axes.hist(values, bins=min(50, 2 * math.isqrt(len(values)) + 1), edgecolor="white", linewidth=0.4)
    axes.set(xlabel=name, ylabel="seeds")
    return figure


def _line(sweep: Sweep, column: str, name: str) -> Figure:
    figure = new_figure(3)
    axes, (parameter,) = figure.subplots(), sweep.drawn
    values = sweep.axes[parameter]
    numeric = all(not isinstance(value, bool) and exact.NUMBER.fullmatch(str(value)) for value in values)
    x = np.array([exact.to_float(exact.number(value)) for value in values] if numeric else range(len(values)))
    y, lower, upper = (sweep.grid(_floats(sweep, key), sweep.drawn) for key in (column, "lower", "upper"))
    order = np.argsort(x)
    style = ("o-" if len(x) <= 60 else "-") if numeric else "o"
    axes.plot(x[order], y[order], style, markersize=4, label="exact")
    if (open_cases := lower < upper).any():
        middle, reach = (lower + upper)[open_cases] / 2, (upper - lower)[open_cases] / 2
        axes.errorbar(x[open_cases], middle, reach, fmt="none", capsize=4, color=COLOURS[1], label="bounds")
        axes.legend()
    if not numeric:
        set_ticks(axes.xaxis, values)
    elif all(isinstance(value, int) for value in values):
        axes.locator_params(axis="x", integer=True)
    axes.grid(color="0.92")
    axes.set(xlabel=cut(parameter), ylabel=sweep.caption(name))
    return figure


def _value_map(sweep: Sweep, column: str, name: str) -> Figure:
    figure = new_figure(3.8)
    axes, table = figure.subplots(), sweep.grid(_floats(sweep, column), sweep.drawn)
    both_signs = (table > 0).any() and (table < 0).any()
    colours = {"cmap": "RdBu", "norm": CenteredNorm()} if both_signs else {"cmap": "viridis"}
    image = heat_map(axes, sweep, table, MOST_TICKS, **colours)
    annotate(axes, image, table.T, "{:.3g}")
    figure.colorbar(image, label=sweep.caption(name))
    if np.isnan(table).any():
        axes.set_title("grey: no exact answer", loc="right")
    return figure
