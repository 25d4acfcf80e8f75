"""A summary as a grid of cases, and the axes and labels that every figure of it shares."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from matrixgames import exact

Row = dict[str, Any]
MOST_STRATEGIES, MOST_TICKS = 16, 12
PLAYERS = ("first player", "second player")


@dataclass(frozen=True)
class Sweep:
    rows: list[Row]
    axes: dict[str, list[Any]]  # the values of each parameter that varies

    def grid(self, figures: Sequence[float], names: Sequence[str]) -> np.ndarray:
        """One figure for each case, averaged over the parameters that are not named."""
        table = np.reshape(figures, [len(values) for values in self.axes.values()])
        others = tuple(k for k, name in enumerate(self.axes) if name not in names)
        return np.ma.masked_invalid(table).mean(axis=others).filled(np.nan) if others else table

    @property
    def drawn(self) -> list[str]:
        """The parameters that get an axis. A seed is a repetition, so it gets none."""
        return [name for name in self.axes if name != "seed"][:2]

    def caption(self, what: str) -> str:
        others = [name for name in self.axes if name not in self.drawn]
        return f"{what}, mean over {', '.join(others)}" if others else what

    def label(self, row: Row) -> str:
        return cut(", ".join(f"{name} = {tick_text(row[name])}" for name in self.axes), 45)


def heat_map(axes: Any, sweep: Sweep, table: np.ndarray, ticks: int, **colours: Any) -> Any:
    across, up = sweep.drawn
    axes.set(xlabel=cut(across), ylabel=cut(up), facecolor="0.8")
    image = axes.imshow(table.T, origin="lower", aspect="auto", interpolation="nearest", **colours)
    set_ticks(axes.xaxis, sweep.axes[across], ticks)
    set_ticks(axes.yaxis, sweep.axes[up], ticks)
    return image


def annotate(axes: Any, image: Any, table: np.ndarray, form: str) -> None:
    if max(table.shape) <= MOST_STRATEGIES and table.shape[1] <= MOST_TICKS:
        for (y, x), value in np.ndenumerate(table):
            if not math.isnan(value):
                dark = np.dot(image.cmap(image.norm(value))[:3], (0.3, 0.6, 0.1)) < 0.5
                colour = "white" if dark else "black"
                axes.text(x, y, form.format(value), ha="center", va="center", size=6.5, color=colour)


def spread(items: Sequence[Any], most: int) -> list[Any]:
    """At most so many, evenly spaced from the first to the last."""
    return [items[k] for k in np.unique(np.linspace(0, len(items) - 1, most).round().astype(int))]


def set_ticks(axis: Any, values: Sequence[Any], most: int = MOST_TICKS) -> None:
    places = range(0, len(values), math.ceil(len(values) / most))
    axis.set_ticks(places, [tick_text(values[k]) for k in places])


def tick_text(value: Any) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return cut(exact.as_typed(exact.from_text(text)) if exact.NUMBER.fullmatch(text) else text, 14)


def cut(text: str, most: int = 30) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
