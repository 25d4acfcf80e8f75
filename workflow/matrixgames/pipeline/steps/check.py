"""The last step: fail the run if a case failed or a paper's figure differs, once everything is written."""

import logging
from pathlib import Path

from matrixgames.errors import CheckError
from matrixgames.formats import files
from matrixgames.pipeline.store import parquet

LISTED = 10
log = logging.getLogger("matrixgames")


def run(
    summaries: list[Path], comparison: list[Path], report: Path, left_out: list[str], passed: Path
) -> None:
    if left_out:
        log.info(f"notice: the report leaves out what other configs have built here: {', '.join(left_out)}")
    faults = [
        f"{path.parent.name}: {row['case']}: {row['error']}"
        for path in summaries
        for row in parquet.rows(path, ["case", "error"])
        if row["error"]
    ]
    faults += [
        f"{path.parent.name}: formulas: {row['error']}"
        for path in (summary.with_name("formulas.parquet") for summary in summaries)
        if path.exists()
        for row in parquet.rows(path, ["error"])
        if row["error"]
    ]
    faults += [
        f"mismatch: {row['paper']}, {row['item']}: printed {row['published']}, computed {row['computed']}"
        + (f" ({row['note']})" if row["note"] else "")
        for path in comparison
        for row in parquet.rows(path)
        if row["status"] == "mismatch"
    ]
    if faults:
        more = [f"and {len(faults) - LISTED:,} more"] * (len(faults) > LISTED)
        heading = f"{len(faults):,} failed; everything else is in {report}"
        raise CheckError("\n  ".join([heading, *faults[:LISTED], *more]))
    files.write_text(passed, "")
    log.info(f"Every check passed. Open {report}")
