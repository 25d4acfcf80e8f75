"""Which strategies are played, and how that changes along a sweep."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.figure import Figure

from matrixgames.reporting.charts.sweep import (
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
from matrixgames.reporting.drawing import new_figure

# For each player: each strategy that is ever played, with its probability by the case's position.
Used = list[dict[str, dict[int, float]]]


def played_strategies(sweep: Sweep, strategies: Mapping[str, list[Row]]) -> Figure:
    used: Used = [defaultdict(dict), defaultdict(dict)]
    for index, case in enumerate(sweep.rows):
        for row in strategies.get(case["case"], ()):
            label = f"{row['infoset']}: {row['strategy']}" if row["infoset"] else row["strategy"]
            used[row["player"] - 1][label][index] = row["probability"]
    solved = [index for index, case in enumerate(sweep.rows) if case["case"] in strategies]
    if len(sweep.drawn) == 2 and all(0 < len(own) <= 4 for own in used):
        return _maps(sweep, used)
    if len(solved) > 1 and sweep.drawn and all(0 < len(own) <= MOST_STRATEGIES for own in used):
        return _along(sweep, used, spread(solved, MOST_TICKS))
    # The cases have too little in common for one picture, so show the richest that fits.
    sizes = {index: len(strategies[sweep.rows[index]["case"]]) for index in solved}
    fitting = [index for index in solved if sizes[index] <= 2 * MOST_STRATEGIES] or solved[:1]
    return _bars(sweep, used, max(fitting, key=sizes.__getitem__))


def _bars(sweep: Sweep, used: Used, case: int) -> Figure:
    mixes = [[(label, own[label][case]) for label in _in_order(own) if case in own[label]] for own in used]
    height = min(max(map(len, mixes)), 24)
    figure = new_figure(1.0 + 0.19 * height)
    for axes, player, mix in zip(figure.subplots(1, 2), PLAYERS, mixes):
        shown = mix[:height]
        axes.bar_label(axes.barh(range(len(shown)), [p for _, p in shown]), fmt="%.3g", padding=2, size=8)
        axes.set_yticks(range(len(shown)), [cut(label) for label, _ in shown])
        axes.set(xlim=(0, 1.15), ylim=(height - 0.5, -0.5), xlabel="probability")
        axes.set_title(player + (f" ({height} of {len(mix):,})" if shown != mix else ""), loc="left")
    if sweep.axes:
        figure.suptitle(f"In the case {sweep.label(sweep.rows[case])}", size=9)
    return figure


def _along(sweep: Sweep, used: Used, cases: list[int]) -> Figure:
    heights = [len(own) for own in used]
    figure = new_figure(1.7 + 0.2 * sum(heights))
    panels = figure.subplots(2, 1, sharex=True, height_ratios=heights)
    for axes, player, own in zip(panels, PLAYERS, used):
        labels = _in_order(own)
        table = np.array([[own[label].get(case, math.nan) for case in cases] for label in labels])
        annotate(axes, axes.imshow(table, cmap="Blues", vmin=0, vmax=1, aspect="auto"), table, "{:.2g}")
        axes.set_yticks(range(len(labels)), map(cut, labels))
        axes.set_title(f"{player}: probabilities", loc="left")
    ticks = [cut(", ".join(tick_text(sweep.rows[case][name]) for name in sweep.axes), 18) for case in cases]
    panels[1].set_xticks(range(len(cases)), ticks, rotation=40 * (max(map(len, ticks)) > 5))
    panels[1].set_xlabel(cut(", ".join(sweep.axes), 80))
    return figure


def _maps(sweep: Sweep, used: Used) -> Figure:
    figure = new_figure(4.0)
    panels = figure.subplots(2, max(map(len, used)), squeeze=False)
    for row, player, own in zip(panels, PLAYERS, used):
        for axes, label in zip(row, _in_order(own)):
            shares = [
                own[label].get(k, math.nan if case["error"] else 0) for k, case in enumerate(sweep.rows)
            ]
            image = heat_map(axes, sweep, sweep.grid(shares, sweep.drawn), 4, cmap="Blues", vmin=0, vmax=1)
            axes.set_title(f"{player}:\n{cut(label, 20)}")
        for axes in row[len(own) :]:
            axes.axis("off")
    figure.colorbar(image, ax=panels, label=sweep.caption("probability"), shrink=0.7)
    return figure


def _in_order(labels: Iterable[str]) -> list[str]:
    """Alphabetical, with card 2 before card 10."""
    return sorted(labels, key=lambda label: re.sub(r"[0-9]+|:", lambda part: part[0].rjust(12), label))
