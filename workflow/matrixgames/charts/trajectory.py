"""The paths that runs take through the strategies of a game with two or three for each player."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from matrixgames.charts.iterations import iteration_axis
from matrixgames.charts.panels import labelled_artists
from matrixgames.charts.runs import label_of
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure
from matrixgames.charts.sweep import cut
from matrixgames.documents.display import Row
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame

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
        panel.suptitle(cut(label_of(trace)), size=9)
        iterations = np.array([row["iteration"] for row in trace])
        mixes = [_mixes(trace, equilibria, player) for player in (0, 1)]
        (_in_square if is_square else _for_each_player)(panel, game, iterations, mixes)
    named = labelled_artists(figure)
    figure.legend(named.values(), named.keys(), loc="outside upper center", ncols=4)
    add_note(figure, _notes(shown, len(traces), case))
    return figure


def _mixes(trace: Sequence[Row], equilibria: Sequence[Profile], player: int) -> _Points:
    column = ("row_weights", "column_weights")[player]
    average, last = ([row[name] for row in trace if row[name]] for name in (column, f"last_{column}"))
    weights = (
        np.array(own, dtype=float).reshape(-1, len(average[0]))
        for own in (average, last, [profile[player] for profile in equilibria])
    )
    return _Points(*(own / own.sum(axis=1, keepdims=True) for own in weights))


def _in_square(panel: SubFigure, game: MatrixGame, iterations: np.ndarray, mixes: list[_Points]) -> None:
    axes = panel.add_subplot(aspect=1, xlim=(0, 1), ylim=(0, 1), xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
    _draw(axes, iterations, _Points(*(np.c_[row[:, 0], column[:, 0]] for row, column in zip(*mixes))))
    axes.set(xlabel=_share(game, 0), ylabel=_share(game, 1))
    axes.spines[:].set_visible(True)


def _for_each_player(
    panel: SubFigure, game: MatrixGame, iterations: np.ndarray, mixes: list[_Points]
) -> None:
    for player, (axes, own) in enumerate(zip(panel.subplots(1, 2), mixes)):
        if game.shape[player] == 3:
            room = int(3.5 * panel.bbox.width / panel.dpi)  # characters
            corners = [cut(action, room) for action in game.infosets[player][0].actions]
            _triangle(axes, corners, game.players[player])
            _draw(axes, iterations, _Points(*(points @ CORNERS for points in own)))
        else:  # a segment would show nothing, so time is the second axis
            times = iterations, iterations[: len(own.last)], np.full(len(own.equilibria), iterations[-1])
            _draw(axes, iterations, _Points(*(np.c_[t, points[:, 0]] for t, points in zip(times, own))))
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


def _draw(axes: Axes, iterations: np.ndarray, points: _Points) -> None:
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


def _notes(shown: Sequence[list[Row]], runs: int, case: str) -> list[str]:
    is_sparse = any(len(trace) < trace[-1]["iteration"] for trace in shown)
    return [
        f"The case {cut(case, 60)}." if case else "",
        f"Shows {len(shown)} of the {runs} runs." if len(shown) < runs else "",
        "Strategies are drawn at the checkpoints only." if is_sparse else "",
    ]
