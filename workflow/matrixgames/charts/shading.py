"""Probabilities as shaded cells, and the key to the cells that hold none."""

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Patch

from matrixgames.charts.mixes import NOT_PLAYED, NOT_REACHED
from matrixgames.charts.panels import MISSING, add_key, heat_map, write_numbers

_HATCH, _HATCH_COLOUR = "/////", "0.6"


def shade(axes: Axes, table: np.ndarray, width: float, height: float) -> AxesImage:
    """Draw a table of probabilities, with their numbers if those fit in so many inches."""
    blues = ListedColormap(matplotlib.colormaps["Blues"](np.linspace(0.12, 1, 256)))  # none of them is white
    colours = blues.with_extremes(under="white", over="none", bad=MISSING)
    image = heat_map(axes, np.clip(table, -1, 2), cmap=colours, vmin=0, vmax=1)
    if (table == NOT_REACHED).any():  # those cells are clear, and the background shows through
        axes.patch.set(facecolor="white", edgecolor=_HATCH_COLOUR, hatch=_HATCH)
    axes.spines[:].set(visible=True, color=MISSING)
    write_numbers(image, table, _short, width, height)
    return image


def add_key_to_shades(figure: Figure, tables: list[np.ndarray]) -> None:
    cells = np.concatenate([table.ravel() for table in tables])
    keys = [
        (cells == NOT_PLAYED, Patch(facecolor="white", edgecolor=MISSING, label="not played")),
        (
            cells == NOT_REACHED,
            Patch(facecolor="white", edgecolor=_HATCH_COLOUR, hatch=_HATCH, label="not reached"),
        ),
        (np.isnan(cells), Patch(facecolor=MISSING, label="no equilibrium found")),
    ]
    add_key(figure, [patch for where, patch in keys if where.any()])


def _short(probability: float) -> str:
    """Write two decimals, but never 0 or 1 by rounding."""
    if probability == 1:
        return "1"
    return "<.01" if probability < 0.005 else ">.99" if probability >= 0.995 else f"{probability:.2f}"[1:]
