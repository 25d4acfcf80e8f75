"""The last step: fail the run if a case failed or a paper's figure differs, once everything is written."""

import json
import logging
from pathlib import Path

from matrixgames.core.errors import CheckError
from matrixgames.runtime import files

LISTED = 10
log = logging.getLogger("matrixgames")


def run(faults: Path, report: Path, left_out: list[str], passed: Path) -> None:
    if left_out:
        log.info(f"notice: the report leaves out what other configs have built here: {', '.join(left_out)}")
    if found := json.loads(faults.read_text(encoding="utf-8")):
        more = [f"and {len(found) - LISTED:,} more"] if len(found) > LISTED else []
        heading = f"{len(found):,} failed; everything else is in {report}"
        raise CheckError("\n  ".join([heading, *found[:LISTED], *more]))
    files.write_text(passed, "")
    log.info(f"Every check passed. Open {report}")
