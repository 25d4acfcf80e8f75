"""Everything on one offline page. report.html beside this file is its template."""

import base64
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import jinja2

from matrixgames.concepts import registry
from matrixgames.core import exact
from matrixgames.documents import html
from matrixgames.documents.display import Row
from matrixgames.papers import catalogue
from matrixgames.papers.comparison import EXTRACTION, differences
from matrixgames.pipeline import targets
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parquet, published, render
from matrixgames.runtime import files

ROWS = 200  # of a table; its files have the rest
GAMES = 20  # whose formulas are shown
CAPTIONS = {
    "formulas": "The exact solution",
    "value": "The value",
    "row_payoff": "The first player's payoff in equilibrium",
    "column_payoff": "The second player's payoff in equilibrium",
    "strategies": "The strategies found",
    "ratings": "The strategies by their ratings",
    "bootstrap": "The optimum over resampled plays: a statistic, and no proof",
    "exploitability": "Exploitability against iterations",
    "convergence": "Learning, against the exact answer",
    "trajectory": "The paths of the strategies",
}


def run(summaries: list[Path], comparison: list[Path], left_out: list[str], page: Path, faults: Path) -> None:
    experiments = [_experiment(path.parent) for path in summaries]
    papers = _papers(comparison[0]) if comparison else None
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    text = template.render(
        experiments=experiments,
        statuses=sum((one["statuses"] for one in experiments), Counter()),
        printed=sum((one["printed"] for one in experiments), papers["statuses"] if papers else Counter()),
        faults=sum(len(one["faults"]) for one in experiments),
        papers=papers,
        left_out=left_out,
        origin=parquet.origin(),
        most=ROWS,
        html_table=html.table,
    )
    files.write_text(page, text)
    files.write_text(faults, json.dumps(list(_faults(experiments, comparison))))


def _faults(experiments: list[Row], comparison: list[Path]) -> Iterator[str]:
    for one in experiments:
        yield from (f"{one['name']}: {row['case']}: {row['error']}" for row in one["faults"])
        yield from (f"mismatch: {one['name']}, {text}" for text in one["mismatches"])
        for record in one["formulas"]["faults"] if one["formulas"] else ():
            yield f"{one['name']}: formulas: {record['error']}"
    for row in parquet.rows_of_all(comparison):
        if row["status"] == "mismatch":
            note = " ({note})" if row["note"] else ""
            yield ("mismatch: {paper}, {item}: printed {published}, computed {computed}" + note).format(**row)


def _experiment(folder: Path) -> Row:
    summary = parquet.read(folder / "summary.parquet")
    config = parquet.stamp(summary)["experiment"]
    rows = summary.select(["case", "status", "method", "error"]).to_pylist()
    drawn = {path.stem for path in (folder / "figures").glob("*.svg")}
    printed = published.rows(parquet.read(folder / "published.parquet")) if config["published"] else []
    return {
        "name": folder.name,
        "printed": Counter(row["status"] for row in printed),
        "mismatches": [
            f"{row['case']}, {row['item']}: printed {row['published']}, computed {_brief(row['computed'])}"
            for row in printed
            if row["status"] == "mismatch"
        ],
        "source": config["game"] or config["file"],
        "row_pays": config["row_pays"],
        "remarks": [registry.concept(name).presentation.remark for name in config["concept"]],
        "statuses": Counter(row["status"] for row in rows),
        "methods": sorted({row["method"] for row in rows if row["method"]}),
        "faults": [row for row in rows if row["error"]],
        "summary": _table(folder, "summary"),
        "tables": [_table(folder, name) for name in targets.further_tables(config) if name != "formulas"],
        "formulas": _formulas(folder, config) if config["formulas"] else None,
        "figures": [
            _figure(folder / "figures" / name, CAPTIONS.get(name, name.capitalize()), folder.parent)
            for name in [*(name for name in CAPTIONS if name in drawn), *sorted(drawn - set(CAPTIONS))]
        ],
        "sheets": sorted(path.stem for path in (folder / "sheets").glob("[0-9]*.html")),
        "of_paper": folder.name in catalogue.EXPERIMENTS,
        # Such as slides-poker-bet, which gives slides-poker as formulas.
        "extends": folder.name.rpartition("-")[0] if config["formulas"] else None,
    }


def _brief(computed: str | None) -> str:
    if computed and "/" in computed and exact.NUMBER.fullmatch(computed):
        return exact.with_decimal(exact.from_text(computed))
    return computed or "nothing"


def _formulas(folder: Path, config: Experiment) -> Row:
    # Here, because the algebra takes longer to load than most reports take to write.
    from matrixgames.parametric import presentation
    from matrixgames.parametric.description import describe_all
    from matrixgames.pipeline.store import formulas

    entries = formulas.read(folder, config)
    shown = formulas.labelled(entries)[:GAMES]
    return {
        "summary": shown and html.fragment(presentation.overview(shown)),
        "strategies": html.fragment(presentation.strategies(describe_all(shown))),
        "faults": [one.record for one in entries if one.record["error"]],
        "left_out": max(0, sum(not one.record["error"] for one in entries) - GAMES),
    }


def _table(folder: Path, name: str) -> Row:
    table = parquet.read(folder / f"{name}.parquet")
    return {"view": render.view(table.slice(0, ROWS)), "count": len(table), "file": f"{folder.name}/{name}"}


def _figure(stem: Path, caption: str, results: Path) -> dict[str, str]:
    data = base64.b64encode(stem.with_suffix(".svg").read_bytes()).decode()
    return {
        "data": data,
        "caption": caption,
        "file": stem.with_suffix(".pdf").relative_to(results).as_posix(),
    }


def _papers(path: Path) -> Row:
    table, folder = parquet.read(path), path.parent
    rows = table.to_pylist()
    return {
        "statuses": Counter("text-only" if row["origin"] == EXTRACTION else row["status"] for row in rows),
        "differences": differences(rows),
        "comparison": render.view(table),
        "each": [
            {
                "paper": paper,
                "tables": [render.view(parquet.read(folder / f"{name}.parquet")) for name in paper.tables],
                "figures": [
                    _figure(folder / name, caption, folder.parent) for name, caption in paper.pictures.items()
                ],
            }
            for paper in catalogue.PAPERS
        ],
    }
