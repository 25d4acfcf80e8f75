"""Write the report, an offline page with the run's tables and figures, and list the faults for `check`.

report.html beside this file is the page's template.
"""

import base64
import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from matrixgames.concepts import registry
from matrixgames.documents import html
from matrixgames.documents.blocks import Block, Equations, Table
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, columns
from matrixgames.papers import catalogue, layouts
from matrixgames.papers.comparison import EXTRACTION, differences
from matrixgames.pipeline import grid, targets
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.manifest import Manifest
from matrixgames.pipeline.store import parquet, render, requested
from matrixgames.runtime import files
from matrixgames.tables.comparison import FAILING

ROWS = 60  # of a table; its files have the rest
GAMES = 20  # whose formulas are shown
TABLE_FILES, FIGURE_FILES = ("csv", "md", "tex", "parquet"), ("pdf", "svg", "png")
CAPTIONS = {
    "formulas": "The exact solution",
    "value": "The value",
    "row_payoff": "The first player's payoff in equilibrium",
    "column_payoff": "The second player's payoff in equilibrium",
    "strategies": "The strategies found",
    "kinds": "The kinds of outcome",
    "matchups": "How each strategy fared against each other",
    "ratings": "The strategies by their ratings",
    "bootstrap": "The optimum over resampled plays: a statistic, and no proof",
    "exploitability": "Exploitability against iterations",
    "convergence": "Learning, against the exact answer",
    "trajectory": "The paths of the strategies",
}


@dataclass
class Item:
    """A table or a figure."""

    title: str
    stem: str  # of its files, from the results' folder on
    endings: list[str]
    blocks: Sequence[Block] = ()
    folded: Sequence[Block] = ()  # shown on a click
    image: str = ""  # as a data URL
    rows: int = 0  # of the whole table


@dataclass
class Section:
    """A paper or an experiment."""

    name: str
    title: str
    items: list[Item]
    introduction: str = ""
    statuses: Counter[str] = field(default_factory=Counter)  # of its cases
    printed: Counter[str] = field(default_factory=Counter)  # the statuses of its printed figures
    faults: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)


def run(job: Job) -> None:
    """Write the page, and the list of faults that decides the run's exit status."""
    summaries, comparison = job.inputs["summaries"], job.inputs["comparison"]
    left_out = targets.left_out(job.results, [path.parent.name for path in summaries], bool(comparison))
    page, faults = job.out / "report.html", job.out / ".work" / "faults.json"
    faults.parent.mkdir()
    experiments = [_experiment(path.parent) for path in summaries]
    compared = list(parquet.rows_of_all(comparison))
    papers = [_paper(paper, path.parent, compared) for path in comparison for paper in catalogue.PAPERS]
    behind_papers = [section for section in experiments if papers and section.title in catalogue.EXPERIMENTS]
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["width"] = _width
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    everything = [*papers, *experiments]
    text = template.render(
        sections=[*papers, *(section for section in experiments if section not in behind_papers)],
        behind_papers=behind_papers,
        statuses=sum((section.statuses for section in everything), Counter()),
        printed=sum((section.printed for section in everything), Counter()),
        faults=sum(len(section.faults) for section in everything),
        errata=differences(compared),
        left_out=left_out,
        origin=parquet.origin(),
        most=ROWS,
        in_html=lambda block: html.fragment([block]),
    )
    files.write_text(page, text)
    files.write_text(faults, json.dumps([fault for section in everything for fault in section.faults]))


def _paper(paper: catalogue.Paper, folder: Path, compared: Sequence[Row]) -> Section:
    items = []
    for name, title in paper.tables.items():
        table = parquet.read(folder / f"{name}.parquet")
        block = layouts.layout(name, table.to_pylist()) or render.view(table)
        blocks, folded = ((), [block]) if len(block.header) > 20 else ([block], ())
        items.append(Item(title, f"papers/{name}", list(TABLE_FILES), blocks, folded))
    items += [_figure(folder / name, caption, folder.parent) for name, caption in paper.pictures.items()]
    rows = [row for row in compared if row["paper"] == paper.name]
    return Section(
        paper.name,
        paper.citation,
        items,
        printed=Counter("text-only" if row["origin"] == EXTRACTION else row["status"] for row in rows),
        faults=list(_mismatches(paper.name, rows)),
    )


def _mismatches(where: str, compared: Iterable[Row]) -> Iterator[str]:
    for row in compared:
        if row["status"] in FAILING:
            table = None if row.get("table") == requested.SUMMARY else row.get("table")
            case = None if row.get("case") == "single" else row.get("case")  # it has no parameters
            place = ", ".join(filter(None, [where, case, table, row["item"]]))
            figures = f"printed {row['published']}, computed {row['computed'] or 'nothing'}"
            yield f"{row['status']}: {place}: {figures}" + (f" ({row['note']})" if row.get("note") else "")


