"""The notes under tables and figures: on equilibria that are not shown, and on what a proof trusts."""

import pyarrow as pa

from matrixgames.concepts import registry
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import tables

ONE_OF_SEVERAL = "Shows one equilibrium of each case; a case may have others."


def on_concept(experiment: Experiment, name: str, table: pa.Table) -> str:
    """Word the note under a concept's own table, in which the equilibria of a list are numbered."""
    is_list = 2 in _column(experiment, table, "number")
    return ONE_OF_SEVERAL if registry.concept(name).picks_one and not is_list else ""


def on_figures(experiment: Experiment, summary: pa.Table) -> str:
    """Word the note under figures, which draw every equilibrium that is listed."""
    if cut_short := _column(experiment, summary, "complete").count(False):
        return f"The time limit cut short the list of equilibria in {cut_short:,} of the cases."
    name, options = next(iter(experiment["concept"].items()))
    return ONE_OF_SEVERAL if registry.concept(name).picks_one and not options.get("all") else ""


def on_summary(experiment: Experiment, summary: pa.Table) -> str:
    """Word the note under the summary."""
    caveats = dict.fromkeys(filter(None, _column(experiment, summary, "proof")))
    sentences = [_on_payoffs(experiment, summary), *(f"The proof {caveat}." for caveat in caveats)]
    return " ".join(filter(None, sentences))


def _on_payoffs(experiment: Experiment, summary: pa.Table) -> str:
    """Say which equilibrium the payoffs belong to. All those of a constant-sum game pay the same."""
    cells = zip(*(_column(experiment, summary, name) for name in ("row_payoff", "lower")))
    is_general_sum = any(payoff is not None and bound is None for payoff, bound in cells)
    columns = registry.concept(next(iter(experiment["concept"]))).summary
    if not (is_general_sum and columns and "row_payoff" in columns.shown):
        return ""
    if set(_column(experiment, summary, "equilibria")) - {None, 0, 1}:
        return "Where a case has several equilibria, the payoffs are those of one."
    return on_figures(experiment, summary)


def _column(experiment: Experiment, table: pa.Table, name: str) -> list[object]:
    stored = tables.free_name(name, experiment["parameters"])
    return table[stored].to_pylist() if stored in table.column_names else []
