"""Check the stored runs: each checkpoint's figures by its weights, and its iteration by the config."""

from collections.abc import Sequence

from matrixgames.errors import CheckError
from matrixgames.learning.play import played_form
from matrixgames.learning.run import Run, read_runs
from matrixgames.learning.trace import checkpoint_iterations
from matrixgames.pipeline.store import parquet, traces
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.store.parquet import Row
from matrixgames.pipeline.verify.findings import Findings, same_row


def check(folder: Folder, stored: Sequence[StoredGame], findings: Findings) -> list[Row]:
    """Returns the runs as rows of `schema.RUNS`, from which the summary is derived."""
    runs = () if folder.experiment["play"] is None else read_runs(folder.experiment["play"])
    table, summary = folder.table("traces"), parquet.by_case(folder.table("summary"))
    by_case, found, used = parquet.by_case(table), [], 0
    for one in stored:
        errors = iter(
            f"; {summary[one.case][0]['error'] or ''}".split("; play: ")[1:] if summary[one.case] else ()
        )
        for run in () if one.error else runs:
            rows = [row for row in by_case[one.case] if (row["run"], row["seed"]) == (run.name, run.seed)]
            used += len(rows)
            with findings.noting(one.case):
                if not rows and not (error := next(errors, None)):
                    raise CheckError(f"the run {run.name} is not stored")
                played = _played(one, run, rows) if rows else {"error": error}
                found.append({"case": one.case, "seconds": summary[one.case][0].get("play_seconds")} | played)
    if used != len(table):
        findings.faults.append("traces has rows that belong to no run of the config")
    return found


def _played(one: StoredGame, run: Run, rows: list[Row]) -> Row:
    trace = traces.trace_of(played_form(one.game(), run.method), rows)
    for row, derived in zip(rows, traces.rows(trace, run)):
        same_row(row, derived | {"method": run.method}, f"at iteration {row['iteration']}, ")
    reached = None if run.until is None else trace.exploitability <= run.until
    expected = checkpoint_iterations(run.iterations, run.checkpoints)
    if reached and trace.iterations[-1] <= run.iterations:
        expected = [*(one for one in expected if one < trace.iterations[-1]), trace.iterations[-1]]
    if list(trace.iterations) != expected:
        raise CheckError(f"the run {run.name} does not have the checkpoints that the config asks for")
    return {"error": None, "reached": reached, "trace": rows}
