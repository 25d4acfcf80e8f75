"""How an experiment's first run closes on the exact answer, in a few cases across the sweep."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from matrixgames.charts.iterations import closing_bounds, iteration_axis
from matrixgames.charts.panels import labelled_artists
from matrixgames.charts.runs import run_label
from matrixgames.charts.style import add_note, new_figure
from matrixgames.charts.sweep import PLAYERS, Sweep, cut
from matrixgames.core.sampling import evenly
from matrixgames.documents.display import Row


def convergence(sweep: Sweep, traces: Mapping[str, list[Row]]) -> Figure:
    cases = evenly([row for row in sweep.rows if row["case"] in traces], 3)
    figure = new_figure(2.8)
    panels = figure.subplots(1, len(cases), squeeze=False)[0]
    for axes, case in zip(panels, cases):
        records = traces[case["case"]]
        if records[0]["lower"] is None:
            iterations = [record["iteration"] for record in records]
            for key, player in zip(("row_regret", "column_regret"), PLAYERS):
                axes.plot(iterations, [record[key] for record in records], label=f"regret of the {player}")
            iteration_axis(axes, iterations[-1])
        else:
            closing_bounds(axes, records, case["value"])
        axes.set_title(sweep.label(case))
    panels[0].set_ylabel(
        f"{'regret' if records[0]['lower'] is None else 'value'} in {cut(run_label(records[0]))}"
    )
    entries = labelled_artists(figure)
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=3)
    add_note(
        figure,
        [f"Shows {len(cases)} of the {len(traces):,} cases, evenly spaced." * (len(cases) < len(traces))],
    )
    return figure
