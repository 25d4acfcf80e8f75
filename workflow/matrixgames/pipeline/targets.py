"""The names of the files that the rules write."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from matrixgames.concepts import registry
from matrixgames.documents.saving import PICTURES
from matrixgames.papers.catalogue import Paper
from matrixgames.pipeline import grid
from matrixgames.pipeline.grid import Experiment

RENDERINGS = ("parquet", "md", "csv", "tex")
FIGURE_FORMATS = ("pdf", "svg", "png")
SHEET_FORMATS = ("html", "tex")
# Every experiment has these tables, empty where they do not apply. All but the summary are parquet alone.
TABLES = ("summary", "games", "nodes", "answers", "strategies", "traces", "evidence", "states")
LEARNING = ["learning_medians", "learning"]
OF_CONCEPTS = [name for name in registry.TABLES if name not in TABLES]
FURTHER = (*OF_CONCEPTS, *LEARNING, "measures", "formulas", "published")  # which only some experiments have
# Any summary may have these, so no parameter can have such a name. They are listed without loading pyarrow.
SUMMARY_COLUMNS = (
    *("case", "value", "value_exact", "lower", "upper", "status", "method", "runtime_s", "error"),
    *("lower_exact", "upper_exact", "play_lower", "play_upper", "play_regret"),
)
# The built-in figures. Each of a concept's tables may have one too, of its own name.
FIGURES = (
    *("value", "row_payoff", "column_payoff", "strategies", "kinds", "matchups", "formulas"),
    *("exploitability", "convergence", "trajectory"),
)


def named(stems: Iterable[str], endings: Iterable[str] = RENDERINGS) -> list[str]:
    """Give each stem each ending."""
    return [f"{stem}.{ending}" for stem in stems for ending in endings]


def concept_tables(experiment: Experiment) -> list[str]:
    """List the tables of the experiment's concepts that people read."""
    concepts = experiment["concept"]
    return [table for name in concepts for table in OF_CONCEPTS if registry.TABLES[table][0] == name]


def collected_tables(experiment: Experiment) -> list[str]:
    """List the tables for people that `collect` writes beside the summary."""
    measures = ["measures"] if experiment["measures"] else []
    return [*measures, *concept_tables(experiment), *(LEARNING if experiment["play"] is not None else ())]


def further_tables(experiment: Experiment) -> list[str]:
    """List the tables beside the summary that people read, and that a table on request may be made from."""
    return [*collected_tables(experiment), *(["formulas"] if experiment["formulas"] else [])]


def requested_tables(experiment: Experiment) -> list[str]:
    """List the tables on request, and then the comparison if there is a printed table."""
    is_compared = any(keys["published"] for keys in (experiment, *experiment["tables"].values()))
    return [*(f"tables/{name}" for name in experiment["tables"]), *(["published"] if is_compared else [])]


def sheets(experiment: Experiment) -> dict[str, str]:
    """Name the sheet of each case, without its ending."""
    keys = [case.key for case in grid.cases(experiment)]
    digits = len(str(len(keys)))
    return {
        key: f"{number:0{digits}}-{re.sub(r'[^A-Za-z0-9=.-]+', '_', key)[:80]}"
        for number, key in enumerate(keys, 1)
    }


def fixed_files() -> list[str]:
    """List the files that every experiment has."""
    return named(["summary"]) + named(TABLES[1:], ["parquet"])


def optional_files(experiment: Experiment) -> dict[str, list[str]]:
    """List the other files that the experiment may have, by the step that writes them.

    These are the steps that it needs after its batches. The results decide which of the figures are drawn.
    """
    written = {"collect": named(collected_tables(experiment))}
    requested = list(experiment["tables"])
    if experiment["formulas"]:
        written["formulas"] = named(["formulas"], (*RENDERINGS, "json"))
    if requested or experiment["published"]:
        written["tables"] = named(requested_tables(experiment))
    if experiment["figures"]:
        figures = (*FIGURES, *concept_tables(experiment), *requested)
        written["figures"] = named((f"figures/{name}" for name in figures), experiment["figures"])
    if experiment["explain"]:
        stems = ("exercises", *sheets(experiment).values())
        written["explain"] = named((f"sheets/{stem}" for stem in stems), SHEET_FORMATS)
    return written


def of_paper(paper: Paper) -> list[str]:
    """List a paper's tables and pictures."""
    pictures = [f"results/papers/{name}{ending}" for name in paper.pictures for ending in PICTURES]
    return named(f"results/papers/{name}" for name in paper.tables) + pictures


def left_out(results: Path, reported: Collection[str], has_papers: bool) -> list[str]:
    """List what other configs have built under `results`, and this run's report does not show."""
    stored = sorted(path.parent.name for path in results.glob("*/summary.parquet"))
    others = [name for name in stored if name not in reported]
    return (
        [*others, "papers"] if not has_papers and (results / "papers/comparison.parquet").exists() else others
    )
