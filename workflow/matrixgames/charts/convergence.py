"""How an experiment's first run closes on the exact answer, in a few cases across the sweep."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from matrixgames.charts.iterations import approach
from matrixgames.charts.panels import labelled_artists
from matrixgames.charts.runs import label_of
from matrixgames.charts.style import add_note, new_figure
from matrixgames.charts.sweep import PLAYERS, Sweep, cut
from matrixgames.core.limits import evenly
from matrixgames.documents.display import Row


def convergence(sweep: Sweep, traces: Mapping[str, list[Row]]) -> Figure:
    cases = evenly([row for row in sweep.rows if row["case"] in traces], 3)
    figure = new_figure(2.8)
    panels = figure.subplots(1, len(cases), squeeze=False)[0]
    players = [f"the {player}" for player in PLAYERS]
    for axes, case in zip(panels, cases):
        quantity = approach(axes, traces[case["case"]], case["value"], players)
        axes.set_title(sweep.label(case))
    panels[0].set_ylabel(f"{quantity} in {cut(label_of(traces[cases[0]['case']]))}")
    entries = labelled_artists(figure)
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=3)
    if len(cases) < len(traces):
        add_note(figure, [f"Shows {len(cases)} of the {len(traces):,} cases, evenly spaced."])
    return figure
