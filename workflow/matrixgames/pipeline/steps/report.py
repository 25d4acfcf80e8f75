"""Everything on one offline page. report.html beside this file is its template."""

import base64
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import jinja2

from matrixgames.formats import files
from matrixgames.papers import catalogue
from matrixgames.pipeline import places, render, store
from matrixgames.pipeline.steps.job import Job

ROWS = 200  # of a table; its files have the rest
CAPTIONS = {
    "value": "The value",
    "row_payoff": "The first player's payoff in the equilibrium found",
    "column_payoff": "The second player's payoff in the equilibrium found",
    "strategies": "The strategies found",
    "convergence": "Learning, against the exact answer",
}


def run(job: Job) -> None:
    experiments = [_experiment(Path(path).parent) for path in job.inputs["summaries"]]
    papers = _papers(job.input("comparison")) if job.inputs["comparison"] else None
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    page = template.render(
        experiments=experiments,
        statuses=sum((one["statuses"] for one in experiments), Counter()),
        faults=sum(len(one["faults"]) for one in experiments),
        papers=papers,
        origin=store.origin(),
        most=ROWS,
    )
    files.write_text(Path(job.output("page")), page)


def _experiment(folder: Path) -> dict[str, Any]:
    summary = store.read(folder / "summary.parquet")
    settings = store.stamp(summary)["experiment"]
    rows = summary.select(["case", "status", "method", "error"]).to_pylist()
    stems = {folder / "figures" / name: caption for name, caption in CAPTIONS.items()}
    return {
        "name": folder.name,
        "source": settings.get("game") or settings["file"],
        "row_pays": settings["row_pays"],
        "compact": "colouring" in summary.column_names,
        "count": len(rows),
        "statuses": Counter(row["status"] for row in rows),
        "methods": sorted({row["method"] for row in rows if row["method"]}),
        "faults": [row for row in rows if row["error"]],
        "table": render.view(summary.slice(0, ROWS)),
        "figures": [
            _figure(stem, caption) for stem, caption in stems.items() if stem.with_suffix(".svg").exists()
        ],
        "of_paper": folder.name in catalogue.EXPERIMENTS,
    }


def _figure(stem: Path, caption: str) -> dict[str, str]:
    data = base64.b64encode(stem.with_suffix(".svg").read_bytes()).decode()
    return {
        "data": data,
        "caption": caption,
        "file": stem.with_suffix(".pdf").relative_to(places.RESULTS).as_posix(),
    }


def _papers(path: str) -> dict[str, Any]:
    table, folder = store.read(path), Path(path).parent
    rows = table.to_pylist()
    # One cause may spoil dozens of figures, and is told once. Those that spoil one alone come first.
    groups = defaultdict(list)
    for row in rows:
        if row["status"] in ("mismatch", "erratum", "improved"):
            groups[row["status"], row["paper"], row["note"]].append(row)
    return {
        "statuses": Counter(row["status"] for row in rows),
        "differences": sorted(
            groups.values(), key=lambda group: (group[0]["status"] != "mismatch", len(group) > 1)
        ),
        "comparison": render.view(table),
        "each": [
            {
                "paper": paper,
                "tables": [render.view(store.read(folder / f"{name}.parquet")) for name in paper.tables],
                "figures": [_figure(folder / name, caption) for name, caption in paper.pictures.items()],
            }
            for paper in catalogue.PAPERS
        ],
    }
