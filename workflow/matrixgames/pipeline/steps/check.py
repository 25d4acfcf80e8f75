"""The last step: fail the run if a case failed or a paper's figure differs, once everything is written."""

from pathlib import Path

from matrixgames.errors import CheckError
from matrixgames.formats import files
from matrixgames.pipeline import store
from matrixgames.pipeline.steps.job import Job, log

LISTED = 10


def run(job: Job) -> None:
    faults = [
        f"{Path(path).parent.name}: {row['case']}: {row['error']}"
        for path in job.inputs["summaries"]
        for row in store.read(path).select(["case", "error"]).to_pylist()
        if row["error"]
    ]
    faults += [
        f"mismatch: {row['paper']}, {row['item']}: printed {row['published']}, computed {row['computed']}"
        + (f" ({row['note']})" if row["note"] else "")
        for path in job.inputs["comparison"]
        for row in store.rows(path)
        if row["status"] == "mismatch"
    ]
    if faults:
        more = [f"and {len(faults) - LISTED:,} more"] * (len(faults) > LISTED)
        heading = f"{len(faults):,} failed; everything else is in {job.input('report')}"
        raise CheckError("\n  ".join([heading, *faults[:LISTED], *more]))
    files.write_text(Path(job.output("passed")), "")
    log.info(f"Every check passed. Open {job.input('report')}")
