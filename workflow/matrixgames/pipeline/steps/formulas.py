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
    config, table = job.experiment, job.out / "formulas.parquet"
    checked = tables.by_question(parts.rows(*job.inputs["answers"]))
    rows = tables.summary(config, checked, [])[0].to_pylist()

    def find(cases: list[Case]) -> Row:
        template = spans.template(config, cases, rows)
        points = [spans.point(config, case) for case in cases]
        found = of_template(template, spans.box(config), points, config["form"] == "normal")
        return found.to_json() | {"template": storing.to_json(template)}

    groups = spans.combinations(config)
    records = [
        {"settings": spans.settings(config, cases[0]), "error": outcome.error, **(outcome.result or {})}
        for outcome, cases in zip(isolation.each(find, groups, config["time_limit"]), groups)
    ]
    found = formulas.entries(config, records)
    files.write_text(table.with_suffix(".json"), json.dumps(records) + "\n")
    pieces = formulas.table(config, found)
    for ending, text in formulas.renderings(found, pieces).items():
        files.write_text(table.with_suffix(ending), text)
    parquet.write(table, pieces, title="Formulas", experiment=config)
