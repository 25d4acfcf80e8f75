"""The figures of an experiment's learning runs."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from matrixgames.pipeline.store import parquet
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.parquet import Row
from matrixgames.reporting.charts.convergence import convergence
from matrixgames.reporting.charts.sweep import Sweep


def learning_figures(folder: Folder, summary: Sequence[Row]) -> dict[str, Figure]:
    columns = ["case", "method", "iteration", "lower", "upper", "row_regret", "column_regret"]
    # Past the range of floats there is nothing to draw.
    traces = {
        case: records
        for case, records in parquet.by_case(folder.table("traces").select(columns)).items()
        if all(abs(record[name] or 0) < 1e300 for record in records for name in columns[3:])
    }
    sweep = Sweep.of(summary, list(folder.experiment["parameters"]))
    return {"convergence": convergence(sweep, traces)} if traces else {}
