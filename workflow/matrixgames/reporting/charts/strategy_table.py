"""Strategies as a shaded table: a row for each one, and a column for each equilibrium of each case."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from matrixgames.reporting.charts import mixes
from matrixgames.reporting.charts.panels import DIGIT, MISSING, add_note
from matrixgames.reporting.charts.sweep import SEED, Row, Sweep, cut, spread, tick_text
from matrixgames.reporting.drawing import WIDTH, new_figure

MOST_COLUMNS, MOST_BORDERS = 500, 60
ROW_HEIGHT = 0.16  # inches


@dataclass(frozen=True)
class Span:
    """Neighbouring columns in which a parameter, and each slower one, keeps its value."""

    text: str
    start: float
    end: float


def strategy_table(
    sweep: Sweep, found: mixes.ByCase, players: Sequence[str], played: Sequence[Sequence[str]]
) -> Figure:
    names = sorted(sweep.axes, key=lambda name: (name == SEED, len(sweep.axes[name])))
    columns = [(row, one) for row in sweep.ordered(names) for one in found.get(row["case"], [None])]
    cases, equilibria = zip(*spread(columns, MOST_COLUMNS))
    spans = _spans(cases, names)
    labels = [mixes.in_order(own[: mixes.MOST_STRATEGIES]) or [""] for own in played]
    heights = [*map(len, labels), 1.3 * len(spans)]
    width = WIDTH - 1 - DIGIT * max(len(cut(label)) for label in (*labels[0], *labels[1], *spans))

    figure = new_figure(0.9 + ROW_HEIGHT * sum(heights))
    *panels, key = figure.subplots(3, height_ratios=heights)
    for player, (axes, own) in enumerate(zip(panels, labels)):
        table = [
            [one[player].get(label, mixes.NOT_PLAYED) if one else math.nan for one in equilibria]
            for label in own
        ]
        image = mixes.shade(axes, np.array(table), width, ROW_HEIGHT * len(own))
        _frame(axes, own, len(cases))
        axes.invert_yaxis()
        axes.spines[:].set(visible=True, color=MISSING)
        axes.set_title(mixes.heading(players[player], played[player]), loc="left", y=1)
    _frame(key, list(spans), len(cases))
    key.spines[:].set_visible(False)
    for depth, own_spans in enumerate(spans.values()):
        _name_spans(key, own_spans, depth, DIGIT * len(cases) / width)
        if len(own_spans) < len(cases) and len(own_spans) <= MOST_BORDERS:
            _draw_borders(panels, key, own_spans, depth)
    figure.colorbar(image, ax=panels, label="probability", aspect=5 + sum(heights), fraction=0.03, pad=0.02)
    several = "A column for each extreme equilibrium." * (len(columns) > len(sweep.rows))
    left_out = f"Shows {len(cases)} of {len(columns):,} columns, evenly spaced." * (len(cases) < len(columns))
    add_note(figure, [several, mixes.key_to_shades(len(found) < len(sweep.rows)), left_out])
    return figure


def _frame(axes: Axes, labels: Sequence[str], columns: int) -> None:
    axes.set_yticks(range(len(labels)), [cut(label) for label in labels], size=8)
    axes.set(xticks=[], xlim=(-0.5, columns - 0.5), ylim=(-0.5, len(labels) - 0.5))
    axes.tick_params(length=0)


def _spans(cases: Sequence[Row], names: Sequence[str]) -> dict[str, list[Span]]:
    """By parameter, the slowest first. With none, the columns are the one case's equilibria."""
    if not names:
        return {"equilibrium": [Span(str(k + 1), k - 0.5, k + 0.5) for k in range(len(cases))]}
    spans: dict[str, list[Span]] = {name: [] for name in names}
    for depth, name in enumerate(names, 1):
        start = -0.5
        for values, run in groupby([case[slower] for slower in names[:depth]] for case in cases):
            spans[name].append(Span(tick_text(values[-1]), start, start + len(list(run))))
            start = spans[name][-1].end
    return spans


def _name_spans(key: Axes, spans: Sequence[Span], depth: int, character: float) -> None:
    """As many as fit, where a character is so many columns wide."""
    free = -math.inf
    for span in spans:
        middle, reach = (span.start + span.end) / 2, character * (len(span.text) + 0.7) / 2
        if middle - reach >= free:
            cover = {"facecolor": "white", "linewidth": 0, "pad": 0} if middle - reach < span.start else None
            key.text(middle, depth, span.text, ha="center", va="center", size=7.5, bbox=cover)
            free = middle + reach + character * (span.end - span.start < character)


def _draw_borders(panels: Sequence[Axes], key: Axes, spans: Sequence[Span], depth: int) -> None:
    borders, thickness = [span.end for span in spans[:-1]], 0.9 if depth == 0 else 0.4
    key.vlines(borders, depth - 0.5, key.get_ylim()[1], colors="0.3", linewidths=thickness)
    for axes in panels:
        axes.vlines(borders, *axes.get_ylim(), colors="0.3", linewidths=thickness)
