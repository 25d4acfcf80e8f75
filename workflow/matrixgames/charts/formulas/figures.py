"""The figure of one set of formulas, or of one for each combination of an experiment's other parameters."""

from matplotlib.figure import Figure

from matrixgames.charts.formulas import curves
from matrixgames.charts.formulas.atlas import atlas
from matrixgames.charts.formulas.outcome_curves import outcome_curves
from matrixgames.parametric.presentation.description import Labelled


def figure(results: Labelled) -> Figure:
    """Draw formulas that all have the same parameters."""
    first = results[0][1]
    if first.regions:
        return atlas(results)
    if not all(found.constant_sum for _, found in results):
        return outcome_curves(results)
    return curves.value_and_strategies(first) if len(results) == 1 else curves.values(results)
