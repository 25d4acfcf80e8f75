"""Read a config, and report every mistake in it before any job starts."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from matrixgames.concepts import registry, solving
from matrixgames.concepts.result import Request
from matrixgames.core import settings
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.families import user_code
from matrixgames.formats import yaml_text
from matrixgames.formats.options import COMMAS, LABELS, LAYOUTS
from matrixgames.papers import catalogue
from matrixgames.pipeline import grid, paths, refusals
from matrixgames.pipeline.grid import Experiment, Text
from matrixgames.runtime import files

# The config's keys and their types. config/README.md is the reference for users.

Flag = Annotated[bool, BeforeValidator(settings.flag)]
Names = Annotated[list[str], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]


def _one_of(*names: str) -> BeforeValidator:
    return BeforeValidator(settings.one_of(names))


class ExperimentKeys(BaseModel):
    """The keys of one experiment. Any further key is an option of a concept, which reads it."""

    model_config = ConfigDict(extra="allow", frozen=True)

    game: str | None = None
    file: str | None = None
    parameters: dict[str, Any] = Field(default_factory=dict)
    comma: Annotated[str | None, _one_of(*COMMAS)] = None
    labels: Annotated[str | None, _one_of(*LABELS)] = None
    sheet: str | None = None
    row_pays: Flag = False
    layout: Annotated[str | None, _one_of(*LAYOUTS)] = None
    scores: Flag = False
    symmetric: Flag = False
    keep_all: Flag = False
    usecols: list[str] | None = None
    records: Flag = False
    prior: str | None = None
    omit: Names | None = None
    outcomes: dict[str, str] | str | None = None
    counts: list[str] | None = None
    min_plays: str | None = None
    form: Annotated[str, _one_of("natural", "normal")] = "natural"
    zero_sum_on: Annotated[str | None, _one_of("first", "second")] = None
    concept: Names = Field(default=["nash"], min_length=1)
    time_limit: Annotated[float | None, BeforeValidator(settings.seconds)] = None
    play: Any = None  # `learning.run` reads it
    formulas: Names = Field(default_factory=list)
    published: str | None = None
    explain: Flag = False
    optional: Flag = False


class ConfigKeys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    papers: Flag = False
    experiments: dict[str, ExperimentKeys] = Field(default_factory=dict)


_NAME = re.compile(r"\w([\w.-]{0,78}\w)?")
_RESERVED = ("papers", "report.html", "readme.md", "benchmark.md")


@dataclass(frozen=True)
class Config:
    papers: bool
    experiments: dict[str, Experiment]


def load(path: Path, overrides: Mapping[str, object] | None = None, text: str | None = None) -> Config:
    """Read and check a config. `text` is what its file held when the run began."""
    with at(path):
        document = yaml_text.parse(files.read_text(path) if text is None else text)
        if not isinstance(document, dict):
            raise InputError("expected a config with the keys papers and experiments")
        return _checked(document | _as_texts(overrides or {}), path.parent, open_sources=True)


def of_module(config: Mapping[str, object]) -> Config:
    """Check our keys of a host workflow's config, without opening files that its rules may yet make."""
    if not config:
        return load(paths.DEFAULT_CONFIG)
    with at("the config of the matrixgames module"):
        own = {key: value for key, value in config.items() if key in ConfigKeys.model_fields}
        return _checked(_as_texts(own), Path(), open_sources=False)


def _checked(document: dict[str, Text], folder: Path, open_sources: bool) -> Config:
    config = _validated(document)
    given = dict(config.experiments)
    if config.papers:
        for name, one in _validated(yaml_text.load(paths.DEFAULT_CONFIG)).experiments.items():
            if name in catalogue.EXPERIMENTS:
                given.setdefault(name, one)
    if not given:
        raise InputError("there is nothing to do: add experiments, or set papers: true")
    experiments, mistakes = {}, []
    for name, one in given.items():
        try:
            _check_name(name, list(given))
            experiments[name] = _resolved(one, folder)
            refusals.refuse(experiments[name], open_sources)
            if config.papers:
                _refuse_paper_change(name, one, experiments[name])
        except InputError as error:
            # An error's place starts with one of the experiment's keys.
            mistakes.append(f"experiments.{name}{'.' if error.place else ': '}{error}")
    _report(mistakes)
    return Config(config.papers, experiments)


def _refuse_paper_change(name: str, one: ExperimentKeys, experiment: Experiment) -> None:
    options = next(iter(experiment["concept"].values()))
    cases = [case.parameters for case in grid.cases(experiment)]
    catalogue.refuse_change(name, {**experiment, **options, "concept": one.concept}, cases)


def _as_texts(section: Mapping[str, object]) -> dict[str, Text]:
    return {str(key): _as_text(entry) for key, entry in section.items()}


def _as_text(value: object) -> Text:
    """Turn what Snakemake or a host has parsed back into what our own reader would have given."""
    if isinstance(value, Mapping):
        return _as_texts(value)
    if isinstance(value, list | tuple | range):
        return [_as_text(entry) for entry in value]
    return None if value is None else str(value)


