"""The figures of learning runs: how their bounds close, their exploitability, and their paths."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import LogLocator
from matplotlib.typing import LineStyleType

from matrixgames.charts import style
from matrixgames.charts.panels import labelled_artists
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure
from matrixgames.charts.sweep import LARGEST, PLAYERS, SEED, Sweep, cut
from matrixgames.core.limits import evenly
from matrixgames.documents.display import Row
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame

Runs = Mapping[str, list[list[Row]]]  # for each run's name: the checkpoints of each case and seed


def by_run(checkpoints: Iterable[Row], labels: Mapping[str, str]) -> Runs:
    """Group checkpoints into traces. `labels` has what a legend calls each run, by its name."""
    traces: dict[tuple[str, str, int], list[Row]] = {}
    for row in checkpoints:
        labelled = row | {"label": labels[row["run"]]}
        traces.setdefault((row["run"], row["case"], row["run_seed"]), []).append(labelled)
    runs: dict[str, list[list[Row]]] = {}
    for (name, _, _), trace in traces.items():
        runs.setdefault(name, []).append(trace)
    return runs


# Charts with the iterations of a run along the bottom.


def is_drawable(checkpoint: Row) -> bool:
    """Tell whether an axis can hold all of the checkpoint's numbers."""
    return all(abs(value) < LARGEST for value in checkpoint.values() if isinstance(value, float))


@style.applied()
def trace_figure(records: Sequence[Row], players: Sequence[str]) -> Figure:
    """Draw one trace's bounds on the value, or its regrets in a general-sum game."""
    figure = new_figure(2.6, 5)
    axes = figure.add_subplot()
    axes.set_ylabel(approach(axes, records, None, players))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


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


# How an experiment's first run closes on the exact answer, in a few cases across the sweep.


def convergence(sweep: Sweep, traces: Mapping[str, list[Row]]) -> Figure:
    """Draw a trace of each of a few cases. `traces` has one for each case."""
    cases = evenly([row for row in sweep.rows if row["case"] in traces], 3)
    figure = new_figure(2.8)
    panels = figure.subplots(1, len(cases), squeeze=False)[0]
    players = [f"the {player}" for player in PLAYERS]
    for axes, case in zip(panels, cases):
        quantity = approach(axes, traces[case["case"]], case["value"], players)
        axes.set_title(sweep.label(case))
    panels[0].set_ylabel(f"{quantity} in {cut(traces[cases[0]['case']][0]['label'])}")
    entries = labelled_artists(figure)
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=3)
    if len(cases) < len(traces):
        add_note(figure, [f"Shows {len(cases)} of the {len(traces):,} cases, evenly spaced."])
    return figure


# The runs of an experiment side by side: exploitability against iterations, on logarithmic axes.

MOST_GROUPS = 4  # of cases, that get panels of their own
ITERATES = {"": "average strategies", "last_": "last iterate"}  # by the prefix of their columns
# With these, runs differ in grey print too.
DASHES: tuple[LineStyleType, ...] = ("-", (0, (5, 1.5)), (0, (1.2, 1)), (0, (5, 1, 1, 1)))
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class _Band:
    label: str
    iterations: np.ndarray
    quartiles: np.ndarray  # the lower one, the median and the upper one, at each iteration
    traces: int


def exploitability(sweep: Sweep, runs: Runs) -> Figure:
    """Draw the runs over all cases pooled, or with a panel for each of a few settings that seeds repeat."""
    groups = sweep.split(sweep.settings)
    settings = sweep.settings if SEED in sweep.axes and len(groups) <= MOST_GROUPS else []
    panels = [
        (", ".join(filter(None, [sweep.label(cases[0], settings), iterate])), bands)
        for cases, (prefix, iterate) in product(sweep.split(settings), ITERATES.items())
        if (bands := _bands(runs, {case["case"] for case in cases}, prefix))
    ]
    across = min(len(panels), 2)
    down = math.ceil(len(panels) / across)
    figure = new_figure(0.6 + down * (2.7 if across > 1 else 3.2))
    styles = {
        traces[0][0]["label"]: (colour, dashes)
        for traces, colour, dashes in zip(runs.values(), cycle((*COLOURS, "black")), cycle(DASHES))
    }
    for place, (title, bands) in enumerate(panels):
        axes = figure.add_subplot(down, across, place + 1)
        _draw_bands(axes, bands, styles)
        axes.set(title=title, xlabel="iteration", ylabel="" if place % across else "exploitability")
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    labels = [cut(str(label), 40) for label in lines]
    figure.legend(
        lines.values(), labels, loc="outside upper center", ncols=_columns(labels), handlelength=2.6
    )
    add_note(figure, _notes_on_bands([band for _, bands in panels for band in bands]))
    return figure


