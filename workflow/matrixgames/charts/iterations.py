"""Charts with the iterations of a run along the bottom."""

from collections.abc import Sequence

import matplotlib
from matplotlib.axes import Axes

from matrixgames.charts.style import COLOURS, new_figure
from matrixgames.charts.sweep import LARGEST, cut
from matrixgames.documents import fonts, images
from matrixgames.documents.display import Row


def is_drawable(checkpoint: Row) -> bool:
    return all(abs(value) < LARGEST for value in checkpoint.values() if isinstance(value, float))


def as_svg(records: Sequence[Row], players: Sequence[str]) -> bytes | None:
    """Draw one trace for a notebook, whose own style stays as it is. Return None if there is no curve."""
    if len(records) < 2 or not all(map(is_drawable, records)):
        return None
    with matplotlib.rc_context(), fonts.ignoring_missing_letters():
        figure = new_figure(2.6, 5)
        axes = figure.add_subplot()
        axes.set_ylabel(approach(axes, records, None, players))
        figure.legend(loc="outside upper center", ncols=2)
        return images.encoded(figure, ".svg")


def approach(axes: Axes, records: Sequence[Row], value: float | None, players: Sequence[str]) -> str:
    """Draw a trace's bounds, or its regrets in a general-sum game, and name the quantity that is drawn."""
    if records[0]["lower"] is not None:
        closing_bounds(axes, records, value)
        return "value"
    iterations = [record["iteration"] for record in records]
    for key, player in zip(("row_regret", "column_regret"), players):
        axes.plot(iterations, [record[key] for record in records], label=f"regret of {cut(player)}")
    iteration_axis(axes, iterations[-1])
    return "regret"


def closing_bounds(axes: Axes, records: Sequence[Row], value: float | None) -> None:
    """Draw a trace's bounds on the value, and the value itself if it is known."""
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


def iteration_axis(axes: Axes, last: int) -> None:
    """Label the horizontal axis, which is logarithmic unless the run is short."""
    axes.set_xlabel("iteration")
    if last > 30:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value < 1e6 else f"{value:.0e}")
        axes.minorticks_off()
