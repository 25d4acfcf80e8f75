"""The key under a table whose columns are cases: a line for each parameter, with its values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from matplotlib.axes import Axes

from matrixgames.concepts.concept import Row
from matrixgames.reporting.charts.panels import DIGIT, LINE
from matrixgames.reporting.charts.sweep import are_numbers, cut, tick_text

MOST_BORDERS = 60
_TEXT: dict[str, Any] = {"ha": "center", "va": "center", "size": 7.5}


@dataclass(frozen=True)
class Span:
    """Neighbouring columns in which a parameter, and each slower one, keeps its value."""

    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Line:
    name: str
    spans: list[Span]
    upright: bool = False  # a number that is left out can be told from its neighbours, but a name cannot

    @property
    def height(self) -> float:
        """In inches."""
        return 1.7 * LINE + self.upright * DIGIT * max(len(span.text) for span in self.spans)


def key_lines(cases: Sequence[Row], names: Sequence[str], width: float) -> list[Line]:
    """The slowest parameter first. With none, the columns are the one case's equilibria."""
    if not names:
        return [Line("equilibrium", [Span(str(k + 1), k - 0.5, k + 0.5) for k in range(len(cases))])]
    lines = []
    for depth, name in enumerate(names, 1):
        spans, start = [], -0.5
        for values, run in groupby([case[slower] for slower in names[:depth]] for case in cases):
            spans.append(Span(tick_text(values[-1]), start, start + len(list(run))))
            start = spans[-1].end
        is_crowded = len(_fitting(spans, width)) < len(spans)
        are_names = not are_numbers([case[name] for case in cases])
        lines.append(Line(cut(name), spans, is_crowded and are_names and len(spans) * LINE <= width))
    return lines


def draw_key(key: Axes, lines: Sequence[Line], tables: Sequence[Axes], width: float) -> None:
    """Upwards from the slowest parameter, with borders between the spans that run on through the tables."""
    bottom, top, middles = 0.0, sum(line.height for line in lines), []
    for line in lines:
        middles.append(bottom + line.height / 2)
        _write_values(key, line, middles[-1], width)
        if len(line.spans) <= MOST_BORDERS and len(line.spans) < line.spans[-1].end:
            borders, thickness = [span.end for span in line.spans[:-1]], 0.4 if bottom else 0.9
            for axes, ends in ((key, (bottom, top)), *((table, table.get_ylim()) for table in tables)):
                axes.vlines(borders, *ends, colors="0.3", linewidths=thickness)
        bottom += line.height
    key.set_yticks(middles, [line.name for line in lines], size=8)
    key.set(xticks=[], xlim=tables[0].get_xlim(), ylim=(0, top))
    key.tick_params(length=0, pad=6)
    key.spines[:].set_visible(False)


def _write_values(key: Axes, line: Line, y: float, width: float) -> None:
    shown = line.spans if line.upright else _fitting(line.spans, width)
    values = list(dict.fromkeys(span.text for span in line.spans))
    cover = {"facecolor": "white", "linewidth": 0, "pad": 0}  # over the borders that a text crosses
    if len(shown) < len(line.spans) and len(values) < len(line.spans):  # a sample of a cycle would mislead
        listed = ", ".join(values if len(values) <= 6 else [*values[:2], "…", values[-1]])
        key.text(line.spans[-1].end / 2, y, f"{listed}, over and over", bbox=cover, **_TEXT)
        return
    for span in shown:
        middle, crosses = (span.start + span.end) / 2, len(shown) < len(line.spans)
        key.text(middle, y, span.text, rotation=90 * line.upright, bbox=cover if crosses else None, **_TEXT)


def _fitting(spans: Sequence[Span], width: float) -> list[Span]:
    """Those whose texts can stand side by side, in a table of so many inches."""
    character = DIGIT * (spans[-1].end + 0.5) / width  # in columns
    fitting, free = [], -math.inf
    for span in spans:
        middle, reach = (span.start + span.end) / 2, character * (len(span.text) + 0.7) / 2
        if middle - reach >= free:
            fitting.append(span)
            free = middle + reach + character * (span.end - span.start < character)
    return fitting
