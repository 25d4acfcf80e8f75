"""What would fail inside a job, though the config and the games' outlines show it beforehand."""

import math
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TypeVar

from matrixgames.concepts import registry, solving
from matrixgames.core import limits
from matrixgames.core.errors import InputError, at, unknown
from matrixgames.families import registry as families
from matrixgames.families import user_code
from matrixgames.formats.options import ReadOptions
from matrixgames.games.choices import Outline
from matrixgames.learning import reading as learning
from matrixgames.pipeline import generation, grid, spans
from matrixgames.pipeline.grid import Case, Experiment
from matrixgames.runtime import isolation

T = TypeVar("T")


def refuse(experiment: Experiment, open_sources: bool) -> None:
    """Raise InputError if a job would fail. With `open_sources`, the user's files are read and run."""
    _check_keys(experiment)
    outlines = {outline(experiment, case) for case in grid.cases(experiment)}
    if open_sources and not grid.family_name(experiment):
        outlines = _opened(experiment)
    if open_sources and experiment["published"]:
        _check_published(experiment, Path(experiment["published"]))
    with at("play"):
        runs = () if experiment["play"] is None else learning.read_runs(experiment["play"])
    for known in filter(None, outlines):
        if runs or experiment["zero_sum_on"]:
            _require_explicit("play" if runs else "zero_sum_on", known)
        with at("concept"):
            for request in generation.requests(experiment):
                solving.completed(request, known)
        with at("play"):
            for run in runs:
                learning.check_fits(run, known)
    with at("play"):
        for run in runs:
            learning.check_size(run, 2)  # no game has fewer actions
            if open_sources and (reference := user_code.split(run.method)):
                _apart(lambda: bool(user_code.load(*reference)))


def outline(experiment: Experiment, case: Case) -> Outline | None:
    """Return the outline of a built-in family's game, or None for one that must be made to be known."""
    if not (name := grid.family_name(experiment)):
        return None
    with at(f"parameters: {case.key}"):
        return _in_form(families.family(name).outline(**case.parameters), experiment)


def _in_form(known: Outline, experiment: Experiment) -> Outline:
    if experiment["form"] == "normal":
        limits.require("cells in the normal form", math.prod(known.shape or ()), limits.CELLS)
        known = replace(known, kind="matrix")
    return replace(known, constant_sum=True) if experiment["zero_sum_on"] else known


def _require_explicit(key: str, known: Outline) -> None:
    if known.kind not in ("matrix", "tree"):
        raise InputError(f"for {known.kind} this needs form: normal", place=[key])


def _check_keys(experiment: Experiment) -> None:
    defaults = asdict(ReadOptions())
    for key, value in grid.picked(experiment, defaults).items():
        if value != defaults[key] and not experiment["file"]:
            raise InputError("this key is for reading a file", place=[key])
    for name in experiment["formulas"]:
        if name not in experiment["parameters"]:
            raise InputError(unknown("parameter", name, experiment["parameters"]), place=["formulas"])
    with at("formulas"):
        spans.refuse(experiment)
    if not grid.family_name(experiment):
        _check_names(experiment)


def _check_names(experiment: Experiment) -> None:
    from matrixgames.pipeline.store import schema  # here, since it loads pyarrow

    nash = registry.concept("nash").presentation.summary
    taken = {*schema.ALWAYS.names, *schema.PLAYED.names, *(nash.columns if nash else ())}
    for name in taken.intersection(experiment["parameters"]):
        raise InputError(
            "the summary has a column of this name, so choose another", place=[f"parameters.{name}"]
        )


def _check_published(experiment: Experiment, path: Path) -> None:
    from matrixgames.pipeline.store import published  # here, since it loads pyarrow

    with at("published"), warnings.catch_warnings(action="ignore"):  # its job gives the notices
        published.read(path, experiment)


def _opened(experiment: Experiment) -> set[Outline | None]:
    """Open each source once. A table has one outline for all its cases, but for its sum."""

    def outlines() -> set[Outline | None]:
        found = set[Outline | None]()
        cases = {generation.source_name(experiment, case): case for case in grid.cases(experiment)}
        for case in cases.values():
            source = generation.open_source(experiment, case)
            if experiment["file"]:
                with suppress(InputError):  # values at which a cell has no value fail their own case
                    known = source.game(case.parameters).outline
                    varies = set(experiment["parameters"]) - set(grid.placeholders(experiment))
                    found.add(replace(known, constant_sum=None) if varies else known)
        return {known and _in_form(known, experiment) for known in found}

    with at("file" if experiment["file"] else "game"):
        return _apart(outlines)


def _apart(work: Callable[[], T]) -> T:
    """Do the work in a child, so that a user's modules stay out of Snakemake. The jobs give the notices."""
    with warnings.catch_warnings(action="ignore"):
        outcome = isolation.once(work, None)
    if outcome.failure:
        raise InputError(str(outcome.failure))
    return outcome.result
