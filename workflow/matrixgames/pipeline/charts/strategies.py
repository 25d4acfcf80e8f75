"""Which strategies are played, and how that changes along a sweep."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from matrixgames.formats.drawing import new_figure
from matrixgames.pipeline.charts.sweep import (
    MOST_STRATEGIES,
    MOST_TICKS,
    PLAYERS,
    Row,
    Sweep,
    annotate,
    cut,
    heat_map,
    spread,
    tick_text,
)


def played_strategies(sweep: Sweep, strategies: Mapping[str, list[Row]]) -> Figure:
    """Of each case's first equilibrium."""
    used: list[dict[str, dict[int, float]]] = [defaultdict(dict), defaultdict(dict)]
    for index, case in enumerate(sweep.rows):
        for row in strategies.get(case["case"], ()):
            label = f"{row['infoset']}: {row['strategy']}" if row["infoset"] else row["strategy"]
            used[row["player"] - 1][label][index] = row["probability"]
    if len(sweep.drawn) == 2 and all(0 < len(own) <= 4 for own in used):
        return _strategy_maps(sweep, used)
    shown = spread([k for k, row in enumerate(sweep.rows) if strategies.get(row["case"])], MOST_TICKS)
    labels = [[label for label, cases in own.items() if not cases.keys().isdisjoint(shown)] for own in used]
    heights = [max(min(len(own), MOST_STRATEGIES), 1) for own in labels]
    if len(shown) == 1:
        figure = new_figure(0.8 + 0.22 * max(heights))
        panels = figure.subplots(1, 2)
    else:
        figure = new_figure(1.6 + 0.19 * sum(heights))
        panels = figure.subplots(2, 1, sharex=True, height_ratios=heights)
    for axes, player, own, names in zip(panels, PLAYERS, used, labels):
        kept = names[:MOST_STRATEGIES]
        table = np.array([[own[name].get(k, math.nan) for k in shown] for name in kept or [""]])
        if len(shown) == 1:
            axes.bar_label(axes.barh(range(len(table)), table[:, 0]), fmt="%.3g", padding=2, size=8)
            axes.set(xlim=(0, 1.1), ylim=(max(heights) - 0.5, -0.5), xlabel="probability")
        else:
            annotate(axes, axes.imshow(table, cmap="Blues", vmin=0, vmax=1, aspect="auto"), table, "{:.2g}")
            ticks = [cut(", ".join(tick_text(sweep.rows[k][name]) for name in sweep.axes), 18) for k in shown]
            axes.set_xticks(range(len(shown)), ticks, rotation=40 * (max(map(len, ticks)) > 5))
        axes.set_yticks(range(len(kept)), map(cut, kept))
        axes.set_title(
            player + (f" ({len(kept)} of {len(names):,} used)" if names != kept else ""), loc="left"
        )
    if len(shown) > 1:
        panels[1].set_xlabel(cut(", ".join(sweep.axes), 80))
    return figure


def _strategy_maps(sweep: Sweep, used: list[dict[str, dict[int, float]]]) -> Figure:
    figure = new_figure(4.2)
    panels = figure.subplots(2, max(map(len, used)), squeeze=False)
    for row, player, own in zip(panels, PLAYERS, used):
        for axes, (label, cases) in zip(row, sorted(own.items())):
            shares = [cases.get(k, math.nan if case["error"] else 0) for k, case in enumerate(sweep.rows)]
            image = heat_map(axes, sweep, sweep.grid(shares, sweep.drawn), 4, cmap="Blues", vmin=0, vmax=1)
            axes.set_title(f"{player}:\n{cut(label, 20)}")
        for axes in row[len(own) :]:
            axes.axis("off")
    figure.colorbar(image, ax=panels, label=sweep.caption("probability"), shrink=0.7)
    return figure
