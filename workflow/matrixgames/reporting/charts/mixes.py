"""Equilibria as the figures of strategies see them, and the look that those figures share."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.image import AxesImage

from matrixgames.concepts.concept import Row
from matrixgames.reporting.charts.panels import heat_map, write_numbers

Mix = dict[str, float]  # the probabilities of what one player plays, by label
Equilibrium = tuple[Mix, Mix]
ByCase = Mapping[str, Sequence[Equilibrium]]

MOST_STRATEGIES = 40
NOT_PLAYED = -math.inf  # drawn white, which a small probability is not


def equilibria_of(strategies: Iterable[Row]) -> ByCase:
    numbered: dict[str, dict[int, Equilibrium]] = {}
    for row in strategies:
        if row["role"] == "equilibrium":
            label = f"{row['infoset']}: {row['strategy']}" if row["infoset"] else row["strategy"]
            equilibrium = numbered.setdefault(row["case"], {}).setdefault(row["number"], ({}, {}))
            equilibrium[row["player"] - 1][label] = row["probability"]
    return {case: [own[number] for number in sorted(own)] for case, own in numbered.items()}


def most_played(mixes: Iterable[Mix]) -> list[str]:
    """Each label that is ever played, in falling order of its total probability."""
    totals: Counter[str] = Counter()
    for mix in mixes:
        totals.update(mix)
    return [label for label, _ in totals.most_common()]


def in_order(labels: Iterable[str]) -> list[str]:
    """Alphabetical, with card 2 before card 10."""
    return sorted(labels, key=lambda label: re.sub(r"[0-9]+|:", lambda part: part[0].rjust(12), label))


def heading(player: str, played: Sequence[str]) -> str:
    if len(played) > MOST_STRATEGIES:
        return f"{player}: the {MOST_STRATEGIES} most played of {len(played):,}"
    return player if played else f"{player} has no move"


def shade(axes: Axes, table: np.ndarray, width: float, height: float) -> AxesImage:
    """A table of probabilities, with their numbers if those fit in so many inches."""
    blues = ListedColormap(matplotlib.colormaps["Blues"](np.linspace(0.12, 1, 256)))
    image = heat_map(axes, np.maximum(table, -1), cmap=blues.with_extremes(under="white"), vmin=0, vmax=1)
    write_numbers(image, table, _short, width, height)
    return image


def key_to_shades(any_missing: bool) -> str:
    return "White: not played." + " Grey: no equilibrium found." * any_missing


def _short(probability: float) -> str:
    """Never 0 or 1 by rounding."""
    if probability == 1:
        return "1"
    return "<.01" if probability < 0.005 else ">.99" if probability >= 0.995 else f"{probability:.2f}"[1:]
