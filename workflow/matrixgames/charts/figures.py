"""The figures of a sweep, from its stored tables. Each shows all of the data, or says what it leaves out."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from matplotlib.figure import Figure

from matrixgames.charts.mixes import equilibria_of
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
) -> dict[str, Figure]:
    """By file name: `value`, or `row_payoff` and `column_payoff`; and `strategies`.

    Args:
        summary: the rows of the table of that name.
        parameters: the names of its columns that are parameters.
        strategies: the rows of the table of that name.
        players: the two players' names.
        payoffs: by case, both payoffs of each listed equilibrium. The summary has only the first one's.
    """
    sweep, names = Sweep.of(summary, parameters), [cut(player, 20) for player in players]
    has_bounds = any(math.isfinite(drawable(row["lower"])) for row in summary)
    figures = {
        file: value_figure(sweep, measure)
        for file, measure in _measures(sweep, names, payoffs or {})
        if sweep.axes and (any(measure.numbers.values()) or (has_bounds and sweep.settings))
    }
    if found := equilibria_of(strategies):
        figures["strategies"] = strategy_figure(sweep, found, names)
    return figures


def _measures(sweep: Sweep, players: Sequence[str], payoffs: Payoffs) -> Iterator[tuple[str, Measure]]:
    if not any(row.get("row_payoff") and row["lower"] is None for row in sweep.rows):
        values = {row["case"]: _drawn([row["value"]]) for row in sweep.rows}
        yield "value", Measure(f"value to {players[0]}", values)
        return
    for player, column in enumerate(("row_payoff", "column_payoff")):
        numbers = {
            row["case"]: _drawn([pair[player] for pair in payoffs.get(row["case"], ())] or [row[column]])
            for row in sweep.rows
        }
        yield column, Measure(f"payoff of {players[player]}", numbers, _unlisted(sweep, payoffs))


def _drawn(numbers: Iterable[str | float | Fraction | None]) -> list[float]:
    return [number for number in map(drawable, numbers) if not math.isnan(number)]


def _unlisted(sweep: Sweep, payoffs: Payoffs) -> str:
    """Which equilibria a figure of payoffs lacks."""
    if not any(payoffs.values()):
        alone = all(row.get("equilibria") == 1 and row.get("complete") for row in sweep.rows)
        return "" if alone else "Shows one equilibrium of each case; a case may have others."
    cut_short = sum(row.get("complete") is False for row in sweep.rows)
    return f"The time limit cut short the list of equilibria in {cut_short:,} of the cases." * (cut_short > 0)
