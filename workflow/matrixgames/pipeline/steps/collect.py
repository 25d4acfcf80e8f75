"""Join an experiment's batches into its tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from matrixgames.families.family import text_of
from matrixgames.pipeline import grid, render, schema, store, verdict
from matrixgames.pipeline.records import Row
from matrixgames.pipeline.settings import Experiment
from matrixgames.pipeline.steps.job import Job


def run(job: Job) -> None:
    experiment, answers, runs = job.experiment, job.inputs["answers"], job.inputs["runs"]
    store.concatenate(job.output("games"), map(store.read, job.inputs["games"]), schema.GAMES)
    store.concatenate(job.output("strategies"), _unnested(answers, "strategies"), schema.STRATEGIES)
    store.concatenate(job.output("evidence"), _unnested(answers, "evidence"), schema.EVIDENCE)
    store.concatenate(job.output("traces"), _unnested(runs, "trace"), schema.TRACES)
    summary = _summary(experiment, job.inputs["summaries"], runs)
    shown = _shown(experiment, summary)
    about = {"title": job.name, "shown": shown, "experiment": job.settings}
    render.write_all(Path(job.output("summary")), summary, about)


def _unnested(paths: Sequence[str], column: str) -> Iterator[pa.Table]:
    for path in paths:
        table = store.read(path)
        table = table.filter(table[column].is_valid())
        cases, nested = table["case"].combine_chunks(), table[column].combine_chunks()
        if pa.types.is_list(nested.type):
            cases, nested = cases.take(pc.list_parent_indices(nested)), nested.flatten()
        yield pa.Table.from_struct_array(nested).add_column(0, "case", cases)


def _summary(experiment: Experiment, summaries: Sequence[str], runs: Sequence[str]) -> pa.Table:
    rows: dict[str, Row] = {row["case"]: row for path in summaries for row in store.rows(path)}
    for played in (played for path in runs for played in store.rows(path)):
        row = rows[played["case"]]
        if played["error"]:
            row["error"] = "; ".join(filter(None, [row["error"], f"play: {played['error']}"]))
        else:
            row |= verdict.of_trace(played["trace"][-1])
    cases = list(grid.cases(experiment))
    table = pa.Table.from_pylist([rows[case.key] for case in cases], schema.SUMMARY)
    always = schema.ALWAYS.names + ["best_found", "upper_bound", "colouring"] * experiment.is_compact_square
    table = table.select([name for name in table.column_names if name in always or _has(table, name)])
    for position, name in enumerate(cases[0].parameters):
        values = [case.parameters[name] for case in cases]
        column = [value if isinstance(value, int | str) else text_of(value) for value in values]
        table = table.add_column(position, name, pa.array(column))
    return table


def _has(table: pa.Table, name: str) -> bool:
    return name in table.column_names and table[name].null_count < len(table)


def _shown(experiment: Experiment, summary: pa.Table) -> list[str]:
    """The columns worth a reader's time. None of them is a timing, so a rendered table is reproducible."""
    bounds = ["lower", "upper"] if summary["lower"].null_count < summary["value"].null_count else []
    learning = ["play_lower", "play_upper"] if _has(summary, "play_lower") else ["play_regret"]
    candidates = [
        *("best_found", "upper_bound", "solver_bound", "probability", "value_exact", "value", *bounds),
        *("row_payoff", "column_payoff", "row_security", "column_security", "equilibria", "components"),
        *(*learning, "status", "error"),
    ]
    return [*experiment.parameters, *(name for name in candidates if _has(summary, name))]