def _bands(runs: Runs, cases: set[str], prefix: str) -> list[_Band]:
    bands = []
    for traces in runs.values():
        measured = (trace for trace in traces if trace[0][f"{prefix}row_regret"] is not None)
        if chosen := [trace for trace in measured if trace[0]["case"] in cases]:
            bands.append(_band(chosen, prefix))
    return bands


def _band(traces: Sequence[list[Row]], prefix: str) -> _Band:
    """Find exploitability's quartiles until half of the traces have ended. Those keep their last value."""
    end = sorted(trace[-1]["iteration"] for trace in traces)[len(traces) // 2]
    iterations = np.unique([row["iteration"] for trace in traces for row in trace if row["iteration"] <= end])
    heights = [
        np.interp(
            iterations,
            [row["iteration"] for row in trace],
            [min(row[f"{prefix}row_regret"] + row[f"{prefix}column_regret"], LARGEST) for row in trace],
        )
        for trace in traces
    ]
    return _Band(traces[0][0]["label"], iterations, np.percentile(heights, [25, 50, 75], axis=0), len(traces))


def _limits(bands: Sequence[_Band]) -> tuple[float, float]:
    """Return the range of the vertical axis in a panel with these bands."""
    heights = np.concatenate([band.quartiles.ravel() for band in bands])
    positive = heights[heights > 1 / LARGEST]
    top, least = (positive.max(), positive.min()) if len(positive) else (1, 1)
    low, high = min(least / (1.5 if heights.all() else 5), top / 10), top * 1.5
    if math.floor(math.log10(high)) <= math.ceil(math.log10(low)):  # a scale needs two ticks
        high = 10.0 ** (math.ceil(math.log10(low)) + 1)
    return low, high


def _draw_bands(axes: Axes, bands: Sequence[_Band], styles: Mapping[str, tuple[str, LineStyleType]]) -> None:
    limits = _limits(bands)
    axes.set(xscale="log", yscale="log", ylim=limits)
    axes.set_xlim(1, max(10, *(band.iterations[-1] for band in bands)))
    for band in bands:
        lower, median, upper = np.maximum(band.quartiles, limits[0])
        colour, dashes = styles[band.label]
        axes.fill_between(band.iterations, lower, upper, color=colour, alpha=0.13, linewidth=0)
        marker = "." if len(median) < 3 else None
        axes.plot(
            band.iterations,
            median,
            label=band.label,
            c=colour,
            ls=dashes,
            marker=marker,
            lw=1.3,
            clip_on=False,
        )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(numticks=9))
        axis.set_major_formatter(lambda value, _: "10" + str(round(math.log10(value))).translate(_RAISED))
    axes.minorticks_off()
    axes.grid(color="0.92", linewidth=0.6)
    axes.set_axisbelow(True)