def _experiment(folder: Path) -> Section:
    summary = parquet.read(folder / "summary.parquet")
    experiment, name = parquet.stamp(summary)["experiment"], folder.name
    cases = summary.select(["case", "status", "method", "error"]).to_pylist()
    section = Section(f"experiment-{name}", name, [], _introduction(experiment, cases))
    section.statuses.update(case["status"] for case in cases)
    section.faults += [f"{name}: {case['case']}: {case['error']}" for case in cases if case["error"]]
    written = list(map(Path, Manifest.read(folder).files))
    section.sheets = sorted(path.stem for path in written if path.match("sheets/[0-9]*.html"))
    comparison = [table for table in targets.requested_tables(experiment) if table == "published"]
    stored = [*comparison, "summary", *targets.collected_tables(experiment)]
    captions = {figure: CAPTIONS.get(figure, figure.capitalize()) for figure in _figures(written)}
    for table in experiment["tables"]:
        stamp = parquet.stamp_of(folder / "tables" / f"{table}.parquet")
        section.faults += [f"{name}: tables.{table}: {stamp['error']}"] if stamp.get("error") else []
        section.items.append(_table(folder, f"tables/{table}", stamp["title"]))
        if captions.pop(table, None):
            section.items.append(_figure(folder / "figures" / table, stamp["title"], folder.parent))
    if experiment["formulas"] and not _add_formulas(section, folder, experiment):
        captions.pop("formulas", None)
    section.items += [
        _figure(folder / "figures" / stem, text, folder.parent) for stem, text in captions.items()
    ]
    # A strategy of one random game has nothing to do with its namesake in another.
    has_seeds = "seed" in grid.names(experiment) and len(set(summary["seed"].to_pylist())) > 1
    for table in stored:
        if not (has_seeds and "strategy" in parquet.stamp_of(folder / f"{table}.parquet").get("shown", ())):
            section.items.append(_table(folder, table, "Summary" if table == "summary" else ""))
    if "published" in stored:
        compared = requested.compared_rows(parquet.read(folder / "published.parquet"))
        section.printed.update(row["status"] for row in compared)
        section.faults += _mismatches(name, compared)
    return section


def _introduction(experiment: Experiment, cases: Sequence[Row]) -> str:
    methods = ", ".join(sorted({case["method"] for case in cases if case["method"]}))
    sentences = [
        f"From {experiment['game'] or experiment['file']}{methods and ', by '}{methods}.",
        *(registry.concept(name).presentation.remark for name in experiment["concept"]),
        "The file holds payments; the figures here are what the players receive." * experiment["row_pays"],
    ]
    return " ".join(filter(None, sentences))


def _figures(written: Iterable[Path]) -> list[str]:
    drawn = {path.stem for path in written if path.match("figures/*")}
    return [*(name for name in CAPTIONS if name in drawn), *sorted(drawn - set(CAPTIONS))]


def _add_formulas(section: Section, folder: Path, experiment: Experiment) -> bool:
    """Add the formulas, and tell whether their figure shows anything, as a map with one region does not."""
    # Here, because the algebra takes longer to load than most reports take to write.
    from matrixgames.parametric import presentation
    from matrixgames.parametric.description import describe_all
    from matrixgames.pipeline.store import formulas

    entries = formulas.read(folder, experiment)
    errors = [entry.record["error"] for entry in entries if entry.record["error"]]
    section.faults += [f"{folder.name}: formulas: {error}" for error in errors]
    games = formulas.labelled(entries)
    if shown := games[:GAMES]:
        title = (
            "Formulas" if len(games) <= GAMES else f"Formulas of the first {GAMES} of {len(games):,} games"
        )
        blocks, strategies = presentation.overview(shown), presentation.strategies(describe_all(shown))
        section.items.append(
            Item(title, f"{folder.name}/formulas", [*TABLE_FILES, "json"], list(blocks), list(strategies))
        )
    return len(experiment["formulas"]) == 1 or any(len(game.parts) > 1 for _, game in games)


def _table(folder: Path, name: str, title: str) -> Item:
    table = parquet.read(folder / f"{name}.parquet")
    stamp = parquet.stamp(table)
    block = render.view(table.slice(0, ROWS), None if "places" in stamp else _tells_something)
    title = title or stamp["title"].removeprefix(f"{folder.name}: ")
    return Item(
        title[:1].upper() + title[1:], f"{folder.name}/{name}", list(TABLE_FILES), [block], rows=len(table)
    )


def _tells_something(column: Sequence[str]) -> bool:
    return bool(set(column) - {"", "exact"})


def _figure(stem: Path, caption: str, results: Path) -> Item:
    drawn = {ending: path for ending in FIGURE_FILES if (path := Path(f"{stem}.{ending}")).exists()}
    item = Item(f"Figure: {caption}", stem.relative_to(results).as_posix(), list(drawn))
    for ending, kind in (("png", "png"), ("svg", "svg+xml")):
        if ending in drawn:
            item.image = f"data:image/{kind};base64,{base64.b64encode(drawn[ending].read_bytes()).decode()}"
    return item


def _width(block: Block) -> int:
    """Estimate from above the room, in rem, without which a table must be scrolled. Long text wraps."""
    if not isinstance(block, Table | Equations):
        return 0
    rows = (block.header, *block.rows, *block.footer) if isinstance(block, Table) else block.rows

    def rem(cell: Line) -> float:
        is_text = all(isinstance(span, str) for span in cell)
        return min(0.56 * columns(cell), 24 if is_text else math.inf)

    return round(sum(1.1 + max(map(rem, column)) for column in zip(*rows)))
