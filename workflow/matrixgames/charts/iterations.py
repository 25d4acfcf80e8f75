"""Charts with the iterations of a run along the bottom."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from matrixgames.charts.style import COLOURS
from matrixgames.documents.display import Row


def closing_bounds(axes: Axes, records: Sequence[Row], value: float | None) -> None:
    """A trace's bounds on the value."""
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
    axes.set_xlabel("iteration")
    if last > 30:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value < 1e6 else f"{value:.0e}")
        axes.minorticks_off()
