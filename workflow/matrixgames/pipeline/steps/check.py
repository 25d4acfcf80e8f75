"""The last step: fail the run if a case failed or a printed figure differs, once everything is written."""

import json

from matrixgames.core.errors import CheckError
from matrixgames.pipeline.job import Job, log
from matrixgames.pipeline.paths import WORK

LISTED = 10


def run(job: Job) -> None:
    """Write the file `passed`, or raise CheckError with the first faults."""
    report = job.input("report")
    if faults := json.loads(job.input("faults").read_bytes()):
        more = [f"and {len(faults) - LISTED:,} more"] if len(faults) > LISTED else []
        heading = f"{len(faults):,} failed; everything else is in {report}"
        raise CheckError("\n  ".join([heading, *faults[:LISTED], *more]))
    (job.out / WORK).mkdir()
    (job.out / WORK / "passed").touch()
    log.info(f"Every check passed. Open {report}")
