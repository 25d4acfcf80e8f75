"""The names of the files that the rules write."""

from collections.abc import Iterable
from pathlib import Path

from matrixgames.concepts import registry
from matrixgames.documents.saving import PICTURES
from matrixgames.papers.catalogue import Paper
from matrixgames.pipeline.grid import Experiment

RENDERINGS = ("parquet", "md", "csv", "tex")
# Every experiment has these, empty where they do not apply.
TABLES = ("summary", "games", "nodes", "answers", "strategies", "traces", "evidence", "states")
LEARNING = ["learning_medians", "learning"]
OF_CONCEPTS = [name for name in registry.TABLES if name not in TABLES]
FURTHER = (*OF_CONCEPTS, *LEARNING, "formulas", "published")  # the tables that only some experiments have


def stored(experiments: Iterable[str]) -> list[str]:
    return [f"results/{name}/{table}.parquet" for name in experiments for table in TABLES]


def rendered(*tables: str) -> list[str]:
    return [f"results/{table}.{ending}" for table in tables for ending in RENDERINGS]


def renderings(folder: Path, tables: Iterable[str]) -> list[Path]:
    """Return the files in which people read these tables."""
    return [folder / f"{table}.{ending}" for table in tables for ending in RENDERINGS[1:]]


def concept_tables(experiment: Experiment) -> list[str]:
    """List the concepts' tables that people read. As the first concept, `nash` has `strategies` instead."""
    names = [name for k, name in enumerate(experiment["concept"]) if k or name != "nash"]
    return [table for name in names for table in OF_CONCEPTS if registry.TABLES[table][0] == name]


def further_tables(experiment: Experiment) -> list[str]:
    """Return the tables beside the summary that people read."""
    tables = ["published"] if experiment["published"] else []
    tables += concept_tables(experiment)
    if experiment["play"] is not None:
        tables += LEARNING
    return [*tables, "formulas"] if experiment["formulas"] else tables


def of_experiment(name: str, experiment: Experiment) -> list[str]:
    paths = [*stored([name]), *rendered(*(f"{name}/{table}" for table in further_tables(experiment)))]
    if experiment["formulas"]:
        paths.append(f"results/{name}/formulas.json")
    if experiment["explain"]:
        paths.append(f"results/{name}/sheets")
    return [*paths, f"results/{name}/figures"]


def of_paper(paper: Paper) -> list[str]:
    pictures = [f"results/papers/{name}{ending}" for name in paper.pictures for ending in PICTURES]
    return rendered(*(f"papers/{name}" for name in paper.tables)) + pictures
