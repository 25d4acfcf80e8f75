"""The key under a table whose columns are cases: a line for each parameter, with its values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from matrixgames.charts.panels import DIGIT
from matrixgames.charts.style import LINE, set_line
from matrixgames.charts.sweep import are_numbers, cut, tick_text
from matrixgames.documents.display import Row
from matrixgames.documents.lines import symbol

MOST_BORDERS = 60
_TEXT: dict[str, Any] = {"ha": "center", "va": "center", "size": 7.5}


@dataclass(frozen=True)
class Stretch:
    """Neighbouring columns in which a parameter, and each slower one, keeps its value."""

    text: str
    start: float
    end: float


@dataclass(frozen=True)
class KeyLine:
    name: str
    stretches: list[Stretch]
    upright: bool = False  # a number that is left out can be told from its neighbours, but a name cannot

    @property
    def height(self) -> float:
        """The inches that the line takes."""
        longest = max(len(stretch.text) for stretch in self.stretches)
        return 1.7 * LINE + (DIGIT * longest if self.upright else 0)


def key_lines(cases: Sequence[Row], names: Sequence[str], width: float) -> list[KeyLine]:
    """Put the slowest parameter first. With none, the columns are the one case's equilibria."""
    if not names:
        return [KeyLine("equilibrium", [Stretch(str(k + 1), k - 0.5, k + 0.5) for k in range(len(cases))])]
    lines = []
    for depth, name in enumerate(names, 1):
        stretches, start = [], -0.5
        for values, run in groupby([case[slower] for slower in names[:depth]] for case in cases):
            stretches.append(Stretch(tick_text(values[-1]), start, start + len(list(run))))
            start = stretches[-1].end
        is_crowded = len(_fitting(stretches, width)) < len(stretches)
        are_names = not are_numbers([case[name] for case in cases])
        lines.append(
            KeyLine(cut(name), stretches, is_crowded and are_names and len(stretches) * LINE <= width)
        )
    return lines


def draw_key(key: Axes, lines: Sequence[KeyLine], tables: Sequence[Axes], width: float) -> None:
    """Draw the lines upwards from the slowest parameter, with borders that run on through the tables."""
    bottom, top, middles = 0.0, sum(line.height for line in lines), []
    for line in lines:
        middles.append(bottom + line.height / 2)
        _write_values(key, line, middles[-1], width)
        if len(line.stretches) <= MOST_BORDERS and len(line.stretches) < line.stretches[-1].end:
            borders, thickness = [stretch.end for stretch in line.stretches[:-1]], 0.4 if bottom else 0.9
            for axes, ends in ((key, (bottom, top)), *((table, table.get_ylim()) for table in tables)):
                axes.vlines(borders, *ends, colors="0.3", linewidths=thickness)
        bottom += line.height
    beside = offset_copy(key.get_yaxis_transform(), key.get_figure(root=True), x=-6, units="points")
    for line, middle in zip(lines, middles):
        set_line(
            key.text(0, middle, "", transform=beside, ha="right", va="center", size=8), symbol(line.name)
        )
    key.set(xticks=[], yticks=[], xlim=tables[0].get_xlim(), ylim=(0, top))
    key.spines[:].set_visible(False)


def _write_values(key: Axes, line: KeyLine, y: float, width: float) -> None:
    shown = line.stretches if line.upright else _fitting(line.stretches, width)
    values = list(dict.fromkeys(stretch.text for stretch in line.stretches))
    cover = {"facecolor": "white", "linewidth": 0, "pad": 0}  # over the borders that a text crosses
    if max(len(shown), len(values)) < len(line.stretches):  # a sample of a cycle would mislead
        listed = ", ".join(values if len(values) <= 6 else [*values[:2], "…", values[-1]])
        key.text(line.stretches[-1].end / 2, y, f"{listed}, over and over", bbox=cover, **_TEXT)
        return
    for stretch in shown:
        middle, crosses = (stretch.start + stretch.end) / 2, len(shown) < len(line.stretches)
        key.text(
            middle,
            y,
            stretch.text,
            rotation=90 if line.upright else 0,
            bbox=cover if crosses else None,
            **_TEXT,
        )


def _fitting(stretches: Sequence[Stretch], width: float) -> list[Stretch]:
    """Pick the stretches whose texts can stand side by side, in a table of so many inches."""
    character = DIGIT * (stretches[-1].end + 0.5) / width  # in columns
    fitting, free = [], -math.inf
    for stretch in stretches:
        middle, reach = (stretch.start + stretch.end) / 2, character * (len(stretch.text) + 0.7) / 2
        if middle - reach >= free:
            fitting.append(stretch)
            is_narrow = stretch.end - stretch.start < character
            free = middle + reach + (character if is_narrow else 0)
    return fitting
