"""Strategies in a ranked list: by their ratings, and by their weights over a bootstrap's draws."""

from collections.abc import Callable, Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from matrixgames.charts.style import COLOURS, add_note, new_figure
from matrixgames.charts.sweep import Sweep, cut, drawable
from matrixgames.core.limits import evenly
from matrixgames.documents.display import Row

MOST_STRATEGIES, MOST_CASES = 60, 4
ROW_HEIGHT, MARGIN = 0.16, 0.75  # inches: of one strategy, and around a panel
PLAYED, IDLE = COLOURS[0], "0.45"


def ratings_figure(sweep: Sweep, ratings: Sequence[Row]) -> Figure:
    """Draw the rows of the table `ratings`."""
    key = {"played in the optimum": _dot(PLAYED), "not played": _dot(IDLE, "white")}
    return _ranked(sweep, ratings, _ratings_panel, key, "")


def bootstrap_figure(sweep: Sweep, bootstrap: Sequence[Row]) -> Figure:
    """Draw the rows of the table `bootstrap`."""
    values = {row["case"]: row for row in bootstrap if row["quantity"] == "value"}
    weights = [row for row in bootstrap if row["quantity"] == "weight"]

    def panel(axes: Axes, rows: Sequence[Row]) -> None:
        _bootstrap_panel(axes, rows, values[rows[0]["case"]])

    note = "An interval is that of one weight alone; the weights are not independent."
    key = {
        "in the records' optimum": _dot(PLAYED),
        "middle 95% of the bootstrap's draws: a statistic": _bar(),
    }
    return _ranked(sweep, weights, panel, key, note)


def _ranked(
    sweep: Sweep,
    rows: Sequence[Row],
    draw: Callable[[Axes, Sequence[Row]], None],
    key: dict[str, Line2D],
    note: str,
) -> Figure:
    """Draw a panel for each case and player, one under another, with the first strategy at the top."""
    cases = {row["case"]: row for row in sweep.rows}
    answered = list(dict.fromkeys(row["case"] for row in rows))
    shown = evenly(answered, MOST_CASES)
    chosen = (row for row in rows if row["case"] in shown)
    lists = [list(own) for _, own in groupby(chosen, lambda row: (row["case"], row["player"]))]
    heights = [ROW_HEIGHT * (len(own[:MOST_STRATEGIES]) + 1) for own in lists]
    figure = new_figure(sum(heights) + MARGIN * len(lists) + 0.3)
    panels = figure.subplots(len(lists), squeeze=False, height_ratios=heights)[:, 0]
    for axes, own in zip(panels, lists):
        first = own[:MOST_STRATEGIES]
        axes.set_yticks(range(len(first)), [cut(row["strategy"]) for row in first], size=8)
        axes.set_ylim(len(first) - 0.3, -0.7)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y", color="0.92", linewidth=0.6)
        axes.set_axisbelow(True)
        player = cut(own[0]["player"]) if len(lists) > len(shown) else ""
        axes.set_title(", ".join(filter(None, [sweep.label(cases[own[0]["case"]]), player])), loc="left")
        draw(axes, first)
    left_out = [
        f"Shows {len(shown)} of the {len(cases):,} cases." if len(shown) < len(cases) else "",
        f"Shows the first {MOST_STRATEGIES} strategies." if max(map(len, lists)) > MOST_STRATEGIES else "",
    ]
    figure.legend(key.values(), key, loc="outside upper right", ncols=2, fontsize=8)
    add_note(figure, [note, *left_out])
    return figure


def _ratings_panel(axes: Axes, rows: Sequence[Row]) -> None:
    ratings, weights = ([drawable(row[name]) for row in rows] for name in ("rating", "weight"))
    axes.axvline(ratings[0], color=IDLE, linewidth=0.7, linestyle="--")
    axes.hlines(range(len(rows)), ratings, ratings[0], color="0.75", linewidth=1)
    faces = [PLAYED if weight else "white" for weight in weights]
    edges = [PLAYED if weight else IDLE for weight in weights]
    axes.scatter(ratings, range(len(rows)), 22, faces, edgecolors=edges, zorder=3)
    axes.set_xlabel("rating: the payoff against the other's optimum")
    _right_column(axes, "weight", [f"{weight:.1%}" if weight else "" for weight in weights])


def _bootstrap_panel(axes: Axes, rows: Sequence[Row], value: Row) -> None:
    lows, highs, weights = ([drawable(row[name]) for row in rows] for name in ("low", "high", "estimate"))
    axes.hlines(range(len(rows)), lows, highs, color=PLAYED, alpha=0.35, linewidth=4)
    axes.scatter(weights, range(len(rows)), 22, PLAYED, zorder=3, clip_on=False)
    axes.set_xlim(left=-0.01 * axes.get_xlim()[1])
    axes.set_xlabel("weight in the optimum")
    _right_column(axes, "played in", [f"{row['played']:.0%}" for row in rows])
    if value["player"] == rows[0]["player"] and value["low"] < value["high"]:
        figures = drawable(value["estimate"]), value["low"], value["high"]
        axes.set_title("value {:.3g}, from {:.3g} to {:.3g}".format(*figures))


def _right_column(axes: Axes, heading: str, texts: Sequence[str]) -> None:
    column = axes.secondary_yaxis("right")
    column.set_ticks(range(len(texts)), texts, size=8)
    column.tick_params(length=0)
    column.spines["right"].set_visible(False)
    axes.annotate(heading, (1, 1), (3.5, 1), xycoords="axes fraction", textcoords="offset points", size=8)


def _dot(colour: str, face: str | None = None) -> Line2D:
    return Line2D([], [], color=colour, marker="o", markersize=4.5, markerfacecolor=face, linestyle="none")


def _bar() -> Line2D:
    return Line2D([], [], color=PLAYED, alpha=0.35, linewidth=4)
