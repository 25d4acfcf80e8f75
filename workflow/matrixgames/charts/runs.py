"""Stored traces, grouped by run, and the names under which runs are shown."""

from collections.abc import Iterable, Mapping
from typing import Any

from matrixgames.documents.display import Row
from matrixgames.learning import dynamic

Runs = Mapping[str, list[list[Row]]]  # for each run's name: the checkpoints of each case and seed


def by_run(checkpoints: Iterable[Row]) -> Runs:
    traces: dict[tuple[str, str, int], list[Row]] = {}
    for row in checkpoints:
        traces.setdefault((row["run"], row["case"], row["run_seed"]), []).append(row)
    runs: dict[str, list[list[Row]]] = {}
    for (name, _, _), trace in traces.items():
        runs.setdefault(name, []).append(trace)
    return runs


def run_label(row: Mapping[str, Any]) -> str:
    """The run's own name, or its method's name in the literature."""
    name, method = row["run"], row["method"]
    return dynamic.title(method) if dynamic.SPELLINGS.get(name, name) == method else str(name)
