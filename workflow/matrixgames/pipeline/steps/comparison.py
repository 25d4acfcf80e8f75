"""Both papers' comparisons as one table, with the differences first."""

from pathlib import Path

import pyarrow as pa

from matrixgames.papers.comparison import STATUSES
from matrixgames.pipeline import render, store
from matrixgames.pipeline.steps.job import Job


def run(job: Job) -> None:
    rows = [row for path in job.inputs["parts"] for row in store.rows(path)]
    rows.sort(key=lambda row: STATUSES.index(row["status"]))
    about = {"title": "Each printed figure beside the computed one"}
    render.write_all(Path(job.output("table")), pa.Table.from_pylist(rows), about)
