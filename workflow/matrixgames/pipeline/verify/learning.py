"""Check the learning runs: each checkpoint's figures by its weights, and its iteration by the config."""

from collections.abc import Sequence
from functools import cache

from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.games.choices import by_infoset
from matrixgames.games.forms import ExplicitGame, explicit
from matrixgames.learning.play import played_form
from matrixgames.learning.reading import read_runs
from matrixgames.learning.run import Run
from matrixgames.learning.trace import Trace, checkpoint_iterations
from matrixgames.pipeline.store import learning, migrations, parquet, tables, traces
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.store.traces import Played
from matrixgames.pipeline.verify.findings import Findings, as_of, has_table, same_row


def check(folder: Folder, games: Sequence[StoredGame], findings: Findings) -> list[Played]:
    """Check the runs, and return them, since the summary is derived from them."""
    runs = () if folder.experiment["play"] is None else read_runs(folder.experiment["play"])
    table, summary = folder.table("traces"), parquet.by_case(folder.table("summary"))
    checkpoints, played = parquet.by_case(table), []
    errors = _errors(folder, runs) if runs else {}
    for stored in (stored for stored in games if not stored.error):
        game, seconds = cache(stored.game), summary[stored.case][0].get("play_seconds")
        with findings.noting(stored.case):
            for run in runs:
                names = stored.case, run.name, run.seed
                if rows := [
                    row for row in checkpoints[stored.case] if (row["run"], row["run_seed"]) == names[1:]
                ]:
                    reached = _check_trace(explicit(game()), run, rows)
                    played.append(Played(*names, trace=rows, reached=reached, seconds=seconds))
                elif errors.get(names):
                    played.append(Played(*names, errors[names]))
                else:
                    raise CheckError(f"the run {run.name} is not stored")
    if not findings.faults and sum(len(run.trace) for run in played) != len(table):
        findings.faults.append("traces has rows that belong to no run of the config")
    if runs and not findings.faults:
        _compare_tables(folder, played, findings)
    return played


def _errors(folder: Folder, runs: Sequence[Run]) -> dict[tuple[str, str, int], str | None]:
    """Return the stored cause of each run's failure, by case, run and seed."""
    if folder.predates("learning"):
        errors = migrations.run_errors(folder.table("summary").to_pylist())
        return {(case, runs[0].name, runs[0].seed): error for case, error in errors.items()}
    if not folder.file("learning").exists():
        return {}
    rows = tables.without_parameters(folder.experiment, folder.table("learning")).to_pylist()
    return {(row["case"], row["run"], row["run_seed"]): row["error"] for row in rows}


def _check_trace(game: ExplicitGame, run: Run, rows: list[Row]) -> bool | None:
    """Check a run's checkpoints, and return whether it reached its `until`, if it has one."""
    trace = traces.trace_of(played_form(game, run), rows)
    if (trace.last is not None) != (run.keep == "last"):
        raise CheckError(f"the run {run.name} does not keep the iterates that the config asks for")
    for row, derived in zip(rows, traces.rows(trace, run)):
        derived = dict.fromkeys(row.keys() - {"case"}) | derived | {"method": run.method}
        same_row(row, derived, f"in the run {run.name}, at iteration {row['iteration']}, ")
    reached = None if run.until is None else trace.exploitability <= run.until
    expected = checkpoint_iterations(run.iterations, run.checkpoints)
    if reached and trace.iterations[-1] <= run.iterations:
        expected = [
            *(iteration for iteration in expected if iteration < trace.iterations[-1]),
            trace.iterations[-1],
        ]
    if list(trace.iterations) != expected:
        raise CheckError(f"the run {run.name} does not have the checkpoints that the config asks for")
    if run.method == "fictitious":
        _check_counts(trace, run)
    return reached


def _check_counts(trace: Trace, run: Run) -> None:
    """Check that the weights count the plays, in which a player's first information sets are all reached."""
    for infosets, weights in zip(trace.game.infosets, trace.weights):
        plays = [
            max((sum(counts) for _, counts in by_infoset(infosets, row)), default=0)
            for row in weights.tolist()
        ]
        each = plays[0] // trace.iterations[0] if run.has_mixed_start else 1
        if infosets and plays != [each * iteration for iteration in trace.iterations]:
            raise CheckError(
                f"in the run {run.name}, the counts of the plays do not add up to the iterations"
            )


def _compare_tables(folder: Folder, played: list[Played], findings: Findings) -> None:
    """Compare the tables of the runs, but for the timings, which nothing else records."""
    for name, (derived, _) in learning.tables_of(folder.experiment, played).items():
        if not has_table(findings, folder, name):
            continue
        stored = folder.table(name)
        derived = as_of(folder, stored, derived)
        with findings.noting(name):
            if stored.column_names != derived.column_names or len(stored) != len(derived):
                raise CheckError("it does not have the rows and columns that the traces give")
            unchecked = ["runtime_s", *migrations.WORDINGS * folder.is_older]
            derived = derived.drop_columns([name for name in unchecked if name in derived.column_names])
            for number, rows in enumerate(zip(stored.to_pylist(), derived.to_pylist()), 1):
                same_row(*rows, f"in row {number}, ")
