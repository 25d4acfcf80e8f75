"""Equilibria as the figures of strategies see them, and the look that those figures share."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.image import AxesImage

from matrixgames.charts.panels import MISSING, heat_map, write_numbers
from matrixgames.charts.sweep import are_numbers, drawable
from matrixgames.documents.display import Row

Mix = dict[str, float]  # the probabilities of what one player plays, by label
Equilibrium = tuple[Mix, Mix]
ByCase = Mapping[str, Sequence[Equilibrium]]

ROLES = ("equilibrium", "commitment")  # of the strategies that are drawn
MOST_STRATEGIES = 40
NOT_PLAYED = -math.inf  # drawn white, which a small probability is not


def equilibria_of(strategies: Iterable[Row]) -> ByCase:
    numbered: dict[str, dict[int, Equilibrium]] = {}
    for row in strategies:
        if row["role"] in ROLES:
            label = f"{row['infoset']}: {row['strategy']}" if row["infoset"] else row["strategy"]
            equilibrium = numbered.setdefault(row["case"], {}).setdefault(row["number"], ({}, {}))
            equilibrium[row["player"] - 1][label] = row["probability"]
    return {case: [own[number] for number in sorted(own)] for case, own in numbered.items()}


@dataclass(frozen=True)
class Played:
    """What one player ever plays, as far as a figure has room."""

    player: str
    labels: list[str]
    heading: str

    @classmethod
    def of(cls, player: str, mixes: Sequence[Mix]) -> "Played":
        totals: Counter[str] = Counter()
        for mix in mixes:
            totals.update(mix)
        ranked, which = [label for label, _ in totals.most_common()], "the {} most played of {:,}"
        if any(sum(mix.values()) > 1.5 for mix in mixes):  # a tree, where sure actions abound and say little
            mixed = {label for mix in mixes for label, p in mix.items() if p < 1}
            ranked.sort(key=lambda label: label not in mixed)
            which = "{} of {:,} actions, mixed first"
        heading = player if ranked else f"{player} has no move"
        if len(ranked) > MOST_STRATEGIES:
            heading += ": " + which.format(MOST_STRATEGIES, len(ranked))
        return cls(player, _in_order(set(ranked[:MOST_STRATEGIES]), mixes), heading)


def _in_order(labels: set[str], mixes: Iterable[Mix]) -> list[str]:
    """The game's own, if one equilibrium plays them all. Else by size or alphabet, with card 2 before 10."""
    for mix in mixes:
        if labels <= mix.keys():
            return [label for label in mix if label in labels]
    if are_numbers(list(labels)):
        return sorted(sorted(labels), key=drawable)
    return sorted(
        sorted(labels), key=lambda label: re.sub(r"[0-9]+|:", lambda part: part[0].rjust(12), label)
    )


def shade(axes: Axes, table: np.ndarray, width: float, height: float) -> AxesImage:
    """A table of probabilities, with their numbers if those fit in so many inches."""
    blues = ListedColormap(matplotlib.colormaps["Blues"](np.linspace(0.12, 1, 256)))
    image = heat_map(axes, np.maximum(table, -1), cmap=blues.with_extremes(under="white"), vmin=0, vmax=1)
    axes.spines[:].set(visible=True, color=MISSING)
    write_numbers(image, table, _short, width, height)
    return image


def key_to_shades(any_missing: bool) -> str:
    return "White: not played." + " Grey: no equilibrium found." * any_missing


def _short(probability: float) -> str:
    """Never 0 or 1 by rounding."""
    if probability == 1:
        return "1"
    return "<.01" if probability < 0.005 else ">.99" if probability >= 0.995 else f"{probability:.2f}"[1:]
