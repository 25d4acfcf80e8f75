"""Prove an experiment's formulas again, and compare them with the stored game and value of each case."""

from collections.abc import Mapping, Sequence

from matrixgames.checks import claims
from matrixgames.core import exact
from matrixgames.core.errors import CheckError, at
from matrixgames.documents.display import Row
from matrixgames.games.templates import storing
from matrixgames.games.templates.generated import distance
from matrixgames.games.templates.parametric_form import parametric_form
from matrixgames.parametric.result import Formulas, rechecked
from matrixgames.pipeline import spans
from matrixgames.pipeline.grid import Case, Experiment
from matrixgames.pipeline.store import formulas
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.formulas import Entry
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.verify.findings import Findings, as_of


def check(
    folder: Folder, stored: Sequence[StoredGame], source: Experiment | None, findings: Findings
) -> None:
    """Check the formulas, after the summary. `source` is the experiment, if its games can be made again."""
    experiment = folder.experiment
    if not any(folder.path.glob("formulas.*")):
        findings.notice("the formulas are missing, so they were not checked")
        return
    with findings.noting("formulas"):
        entries, groups = formulas.read(folder.path, experiment), spans.combinations(experiment)
        if [entry.record["settings"] for entry in entries] != [
            spans.settings(experiment, cases[0]) for cases in groups
        ]:
            raise CheckError("they are not for the config's combinations, once each and in order")
        by_case = {game.case: game for game in stored}
        summary = {row["case"]: row for row in folder.table("summary").to_pylist()}
        for entry, cases in zip(entries, groups):
            settings = "".join(f", {name}={value}" for name, value in entry.record["settings"].items())
            if entry.record["error"]:
                findings.notice(f"formulas{settings}: none were found, so there are none to check")
                continue
            with findings.noting(f"formulas{settings}"):
                proved = _proved(folder, source, entry, cases[0], summary)
                for case in cases:
                    if by_case[case.key].error:
                        findings.notice("a case has no game, so the formulas were not compared with it")
                    else:
                        _hold_against(experiment, entry, proved, case, by_case[case.key], summary[case.key])
        if not findings.faults:
            _compare_files(folder, entries, findings)


def _proved(
    folder: Folder, source: Experiment | None, entry: Entry, case: Case, summary: Mapping[str, Row]
) -> Formulas:
    """Prove the formulas from the stored template, and from the source's too if that is at hand."""
    proved = rechecked(entry.form, entry.record)
    if proved.over != spans.box(folder.experiment):
        raise CheckError("their ranges are not the span of the config's values")
    written = proved.to_json() | (claims.to_json(proved) if folder.version < 3 else {})  # fewer keys
    recorded = {"complete": proved.complete} | entry.record  # which earlier formats do not say
    if any(recorded.get(key) != content for key, content in written.items()):
        raise CheckError("their labels or ends are not written as they should be")
    if source:
        template = spans.template(source, [case], [summary[case.key]])
        if storing.to_json(template) != entry.record["template"]:
            rechecked(parametric_form(template, entry.normal), entry.record)
    return proved


def _hold_against(
    experiment: Experiment, entry: Entry, proved: Formulas, case: Case, stored: StoredGame, row: Row
) -> None:
    values, game = dict(zip(proved.names, spans.point(experiment, case))), stored.game()
    with at(case.key):
        solved = proved.at(**values)
    # A generator's floats may have rounded the stored game, and so its value.
    rounding = distance(entry.template, values, entry.template.at(values), game)
    if rounding is None:
        raise CheckError(f"{case.key}: their game is not the stored one")
    if row["lower_exact"] is not None:
        lower, upper = exact.from_text(row["lower_exact"]), exact.from_text(row["upper_exact"])
        for solution in solved if isinstance(solved, list) else [solved]:
            if not lower - rounding <= solution.payoffs[0] <= upper + rounding:
                raise CheckError(
                    f"{case.key}: they give {solution.payoffs[0]}, which is not the stored value"
                )


def _compare_files(folder: Folder, entries: Sequence[Entry], findings: Findings) -> None:
    stored = folder.table("formulas")
    derived = as_of(folder, stored, formulas.table(folder.experiment, entries))
    if stored.to_pylist() != derived.to_pylist():
        findings.faults.append("formulas.parquet is not what formulas.json gives")