def _without_blanks(document: Text, depth: int = 0) -> Text:
    """Drop each key that has nothing after it, unless it names an experiment or a parameter."""
    if not isinstance(document, dict) or depth > 2:
        return document
    kept = {key: value for key, value in document.items() if value is not None or depth == 1}
    return {key: _without_blanks(value, depth + 1) for key, value in kept.items()}


def _validated(document: dict[str, Text]) -> ConfigKeys:
    try:
        return ConfigKeys.model_validate(_without_blanks(document))
    except ValidationError as error:
        _report([f"{'.'.join(map(str, one['loc']))}: {_explained(one)}" for one in error.errors()])
        raise


def _explained(error: ErrorDetails) -> str:
    if error["type"] == "extra_forbidden":
        return unknown("key", error["loc"][-1], ConfigKeys.model_fields)
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    cause = error["msg"][0].lower() + error["msg"][1:]
    if error["type"] in ("model_type", "dict_type"):
        cause = "expected keys with values"
    return f"{cause}, but found {'nothing' if error['input'] is None else quoted(error['input'])}"


def _report(mistakes: list[str]) -> None:
    if mistakes:
        raise InputError(
            mistakes[0] if len(mistakes) == 1 else "\n  ".join([f"{len(mistakes)} mistakes", *mistakes])
        )


def _check_name(name: str, names: list[str]) -> None:
    if not _NAME.fullmatch(name) or name.lower() in _RESERVED:
        raise InputError(
            "a name becomes a folder in results/, so use up to 80 letters, digits, - and _, "
            f"and none of {', '.join(_RESERVED)}"
        )
    if name != next(other for other in names if other.lower() == name.lower()):
        raise InputError("another name differs from this one only in its capitals")


def _resolved(one: ExperimentKeys, folder: Path) -> Experiment:
    """Give the experiment every key, paths that start from the working folder, and its concepts' options."""
    if bool(one.game) == bool(one.file):
        raise InputError("give either game or file")
    experiment = cast(Experiment, {key: getattr(one, key) for key in ExperimentKeys.model_fields})
    experiment["file"] = one.file and _path(one.file, folder)
    experiment["published"] = one.published and _path(one.published, folder)
    experiment["game"] = one.game and _moved(one.game, folder)
    is_list = isinstance(one.play, list)
    experiment["play"] = (
        [_moved_run(run, folder) for run in one.play] if is_list else _moved_run(one.play, folder)
    )
    experiment["concept"] = _concepts(one, experiment)
    return experiment


def _path(path: str | Path, folder: Path) -> str:
    return os.path.relpath(folder / Path(path).expanduser())


def _moved(name: str, folder: Path) -> str:
    """Let the path in `model.py:function` start from the working folder. Any other name stays as it is."""
    reference = user_code.split(name)
    return f"{_path(reference[0], folder)}:{reference[1]}" if reference else name


def _moved_run(run: Text, folder: Path) -> Text:
    """Move the path of a run's rule likewise. The run keeps the name that the config gives its method."""
    keys = run if isinstance(run, dict) else {"method": run}
    method = keys.get("method")
    if not isinstance(method, str) or (moved := _moved(method, folder)) == method:
        return run
    return {"name": method, **keys, "method": moved}


def _concepts(one: ExperimentKeys, experiment: Experiment) -> dict[str, Mapping[str, Any]]:
    options = one.model_extra or {}
    outline = refusals.outline(experiment, next(grid.cases(experiment)))
    # A key such as `evaluate` asks for the concept of its name.
    names = [
        solving.concept_for(Request(name), outline)
        for name in (*one.concept, *filter(registry.NAMES.count, options))
    ]
    with at("concept"):
        taken = {name: registry.concept(name).options for name in names}
    for key in options:
        if not any(key in own for own in taken.values()):
            _check_idle(key, options[key], list(taken))
    return {
        name: solving.completed(
            Request(name, {key: options[key] for key in own if key in options}), None
        ).options
        for name, own in taken.items()
    }


def _check_idle(key: str, value: Text, asked: list[str]) -> None:
    """Refuse an option of a concept that was not asked for, unless it stands at its default."""
    everything = {name: registry.concept(name).options for name in registry.NAMES}
    owners = {name: own[key] for name, own in everything.items() if key in own}
    with at(key):
        if not owners:
            valid = [*ExperimentKeys.model_fields, *(key for own in everything.values() for key in own)]
            raise InputError(unknown("key", key, dict.fromkeys(valid)))
        option = next(iter(owners.values()))
        if option.read(value) != option.default:
            needs_matrix = "nash" in owners and asked[0] == "find-the-square"
            raise InputError(
                f"this key belongs to {' and '.join(owners)}, and not to {' or '.join(asked)}",
                hint="`form: normal` makes the game a matrix" if needs_matrix else "",
            )
