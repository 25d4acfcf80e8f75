"""Check each stored answer again, and hold every table of an experiment against what the checks give."""

from collections import Counter
from collections.abc import Collection
from itertools import filterfalse

import pyarrow as pa

from matrixgames.concepts import registry, solving
from matrixgames.concepts.result import Request
from matrixgames.core.errors import CheckError, InputError
from matrixgames.documents.display import Row
from matrixgames.games.game import Game
from matrixgames.pipeline import generation, grid, targets
from matrixgames.pipeline.store import answers, parquet, tables
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.traces import Played
from matrixgames.pipeline.verify import formulas, games, learning
from matrixgames.pipeline.verify.findings import (
    Findings,
    as_of,
    has_table,
    have_records,
    same_renderings,
    same_table,
)


def check(folder: Folder, findings: Findings, run_code: bool) -> None:
    experiment = folder.experiment
    stored, rows = list(folder.games()), folder.answers()
    keys = [case.key for case in grid.cases(experiment)]
    _one_each(findings, "game", [one.case for one in stored], keys)
    for name in experiment["concept"]:
        _one_each(
            findings, f"answer for {name}", [row["case"] for row in rows if row["concept"] == name], keys
        )
    if len(rows) > len(keys) * len(experiment["concept"]):
        findings.faults.append("answers has rows that the config does not ask for")
    _same_config(folder, findings)
    if findings.faults:
        return
    checked, remake = tables.by_question(rows), games.check(folder, stored, findings, run_code)
    for one in stored:
        with findings.noting(one.case):
            game = None if one.error else games.for_recheck(one, remake, findings)
            for k, request in enumerate(generation.requests(experiment)):
                answer = checked[one.case, request.concept]
                answer["rows"] = _rechecked(game, request, answer, k == 0, findings)
            findings.checked += any(checked[one.case, name]["rows"] for name in experiment["concept"])
    runs = learning.check(folder, stored, findings)
    if not findings.faults:
        _compare_tables(folder, checked, runs, findings)
    if experiment["formulas"] and not findings.faults:
        formulas.check(folder, stored, findings, run_code)
    have_records(findings, targets.renderings(folder.path, targets.FURTHER))


def _same_config(folder: Folder, findings: Findings) -> None:
    config = folder.stamp["experiment"]
    for name in () if folder.is_format_1 else filterfalse(folder.predates, targets.TABLES):
        if parquet.stamp_of(folder.file(name)).get("experiment", config) != config:
            findings.faults.append(f"{name} was written for another config than the summary")


def _one_each(findings: Findings, what: str, stored: list[str], keys: Collection[str]) -> None:
    counts = Counter(stored)
    findings.faults += [
        f"{key}: the config has this case, but its {what} is not stored" for key in keys if not counts[key]
    ]
    findings.faults += [
        f"{key}: its {what} is stored {count} times" for key, count in counts.items() if count > 1
    ]
    findings.faults += [
        f"{key}: its {what} is stored, but the config has no such case" for key in counts.keys() - keys
    ]


def _rechecked(
    game: Game | None, request: Request, answer: Row, is_first: bool, findings: Findings
) -> dict[str, str] | None:
    """Check an answer, and return its rows, or None if it failed. `game` is None if it was not made."""
    if not answer["candidate"]:
        if not answer["error"]:
            raise CheckError("it is marked as failed, with no cause")
        if game is not None and _has_fallback(game, request):
            raise CheckError("it is marked as failed, but a run leaves at least bounds for such a game")
        findings.notice(f"{answer['case']}: it failed when it was run, so there is no answer to check")
        return None
    if game is None:
        raise CheckError("it has an answer, though its game could not be made")
    candidate = answers.from_text(answer["candidate"])
    if not candidate.complete and not answer["error"]:
        raise CheckError("its answer is marked as cut short, with no cause")
    if unverified := registry.concept(request.concept).presentation.unverified(request):
        findings.notice(unverified)
    return answers.rows(solving.check(*solving.prepared(game, request), candidate), request.concept, is_first)


def _has_fallback(game: Game, request: Request) -> bool:
    try:
        game, request = solving.prepared(game, request)
        return registry.concept(request.concept).fallback(game, request) is not None
    except InputError:
        return False


def _compare_tables(folder: Folder, checked: tables.Checked, runs: list[Played], findings: Findings) -> None:
    experiment = folder.experiment
    summary, shown = tables.summary(experiment, checked, runs)
    if folder.table("summary")["case"].to_pylist() != summary["case"].to_pylist():
        findings.faults.append("the summary does not have the config's cases, once each and in order")
    _compare_shown(folder, "summary", summary, shown, folder.stamp.get("title", findings.name), findings)
    _compare(folder, "strategies", tables.strategies(experiment, checked), findings)
    _compare(folder, "states", tables.of_concept(experiment, checked, "states"), findings)
    evidence = tables.of_concept(experiment, checked, "evidence")
    # `nodes` is a record of effort, which a better search may change.
    _compare(folder, "evidence", evidence, findings, unchecked=["nodes"])
    for name in filterfalse(folder.predates, targets.concept_tables(experiment)):
        table, shown = tables.of_question(experiment, checked, name)
        _compare_shown(folder, name, table, shown, "", findings)


def _compare(
    folder: Folder, name: str, derived: pa.Table, findings: Findings, unchecked: Collection[str] = ()
) -> None:
    if not folder.predates(name):
        stored = folder.table(name)
        same_table(findings, name, stored, as_of(folder, stored, derived), unchecked)


def _compare_shown(
    folder: Folder, name: str, derived: pa.Table, shown: list[str], title: str, findings: Findings
) -> None:
    if not has_table(findings, folder, name):
        return
    stored = folder.table(name)
    before = len(findings.faults)
    same_table(findings, name, stored, as_of(folder, stored, derived))
    if len(findings.faults) == before:
        # Which columns are kept and shown was for the release that wrote the table to choose.
        about: Row = {"title": title, "shown": shown, "experiment": folder.experiment}
        about |= {"format_version": folder.version} | parquet.stamp(stored)
        table = (
            derived.select(stored.column_names)
            if {*stored.column_names} <= {*derived.column_names}
            else stored
        )
        same_renderings(findings, folder.file(name), parquet.stamped(table, **about))
