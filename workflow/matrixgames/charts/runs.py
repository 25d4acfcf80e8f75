"""Stored traces, grouped by run, and the names under which runs are shown."""

from collections.abc import Iterable, Mapping

from matrixgames.documents.display import Row
from matrixgames.learning.registry import run_label

Runs = Mapping[str, list[list[Row]]]  # for each run's name: the checkpoints of each case and seed


def by_run(checkpoints: Iterable[Row]) -> Runs:
    traces: dict[tuple[str, str, int], list[Row]] = {}
    for row in checkpoints:
        traces.setdefault((row["run"], row["case"], row["run_seed"]), []).append(row)
    runs: dict[str, list[list[Row]]] = {}
    for (name, _, _), trace in traces.items():
        runs.setdefault(name, []).append(trace)
    return runs


def label_of(trace: list[Row]) -> str:
    return run_label(trace[0]["run"], trace[0]["method"])
