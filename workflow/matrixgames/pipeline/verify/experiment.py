"""Check each stored game and answer again, and compare an experiment's tables with what the checks give."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import pyarrow as pa

from matrixgames.concepts import registry, solving
from matrixgames.concepts.concept import Request, Result
from matrixgames.core.errors import CheckError, InputError
from matrixgames.documents.display import Row
from matrixgames.games.forms import explicit
from matrixgames.games.game import Game
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.pipeline import generation, grid, targets
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import answers, measures, migrations, parquet, tables
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.store.traces import Played
from matrixgames.pipeline.verify import formulas, learning
from matrixgames.pipeline.verify.findings import Findings, as_of, has_table, same_table
from matrixgames.runtime import isolation

Remake = Callable[[str], Game]  # makes a case's game from its source


def check(folder: Folder, findings: Findings, has_source: bool, run_code: bool) -> None:
    """Check one experiment. `has_source` says that the user's files are as they were in the run."""
    experiment, cases = folder.experiment, {case.key: case for case in grid.cases(folder.experiment)}
    games, stored_answers = list(folder.games()), folder.answers()
    _check_listing(folder, list(cases), games, stored_answers, findings)
    if findings.faults:
        return
    source = _with_source(folder, findings, has_source, run_code)
    remake = source and isolation.surroundings_restored(os.environ.copy())(generation.maker(source))
    _check_games(folder, games, remake, findings)
    checked, measured = tables.by_question(stored_answers), _stored_measures(folder, findings)
    remeasured: list[Row] = []
    remeasures = bool(experiment["measures"] and run_code and has_source)
    failed_measures = {row["case"] for row in measured if row.get(measures.MEASURES_ERROR)}
    for stored in games:
        with findings.noting(stored.case):
            case, game = cases[stored.case], None if stored.error else _for_recheck(stored, remake, findings)
            for position, request in enumerate(generation.requests(experiment, case)):
                answer = checked[case.key, request.concept]
                result = _rechecked(game, request, answer, findings)
                if result and game and not folder.is_older:
                    result = result.in_behaviour(game)
                answer["rows"] = result and answers.rows(result, request.concept, is_first=position == 0)
                if remeasures and result and not (position or answer["error"] or case.key in failed_measures):
                    remeasured += measures.rows(experiment, case, result)
            findings.checked += any(checked[case.key, name]["rows"] for name in experiment["concept"])
    runs = learning.check(folder, games, findings)
    if not findings.faults:
        _compare_tables(folder, checked, runs, measured, findings)
    if remeasures and not findings.faults:
        failures = [row for row in measured if row["case"] in failed_measures]
        _compare(
            folder,
            "measures",
            tables.for_people(experiment, measures.table(remeasured + failures))[0],
            findings,
        )
    elif experiment["measures"]:
        findings.notice("the measures were not taken again, since that would run your code; --run-code does")
    if experiment["formulas"] and not findings.faults:
        formulas.check(folder, games, source, findings)


def _check_listing(
    folder: Folder,
    cases: list[str],
    games: Sequence[StoredGame],
    stored_answers: list[Row],
    findings: Findings,
) -> None:
    """Check that each case is stored once, that nothing else is, and that all tables are of one config."""
    concepts, config = folder.experiment["concept"], folder.stamp["experiment"]
    _once_each(findings, "game", [stored.case for stored in games], cases)
    for name in concepts:
        answered = [row["case"] for row in stored_answers if row["concept"] == name]
        _once_each(findings, f"answer for {name}", answered, cases)
    if len(stored_answers) > len(cases) * len(concepts):
        findings.faults.append("answers has rows that the config does not ask for")
    for name in targets.TABLES if folder.version > 1 else ():
        if (
            not folder.predates(name)
            and parquet.stamp_of(folder.file(name)).get("experiment", config) != config
        ):
            findings.faults.append(f"{name} was written for another config than the summary")


def _once_each(findings: Findings, what: str, stored: list[str], cases: Collection[str]) -> None:
    counts, faults = Counter(stored), findings.faults
    faults += [
        f"{key}: the config has this case, but its {what} is not stored" for key in cases if not counts[key]
    ]
    faults += [f"{key}: its {what} is stored {count} times" for key, count in counts.items() if count > 1]
    faults += [
        f"{key}: its {what} is stored, but the config has no such case" for key in counts.keys() - cases
    ]


def _with_source(folder: Folder, findings: Findings, has_source: bool, run_code: bool) -> Experiment | None:
    """Return the experiment with its paths as they are from here, if its games can be made again."""
    experiment = folder.experiment.copy()
    if grid.family_name(experiment):
        return experiment
    if not experiment["file"] and not run_code:
        findings.notice("the games were not made again, since that would run your code; --run-code does")
        return None
    if experiment["file"]:
        experiment["file"] = os.path.normpath(folder.workdir / experiment["file"])
    return experiment if has_source else None