def _columns(labels: Sequence[str]) -> int:
    """Count the columns of a legend that fits the page, in rows that are about equally full."""
    most = max(108 // (max(map(len, labels)) + 7), 1)
    return math.ceil(len(labels) / math.ceil(len(labels) / most))


def _notes_on_bands(bands: Sequence[_Band]) -> list[str]:
    notes = ["Exploitability is the sum of the two players' regrets, checked exactly."]
    if (most := max(band.traces for band in bands)) > 1:
        count = f"up to {most:,}" if any(band.traces < most for band in bands) else f"{most:,}"
        notes.append(
            f"Lines are medians over {count} traces, one for each case and seed; bands join the quartiles."
        )
    if not all(band.quartiles.all() for band in bands):
        notes.append("Zero is drawn on the lower edge.")
    return notes


# The paths that runs take through the strategies of a game with two or three for each player.

CORNERS = np.array([[0, 0], [1, 0], [0.5, math.sqrt(3) / 2]])
MOST_RUNS = 12
SIZES = {2, 3}  # the numbers of strategies that can be drawn


class _Points(NamedTuple):
    """Mixed strategies of one player, or their places in a picture, as the rows of arrays."""

    average: np.ndarray
    last: np.ndarray  # empty unless the run kept it
    equilibria: np.ndarray


def trajectory(
    game: MatrixGame, traces: Sequence[list[Row]], equilibria: Sequence[Profile], case: str
) -> Figure:
    """Draw a panel for each of these traces, which are of one case."""
    shown, is_square = traces[:MOST_RUNS], game.shape == (2, 2)
    across = min(len(shown), 3 if is_square and len(shown) != 4 else 2)
    down = math.ceil(len(shown) / across)
    height = min(WIDTH / across, 3.2) if is_square else 0.3 + WIDTH / across / 2.2
    figure = new_figure(0.4 + down * height)
    grid = figure.add_gridspec(down, across)
    for place, trace in enumerate(shown):
        panel = figure.add_subfigure(grid[place])
        panel.suptitle(cut(trace[0]["label"]), size=9)
        iterations = np.array([row["iteration"] for row in trace])
        mixes = [_mixes(trace, equilibria, player) for player in (0, 1)]
        (_in_square if is_square else _for_each_player)(panel, game, iterations, mixes)
    named = labelled_artists(figure)
    figure.legend(named.values(), named.keys(), loc="outside upper center", ncols=4)
    add_note(figure, _notes_on_paths(shown, len(traces), case))
    return figure


def _mixes(trace: Sequence[Row], equilibria: Sequence[Profile], player: int) -> _Points:
    column = ("row_weights", "column_weights")[player]
    average, last = ([row[name] for row in trace if row[name]] for name in (column, f"last_{column}"))
    weights = (
        np.array(listed, dtype=float).reshape(-1, len(average[0]))
        for listed in (average, last, [profile[player] for profile in equilibria])
    )
    return _Points(*(rows / rows.sum(axis=1, keepdims=True) for rows in weights))


def _in_square(panel: SubFigure, game: MatrixGame, iterations: np.ndarray, mixes: list[_Points]) -> None:
    axes = panel.add_subplot(aspect=1, xlim=(0, 1), ylim=(0, 1), xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
    _draw_path(axes, iterations, _Points(*(np.c_[row[:, 0], column[:, 0]] for row, column in zip(*mixes))))
    axes.set(xlabel=_share(game, 0), ylabel=_share(game, 1))
    axes.spines[:].set_visible(True)


def _for_each_player(
    panel: SubFigure, game: MatrixGame, iterations: np.ndarray, mixes: list[_Points]
) -> None:
    for player, (axes, mix) in enumerate(zip(panel.subplots(1, 2), mixes)):
        if game.shape[player] == 3:
            room = int(3.5 * panel.bbox.width / panel.dpi)  # characters
            corners = [cut(action, room) for action in game.infosets[player][0].actions]
            _triangle(axes, corners, game.players[player])
            _draw_path(axes, iterations, _Points(*(points @ CORNERS for points in mix)))
        else:  # a segment would show nothing, so time is the second axis
            times = iterations, iterations[: len(mix.last)], np.full(len(mix.equilibria), iterations[-1])
            _draw_path(axes, iterations, _Points(*(np.c_[t, points[:, 0]] for t, points in zip(times, mix))))
            iteration_axis(axes, iterations[-1])
            axes.set(ylim=(0, 1), ylabel=_share(game, player))


def _share(game: MatrixGame, player: int) -> str:
    return f"P({cut(game.players[player], 10)} plays {cut(game.infosets[player][0].actions[0], 10)})"


def _triangle(axes: Axes, strategies: Sequence[str], player: str) -> None:
    axes.fill(*CORNERS.T, facecolor="none", edgecolor="0.4", linewidth=0.8)
    places = (("left", "top", -0.04), ("right", "top", -0.04), ("center", "bottom", 0.04))
    for (x, y), strategy, (across, up, gap) in zip(CORNERS, strategies, places):
        axes.text(x, y + gap, strategy, ha=across, va=up, size=7.5)
    axes.text(0.5, -0.17, cut(player, 20), ha="center", va="top", size=7.5, color="0.4")
    axes.set(aspect=1, xlim=(-0.03, 1.03), ylim=(-0.27, 1.0))
    axes.set_axis_off()


def _draw_path(axes: Axes, iterations: np.ndarray, points: _Points) -> None:
    average, last, equilibria = points
    plot = partial(axes.plot, clip_on=False, markeredgewidth=0)
    if len(last):
        # The last iterate may go anywhere between two checkpoints, so only neighbours are joined.
        gaps = np.flatnonzero(np.diff(iterations) > 1) + 1
        size = 3.5 if len(gaps) else 0
        plot(
            *np.insert(last, gaps, np.nan, axis=0).T,
            ".-",
            c=COLOURS[4],
            lw=0.5,
            ms=size,
            label="last iterate",
        )
    plot(*average.T, c=COLOURS[0], lw=1.1, label="average")
    plot(*average[0], "o", c=COLOURS[0], ms=5, label="start")
    if len(equilibria):
        axes.plot(*equilibria.T, "x", c="black", ms=5, label="exact equilibrium", clip_on=False)


def _notes_on_paths(shown: Sequence[list[Row]], runs: int, case: str) -> list[str]:
    is_sparse = any(len(trace) < trace[-1]["iteration"] for trace in shown)
    return [
        f"The case {cut(case, 60)}." if case else "",
        f"Shows {len(shown)} of the {runs} runs." if len(shown) < runs else "",
        "Strategies are drawn at the checkpoints only." if is_sparse else "",
    ]
