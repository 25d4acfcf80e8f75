"""Refuse an experiment whose jobs would fail, before any of them starts.

The checks use the config and each game's outline, such as its kind and size, so nothing is solved.
"""

import glob
import inspect
import math
import os
import warnings
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from matrixgames.concepts import registry, solving
from matrixgames.core import limits
from matrixgames.core.errors import InputError, at, held_notices, quoted, unknown
from matrixgames.families import registry as families
from matrixgames.families import sources, user_code
from matrixgames.games.choices import Outline
from matrixgames.learning import reading as learning
from matrixgames.pipeline import generation, grid, spans, targets
from matrixgames.pipeline.grid import Case, Experiment
from matrixgames.runtime import isolation

T = TypeVar("T")


def refuse(experiment: Experiment, open_sources: bool) -> None:
    """Raise InputError if a job would fail. With `open_sources`, the user's files are read and run."""
    _check_keys(experiment)
    cases = list(grid.cases(experiment))
    outlines = {outline(experiment, case) for case in cases}
    with at("play"):
        runs = () if experiment["play"] is None else learning.read_runs(experiment["play"])
        for run in runs:
            learning.check_size(run, 2)  # no game has fewer actions
    if open_sources:
        outlines = outlines if grid.family_name(experiment) else _opened(experiment)
        _check_files(experiment, [run.method for run in runs])
    # One case for each setting of the swept options.
    asked = {repr(grid.picked(case.parameters, experiment["swept_options"])): case for case in cases}
    with at("parameters"):
        requests = [request for case in asked.values() for request in generation.requests(experiment, case)]
    for known in filter(None, outlines):
        if runs or experiment["zero_sum_on"]:
            _require_explicit("play" if runs else "zero_sum_on", known)
        with at("concept"):
            for request in requests:
                solving.completed(request, known)
        with at("play"):
            for run in runs:
                learning.check_fits(run, known)
    if experiment["tables"] or experiment["headings"] or experiment["published"]:
        from matrixgames.pipeline.store import requested  # here, since it loads pyarrow

        with held_notices():  # its job gives them
            requested.refuse(experiment, open_sources)


def outline(experiment: Experiment, case: Case) -> Outline | None:
    """Return the outline of a built-in family's game, or None for one that must be made to be known."""
    if not (name := grid.family_name(experiment)):
        return None
    with at(f"parameters: {case.key}"):
        parameters = generation.game_parameters(experiment, case)
        return _in_form(families.family(name).outline(**parameters), experiment)


def used_by_game(experiment: Experiment) -> Collection[str]:
    """Find which of the experiment's supposed `swept_options` are parameters of its game after all."""
    if grid.family_name(experiment):
        return grid.declared({**experiment, "swept_options": []})
    name = generation.source_name({**experiment, "swept_options": []}, next(grid.cases(experiment)))
    reference = None if experiment["file"] else user_code.split(name)

    def used() -> list[str]:
        if reference:  # `**keywords` do not count
            return list(inspect.signature(user_code.load(*reference)).parameters)
        return list(sources.parameters_of(name, grid.names(experiment), generation.read_options(experiment)))

    # A source that cannot be opened is refused later, or else is still to be made by a host workflow.
    with suppress(InputError):
        return [*grid.placeholders(experiment), *_apart(used)]
    return grid.placeholders(experiment)


def _in_form(known: Outline, experiment: Experiment) -> Outline:
    if experiment["form"] == "normal":
        limits.require("cells in the normal form", math.prod(known.shape or ()), limits.CELLS)
        known = replace(known, kind="matrix")
    return replace(known, constant_sum=True) if experiment["zero_sum_on"] else known


def _require_explicit(key: str, known: Outline) -> None:
    if known.kind not in ("matrix", "tree"):
        raise InputError(f"for {known.kind} this needs form: normal", place=[key])


def _check_keys(experiment: Experiment) -> None:
    for name in experiment["formulas"]:
        if name not in experiment["parameters"]:
            raise InputError(unknown("parameter", name, experiment["parameters"]), place=["formulas"])
    with at("formulas"):
        spans.refuse(experiment)
    if (measures := experiment["measures"]) and not user_code.split(measures):
        raise InputError(f"name a function as model.py:function, not {quoted(measures)}", place=["measures"])
    if chosen := (experiment["swept_options"] if grid.family_name(experiment) else grid.names(experiment)):
        _check_names(chosen)


def _check_names(parameters: Collection[str]) -> None:
    nash = registry.concept("nash").presentation.summary
    for name in {*targets.SUMMARY_COLUMNS, *(nash.columns if nash else ())}.intersection(parameters):
        raise InputError(
            "the summary has a column of this name, so choose another", place=[f"parameters.{name}"]
        )


def _check_files(experiment: Experiment, methods: list[str]) -> None:
    """Open the user's other files: rules, measures and inputs."""
    with at("play"):
        for reference in filter(None, map(user_code.split, dict.fromkeys(methods))):
            _apart(partial(_loads, *reference))
    if experiment["measures"]:
        with at("measures"):
            _apart(lambda: bool(generation.measurer(experiment, next(grid.cases(experiment)))))
    for pattern in experiment["inputs"] or ():
        if not os.path.exists(pattern) and not glob.glob(pattern, recursive=True):
            raise InputError(f"no file matches {pattern}", place=["inputs"])


def _loads(path: Path, function: str) -> None:
    user_code.load(path, function)


def _opened(experiment: Experiment) -> set[Outline | None]:
    """Open each source once, and outline the files' games. Parameters may decide if a sum is constant."""

    def outlines() -> set[Outline | None]:
        known = set[Outline | None]()
        cases = {generation.source_name(experiment, case): case for case in grid.cases(experiment)}
        varies = set(grid.names(experiment)) - {*grid.placeholders(experiment), *experiment["swept_options"]}
        for case in cases.values():
            source = generation.open_source(experiment, case)
            if experiment["file"]:
                with suppress(InputError):  # values at which a cell has no value fail their own case
                    of_case = source.game(generation.game_parameters(experiment, case)).outline
                    known.add(replace(of_case, constant_sum=None) if varies else of_case)
        return {of_case and _in_form(of_case, experiment) for of_case in known}

    with at("file" if experiment["file"] else "game"):
        return _apart(outlines)


def _apart(work: Callable[[], T]) -> T:
    """Do the work in a child, so that a user's modules stay out of Snakemake. The jobs give the notices."""
    with warnings.catch_warnings(action="ignore"):
        outcome = isolation.once(work, None)
    if outcome.failure:
        raise InputError(str(outcome.failure))
    return outcome.result