def _check_games(
    folder: Folder, games: Sequence[StoredGame], remake: Remake | None, findings: Findings
) -> None:
    """Check that each stored game is the one that its case names, and that its source makes."""
    for stored in games:
        if stored.row["digest"] != stored.digest():
            findings.faults.append(f"{stored.case}: its game is not the one that was stored for it")
    nodes = sum(len(stored.nodes.movers) for stored in games if stored.nodes)
    if not folder.predates("nodes") and len(folder.table("nodes")) != nodes:
        findings.faults.append("nodes has rows that belong to no game")
    if remake is None:
        return
    contents = {stored.case: stored.game().content() for stored in games if not stored.error}
    everywhere = set(contents.values())
    for stored in games:
        try:
            with warnings.catch_warnings(action="ignore"):
                game = remake(stored.case)
        except InputError as error:
            if not stored.error:
                findings.notice(f"not every game could be made again: {error}")
            continue
        if folder.is_older and game.kind == "tree" and stored.row["kind"] == "matrix":
            game = normal_form(explicit(game))
        if stored.error:  # as for lack of memory or time
            findings.notice(f"{stored.case}: its game could not be made in the run, but can be here")
        elif game.content() == contents[stored.case]:
            continue
        elif folder.is_older and folder.experiment["file"] and game.content() not in everywhere:
            findings.notice("this release reads the file otherwise than the run did, or it has been edited")
        else:
            findings.faults.append(
                f"{stored.case}: the stored game is not the one that its source makes for this case"
            )


def _for_recheck(stored: StoredGame, remake: Remake | None, findings: Findings) -> Game:
    """Return the game that a case's answers are checked against, and say what that takes on trust."""
    game = stored.game()
    if game.caveat:
        findings.notice(f"the proof {game.caveat}")
    if game.is_whole:
        return game
    if remake:
        return remake(stored.case)
    findings.notice(
        "the arithmetic was redone on the stored payoffs and best responses; "
        "asking your functions for them again needs --run-code"
    )
    return game


def _rechecked(game: Game | None, request: Request, answer: Row, findings: Findings) -> Result | None:
    """Check an answer, and return what it proves, or None if it failed. `game` is None if it was not made."""
    if not answer["candidate"]:
        if not answer["error"]:
            raise CheckError("it is marked as failed, with no cause")
        if game is not None and _has_fallback(game, request):
            raise CheckError("it is marked as failed, but a run leaves at least bounds for such a game")
        findings.notice(f"{answer['case']}: it failed when it was run, so there is no answer to check")
        return None
    if game is None:
        raise CheckError("it has an answer, though its game could not be made")
    if unverified := registry.concept(request.concept).presentation.unverified(request):
        findings.notice(unverified)
    result = answers.rechecked(game, request, answer["candidate"])
    if not result.candidate.complete and not answer["error"]:
        raise CheckError("its answer is marked as cut short, with no cause")
    return result


def _has_fallback(game: Game, request: Request) -> bool:
    try:
        game, request = solving.prepared(game, request)
        return registry.concept(request.concept).fallback(game, request) is not None
    except InputError:
        return False


def _stored_measures(folder: Folder, findings: Findings) -> list[Row]:
    """Return each stored row's case and error, which the summary repeats."""
    if not folder.experiment["measures"] or not has_table(findings, folder, "measures"):
        return []
    rows = folder.table("measures").to_pylist()
    return [{name: row[name] for name in ("case", measures.MEASURES_ERROR) if name in row} for row in rows]


def _compare_tables(
    folder: Folder, checked: tables.Checked, runs: list[Played], measured: list[Row], findings: Findings
) -> None:
    experiment = folder.experiment
    summary, _ = tables.summary(experiment, checked, runs, measured)
    if folder.table("summary")["case"].to_pylist() != summary["case"].to_pylist():
        findings.faults.append("the summary does not have the config's cases, once each and in order")
    _compare(folder, "summary", summary, findings)
    _compare(folder, "strategies", tables.strategies(experiment, checked), findings)
    for name in ("states", "evidence"):
        _compare(folder, name, tables.of_concept(experiment, checked, name), findings)
    for name in targets.concept_tables(experiment):
        if has_table(findings, folder, name):
            _compare(folder, name, tables.of_question(experiment, checked, name)[0], findings)


def _compare(folder: Folder, name: str, derived: pa.Table, findings: Findings) -> None:
    if not folder.predates(name):
        stored = folder.table(name)
        # The evidence's `nodes` is a record of effort, which a better search may change.
        unchecked = [*["nodes"] * (name == "evidence"), *migrations.WORDINGS * folder.is_older]
        same_table(findings, name, stored, as_of(folder, stored, derived), unchecked)
