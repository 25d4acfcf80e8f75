"""Where in a sweep of a signalling game each kind of outcome exists."""

import math
from collections.abc import Callable
from operator import itemgetter

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from matrixgames.charts.panels import MISSING, Panels, add_key, cell_means, heat_map, name_axis
from matrixgames.charts.style import add_note
from matrixgames.charts.sweep import SEED, Sweep
from matrixgames.checks.signalling import KINDS
from matrixgames.documents.display import Row

ABSENT, UNDECIDED, UNINTUITIVE, INTUITIVE = range(4)
LEVELS = {  # by the numbers above
    "none": "white",
    "perhaps inside a continuum": "#f3e3b5",
    "exists, not intuitive": "#a6cee3",
    "exists, intuitive": "#1f5f99",
}
# No parameter can have these names, which have spaces.
KIND, LEVEL, DRAW = "kind of outcome", "its level", "the seed"


def kinds_figure(sweep: Sweep, column: Callable[[str], str]) -> Figure:
    """Draw a map for each kind, or one of all kinds over one parameter. `column` names a summary's column."""
    rows = [
        row | {KIND: kind, LEVEL: _level(row, kind, column), DRAW: row.get(SEED)}
        for row in sweep.rows
        for kind in KINDS
    ]
    # A seed gets an axis like any setting, since kinds cannot be averaged.
    settings = Sweep(rows, {DRAW if name == SEED else name: own for name, own in sweep.axes.items()})
    across, up = [*settings.richest(2), KIND][:2]
    by_kind = Sweep(rows, settings.axes | {KIND: list(KINDS)})
    panels = Panels.of(by_kind, [across, up], 1.7)
    tables = [cell_means(by_kind, own, [across, up], itemgetter(LEVEL)) for _, own in panels.each]
    for (axes, _), table in zip(panels.each, tables):
        heat_map(axes, table, cmap=ListedColormap(list(LEVELS.values())), vmin=-0.5, vmax=len(LEVELS) - 0.5)
        if up == KIND:
            axes.hlines([0.5, 1.5], *axes.get_xlim(), "white", linewidth=4)
        name_axis(axes.xaxis, by_kind, across, panels.width)
        name_axis(axes.yaxis, by_kind, up, panels.height)
    shown = [pair for level, pair in enumerate(LEVELS.items()) if (np.array(tables) == level).any()]
    if np.isnan(tables).any():
        shown.append(("no answer", MISSING))
    add_key(panels.figure, [Patch(fc=colour, ec="0.4", label=label) for label, colour in reversed(shown)])
    add_note(panels.figure, panels.left_out)
    return panels.figure


def _level(row: Row, kind: str, column: Callable[[str], str]) -> float:
    if row[column(kind)] is None:
        return math.nan
    if row[column(kind)]:
        return INTUITIVE if kind in row[column("intuitive")] else UNINTUITIVE
    # A continuum that has pooling or separating outcomes has one as a corner, which is listed.
    return UNDECIDED if kind == "hybrid" and row[column("continuum")] else ABSENT
