"""The figures of a sweep: its value or payoffs, its strategies, and a signalling game's kinds of outcome.

They are drawn from the stored tables. Each shows all of the data, or says what it leaves out.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from operator import itemgetter

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from matrixgames.charts.mixes import SweptEquilibria
from matrixgames.charts.panels import MISSING, Panels, add_key, cell_means, heat_map, name_axis
from matrixgames.charts.strategies import strategy_figure
from matrixgames.charts.style import add_note
from matrixgames.charts.sweep import SEED, Sweep, cut, drawable
from matrixgames.charts.values import Measure, value_figure
from matrixgames.checks.sequential import KINDS
from matrixgames.documents.display import Row

Payoffs = Mapping[str, Sequence[Sequence[Fraction]]]


def sweep_figures(
    sweep: Sweep,
    strategies: Iterable[Row],
    players: Sequence[str],
    payoffs: Payoffs | None = None,
    others: str = "",
) -> dict[str, Figure]:
    """Draw the figures, by file name: `value`, or `row_payoff` and `column_payoff`; and `strategies`.

    Args:
        strategies: the rows of the table of that name. Where a seed varies they are not drawn, since
            a strategy of one random game has nothing to do with its namesake in another.
        players: the two players' names, or one name for either player of a symmetric game.
        payoffs: by case, both payoffs of each listed equilibrium. The summary has only the first one's.
        others: the note on the equilibria that `strategies` lacks, if there may be any.
    """
    names = [cut(player, 20) for player in players]
    has_bounds = any(math.isfinite(drawable(row["lower"])) for row in sweep.rows)
    is_flat = len(names) == 1 and len({row["value"] for row in sweep.rows}) == 1  # as symmetry makes it
    equilibria = SweptEquilibria.of(() if SEED in sweep.axes else strategies, others)
    figures = {
        file: value_figure(sweep, measure)
        for file, measure in _measures(sweep, names, payoffs or {}, equilibria)
        if sweep.axes and not is_flat and (any(measure.numbers.values()) or (has_bounds and sweep.settings))
    }
    if equilibria.by_case:
        figures["strategies"] = strategy_figure(sweep, equilibria, names)
    if others and _is_general_sum(sweep) and not any((payoffs or {}).values()):
        for figure in figures.values():  # a PDF has no notes, and must not pass off a choice as the answer
            figure.suptitle("The equilibrium that was found", x=0.01, ha="left", size=8)
    return figures


def _is_general_sum(sweep: Sweep) -> bool:
    return any(row.get("row_payoff") and row["lower"] is None for row in sweep.rows)


def _measures(
    sweep: Sweep, players: Sequence[str], payoffs: Payoffs, equilibria: SweptEquilibria
) -> Iterator[tuple[str, Measure]]:
    if not _is_general_sum(sweep):
        values = {row["case"]: _drawn([row["value"]]) for row in sweep.rows}
        yield "value", Measure(sweep.headings.get("value", f"value to {players[0]}"), values)
        return
    for player, column in enumerate(("row_payoff", "column_payoff")):
        numbers = {
            row["case"]: _drawn([pair[player] for pair in payoffs.get(row["case"], ())] or [row[column]])
            for row in sweep.rows
        }
        name = sweep.headings.get(column, f"payoff of {players[player % len(players)]}")
        yield column, Measure(name, numbers, equilibria.note, equilibria.branch)


def _drawn(numbers: Iterable[str | float | Fraction | None]) -> list[float]:
    return [number for number in map(drawable, numbers) if not math.isnan(number)]


# Where in a sweep of a signalling game each kind of outcome exists.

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
    settings = Sweep(rows, {DRAW if name == SEED else name: values for name, values in sweep.axes.items()})
    across, up = [*settings.richest(2), KIND][:2]
    by_kind = Sweep(rows, {**settings.axes, KIND: list(KINDS)}, sweep.headings)
    panels = Panels.of(by_kind, [across, up], 1.7)
    tables = [cell_means(by_kind, cases, [across, up], itemgetter(LEVEL)) for _, cases in panels.each]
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
    add_note(panels.figure, [panels.left_out])
    return panels.figure


def _level(row: Row, kind: str, column: Callable[[str], str]) -> float:
    if row[column(kind)] is None:
        return math.nan
    if row[column(kind)]:
        return INTUITIVE if kind in row[column("intuitive")] else UNINTUITIVE
    # A continuum that has pooling or separating outcomes has one as a corner, which is listed.
    return UNDECIDED if kind == "hybrid" and row[column("continuum")] else ABSENT
