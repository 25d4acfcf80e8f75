"""Find and check an experiment's formulas, for each combination of its other parameters."""

import json

from matrixgames.documents.display import Row
from matrixgames.games.templates import storing
from matrixgames.library.formulas import of_template
from matrixgames.pipeline import spans
from matrixgames.pipeline.grid import Case
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import formulas, parquet, parts, tables
from matrixgames.runtime import files, isolation


def run(job: Job) -> None:
    """Write formulas.json, and the table and the pages that follow from it."""
    experiment, table = job.experiment, job.out / "formulas.parquet"
    checked = tables.by_question(parts.rows(*job.inputs["answers"]))
    rows = tables.summary(experiment, checked, [])[0].to_pylist()

    def find(cases: list[Case]) -> Row:
        template = spans.template(experiment, cases, rows)
        points = [spans.point(experiment, case) for case in cases]
        proved = of_template(template, spans.box(experiment), points, experiment["form"] == "normal")
        return proved.to_json() | {"template": storing.to_json(template)}

    groups = spans.combinations(experiment)
    records = [
        {"settings": spans.settings(experiment, cases[0]), "error": outcome.error, **(outcome.result or {})}
        for outcome, cases in zip(isolation.each(find, groups, experiment["time_limit"]), groups)
    ]
    files.write_text(table.with_suffix(".json"), json.dumps(records) + "\n")
    entries = formulas.read(job.out, experiment)
    pieces = formulas.table(experiment, entries)
    for ending, text in formulas.renderings(entries, pieces).items():
        files.write_text(table.with_suffix(ending), text)
    parquet.write(table, pieces, title="Formulas", experiment=experiment)
