"""The figures of a sweep, from its stored tables. Each shows all of the data, or says what it leaves out."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from matplotlib.figure import Figure

from matrixgames.charts.mixes import SweptEquilibria
from matrixgames.charts.strategies import strategy_figure
from matrixgames.charts.sweep import Sweep, cut, drawable
from matrixgames.charts.values import Measure, value_figure
from matrixgames.documents.display import Row

Payoffs = Mapping[str, Sequence[tuple[Fraction, Fraction]]]


def sweep_figures(
    summary: Sequence[Row],
    parameters: Sequence[str],
    strategies: Iterable[Row],
    players: Sequence[str],
    payoffs: Payoffs | None = None,
    others: str = "",
) -> dict[str, Figure]:
    """Draw the figures, by file name: `value`, or `row_payoff` and `column_payoff`; and `strategies`.

    Args:
        summary: the rows of the table of that name.
        parameters: the names of its columns that are parameters.
        strategies: the rows of the table of that name.
        players: the two players' names.
        payoffs: by case, both payoffs of each listed equilibrium. The summary has only the first one's.
        others: the note on the equilibria that `strategies` lacks, if there may be any.
    """
    sweep, names = Sweep.of(summary, parameters), [cut(player, 20) for player in players]
    has_bounds = any(math.isfinite(drawable(row["lower"])) for row in summary)
    found = SweptEquilibria.of(strategies, others)
    figures = {
        file: value_figure(sweep, measure)
        for file, measure in _measures(sweep, names, payoffs or {}, found)
        if sweep.axes and (any(measure.numbers.values()) or (has_bounds and sweep.settings))
    }
    if found.by_case:
        figures["strategies"] = strategy_figure(sweep, found, names)
    if others and _is_general_sum(sweep) and not any((payoffs or {}).values()):
        for figure in figures.values():  # a PDF has no notes, and must not pass off a choice as the answer
            figure.suptitle("The equilibrium that was found", x=0.01, ha="left", size=8)
    return figures


def _is_general_sum(sweep: Sweep) -> bool:
    return any(row.get("row_payoff") and row["lower"] is None for row in sweep.rows)


def _measures(
    sweep: Sweep, players: Sequence[str], payoffs: Payoffs, found: SweptEquilibria
) -> Iterator[tuple[str, Measure]]:
    if not _is_general_sum(sweep):
        values = {row["case"]: _drawn([row["value"]]) for row in sweep.rows}
        yield "value", Measure(f"value to {players[0]}", values)
        return
    for player, column in enumerate(("row_payoff", "column_payoff")):
        numbers = {
            row["case"]: _drawn([pair[player] for pair in payoffs.get(row["case"], ())] or [row[column]])
            for row in sweep.rows
        }
        yield column, Measure(f"payoff of {players[player]}", numbers, found.note, found.branch)


def _drawn(numbers: Iterable[str | float | Fraction | None]) -> list[float]:
    return [number for number in map(drawable, numbers) if not math.isnan(number)]
