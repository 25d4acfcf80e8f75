"""Draw an experiment's figures."""

from pathlib import Path

from matrixgames.formats import files
from matrixgames.pipeline import store
from matrixgames.pipeline.steps.job import Job
from matrixgames.reporting import drawing
from matrixgames.reporting.charts.convergence import convergence
from matrixgames.reporting.charts.strategies import played_strategies
from matrixgames.reporting.charts.sweep import Sweep
from matrixgames.reporting.charts.values import value_figures


def run(job: Job) -> None:
    summary = store.read(job.input("summary"))
    rows, names = summary.to_pylist(), store.stamp(summary)["experiment"]["parameters"]
    values = {name: list(dict.fromkeys(row[name] for row in rows)) for name in names}
    sweep = Sweep(rows, {name: own for name, own in values.items() if len(own) > 1})
    figures = dict(value_figures(sweep))

    columns = ["case", "role", "number", "player", "infoset", "strategy", "probability"]
    strategies: dict[str, list] = {}
    for row in store.rows(job.input("strategies"), columns):
        if (row["role"], row["number"]) == ("equilibrium", 1):
            strategies.setdefault(row["case"], []).append(row)
    if strategies:
        figures["strategies"] = played_strategies(sweep, strategies)
    columns = ["case", "method", "iteration", "lower", "upper", "row_regret", "column_regret"]
    # Past the range of floats there is nothing to draw.
    traces = {
        case: records
        for case, records in store.by_case(job.input("traces"), columns).items()
        if all(abs(record[name] or 0) < 1e300 for record in records for name in columns[3:])
    }
    if traces:
        figures["convergence"] = convergence(sweep, traces)

    with files.replacing(Path(job.output("folder"))) as folder:
        folder.mkdir()
        for name, figure in figures.items():
            drawing.save(figure, folder / name)
