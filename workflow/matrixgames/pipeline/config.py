"""Read a config, and report every mistake in it before any job starts.

`ExperimentKeys` declares an experiment's own keys. The options for reading a file and the options of the
concepts are keys too, and come from their own declarations. config/README.md is the reference for users.
"""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from matrixgames.concepts import registry, solving
from matrixgames.concepts.concept import Request
from matrixgames.core import settings
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.families import user_code
from matrixgames.formats import yaml_text
from matrixgames.formats.options import READING_OPTIONS, ReadOptions
from matrixgames.papers import catalogue
from matrixgames.pipeline import as_typed, grid, paths, refusals, targets
from matrixgames.pipeline.grid import Experiment, Text
from matrixgames.tables.keys import TableKeys

_NAME = re.compile(r"\w([\w.-]{0,78}\w)?")
_RESERVED = re.compile(r"papers|passed|.*\.(html|json|log|md)", re.IGNORECASE)  # for the run's own files

_AS_LIST = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
Flag = Annotated[bool, BeforeValidator(settings.flag)]
Names = Annotated[list[str], _AS_LIST]


def _one_of(*names: str) -> BeforeValidator:
    return BeforeValidator(settings.one_of(names))


class ExperimentKeys(BaseModel):
    """The keys of one experiment. Any further key is an option for reading a file, or of a concept."""

    model_config = ConfigDict(extra="allow", frozen=True)

    game: str | None = None
    file: str | None = None
    inputs: Names | None = None
    cases: Any = None  # `as_typed.cases` reads it
    parameters: dict[str, Any] = Field(default_factory=dict)
    form: Annotated[str, _one_of("natural", "normal")] = "natural"
    zero_sum_on: Annotated[str | None, _one_of("first", "second")] = None
    concept: Names = Field(default=["nash"], min_length=1)
    exact: Flag = True
    time_limit: Annotated[float | None, BeforeValidator(settings.seconds)] = None
    measures: str | None = None
    play: Any = None  # `learning.reading` reads it
    formulas: Names = Field(default_factory=list)
    headings: dict[str, str] = Field(default_factory=dict)
    tables: dict[str, TableKeys] = Field(default_factory=dict)
    published: str | None = None
    figures: Annotated[list[Annotated[str, _one_of(*targets.FIGURE_FORMATS)]], _AS_LIST] = list(
        targets.FIGURE_FORMATS
    )
    explain: Flag = False
    optional: Flag = False


class ConfigKeys(BaseModel):
    """The keys at the top of a config."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    papers: Flag = False
    experiments: dict[str, ExperimentKeys] = Field(default_factory=dict)


@dataclass(frozen=True)
class Config:
    """A config that has passed its checks."""

    papers: bool
    experiments: dict[str, Experiment]


def load(path: Path, overrides: Mapping[str, object] | None = None) -> Config:
    """Read and check a config file. `overrides` are what `--config` gives, and are merged into it."""
    document = yaml_text.load(path)
    with at(path):
        if not isinstance(document, dict):
            raise InputError("expected a config with the keys papers and experiments")
        return _checked(_merged(document, as_typed.config(overrides or {})), path.parent, open_sources=True)


def of_module(config: Mapping[str, object], config_files: Sequence[Path] = ()) -> Config:
    """Check our keys of a host workflow's config, without opening files that its rules may yet make."""
    if not config:
        return load(paths.DEFAULT_CONFIG)
    with at("the config of the matrixgames module"):
        ours = {key: value for key, value in config.items() if key in ConfigKeys.model_fields}
        return _checked(as_typed.config(ours, config_files), Path(), open_sources=False)


def _merged(document: dict[str, Text], overrides: dict[str, Text]) -> dict[str, Text]:
    """Merge section by section, as Snakemake does."""
    merged = dict(document)
    for key, override in overrides.items():
        section = document.get(key)
        is_nested = isinstance(section, dict) and isinstance(override, dict)
        merged[key] = _merged(cast(dict, section), cast(dict, override)) if is_nested else override
    return merged


def _checked(document: dict[str, Text], folder: Path, open_sources: bool) -> Config:
    config = _validated(document)
    given = dict(config.experiments)
    if config.papers:
        for name, keys in _validated(yaml_text.load(paths.DEFAULT_CONFIG)).experiments.items():
            if name in catalogue.EXPERIMENTS:
                given.setdefault(name, keys)
    if not given:
        raise InputError("there is nothing to do: add experiments, or set papers: true")
    experiments, mistakes = {}, []
    for name, keys in given.items():
        try:
            _check_name(name, list(given))
            experiments[name] = _resolved(keys, folder)
            refusals.refuse(experiments[name], open_sources)
            if config.papers:
                _refuse_paper_change(name, keys, experiments[name])
        except InputError as error:
            # An error's place starts with one of the experiment's keys.
            mistakes.append(f"experiments.{name}{'.' if error.place else ': '}{error}")
    _report(mistakes)
    return Config(config.papers, experiments)


def _refuse_paper_change(name: str, keys: ExperimentKeys, experiment: Experiment) -> None:
    options = next(iter(experiment["concept"].values()))
    cases = [case.parameters for case in grid.cases(experiment)]
    catalogue.refuse_change(name, {**experiment, **options, "concept": keys.concept}, cases)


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
        _report([f"{'.'.join(map(str, detail['loc']))}: {_explained(detail)}" for detail in error.errors()])
        raise


def _explained(error: ErrorDetails) -> str:
    if error["type"] == "extra_forbidden":
        fields = (TableKeys if len(error["loc"]) > 1 else ConfigKeys).model_fields
        return unknown("key", error["loc"][-1], [field.alias or name for name, field in fields.items()])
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
    if not _NAME.fullmatch(name):
        raise InputError("a name becomes a folder in results/, so use up to 80 letters, digits, - and _")
    if _RESERVED.fullmatch(name):
        raise InputError("a run uses this name in results/ for itself, so choose another")
    if name != next(namesake for namesake in names if namesake.lower() == name.lower()):
        raise InputError("another name differs from this one only in its capitals")


def _resolved(keys: ExperimentKeys, folder: Path) -> Experiment:
    """Give the experiment every key, paths that start from the working folder, and its concepts' options."""
    if bool(keys.game) == bool(keys.file):
        raise InputError("give either game or file")
    options = dict(keys.model_extra or {})
    reading = _reading({key: options.pop(key) for key in READING_OPTIONS if key in options}, bool(keys.file))
    experiment = cast(Experiment, {key: getattr(keys, key) for key in ExperimentKeys.model_fields} | reading)
    experiment["file"] = keys.file and _path(keys.file, folder)
    experiment["published"] = keys.published and _path(keys.published, folder)
    experiment["tables"] = {
        name: table.model_dump(by_alias=True)
        | {"published": table.published and _path(table.published, folder)}
        for name, table in keys.tables.items()
    }
    experiment["inputs"] = keys.inputs and [_path(pattern, folder) for pattern in keys.inputs]
    experiment["game"] = keys.game and _moved(keys.game, folder)
    experiment["measures"] = keys.measures and _moved(keys.measures, folder)
    is_list = isinstance(keys.play, list)
    experiment["play"] = (
        [_moved_run(run, folder) for run in keys.play] if is_list else _moved_run(keys.play, folder)
    )
    experiment["cases_file"] = table = _path(keys.cases, folder) if isinstance(keys.cases, str) else None
    with at("cases"):
        experiment["cases"] = as_typed.cases(Path(table) if table else keys.cases)
    for name in experiment["parameters"].keys() & next(iter(experiment["cases"]), {}).keys():
        raise InputError("`cases` has this parameter too", place=[f"parameters.{name}"])
    # A key such as `evaluate` asks for the concept of its name.
    asked = [*keys.concept, *filter(registry.NAMES.count, options)]
    experiment["swept_options"] = _swept_options(experiment, asked, options)
    experiment["concept"] = _concepts(experiment, asked, options)
    return experiment


def _reading(given: dict[str, Text], has_file: bool) -> dict[str, object]:
    """Read the options for a file, and give the others their defaults."""
    for key, text in given.items():
        with at(key):
            if READING_OPTIONS[key].read(text) != READING_OPTIONS[key].default and not has_file:
                raise InputError("this key is for reading a file")
    return asdict(ReadOptions.of_keywords(given))


def _path(path: str | Path, folder: Path) -> str:
    return os.path.relpath(folder / Path(path).expanduser())


def _moved(name: str, folder: Path) -> str:
    """Let the path in `model.py:function` start from the working folder. Any other name stays as it is."""
    reference = user_code.split(name)
    return f"{_path(reference[0], folder)}:{reference[1]}" if reference else name


def _moved_run(run: Text, folder: Path) -> Text:
    """Let the path of a user's learning rule start from the working folder. The run keeps its name."""
    keys = run if isinstance(run, dict) else {"method": run}
    method = keys.get("method")
    if not isinstance(method, str) or (moved := _moved(method, folder)) == method:
        return run
    return {"name": method, **keys, "method": moved}


def _swept_options(experiment: Experiment, concepts: list[str], options: Mapping[str, Text]) -> list[str]:
    """Find the parameters that are options of these concepts, and that the game does not use."""
    with at("concept"):
        declared = {key for name in concepts for key in registry.concept(name).options}
    if not (candidates := [name for name in grid.names(experiment) if name in declared]):
        return []
    used = refusals.used_by_game({**experiment, "swept_options": candidates})
    swept = [name for name in candidates if name not in used]
    for name in options.keys() & swept:
        raise InputError("this is also swept as a parameter, so leave one of them out", place=[name])
    return swept


def _concepts(
    experiment: Experiment, asked: list[str], options: Mapping[str, Text]
) -> dict[str, Mapping[str, Any]]:
    """Name the concepts that will answer, each with all of its options."""
    case = next(grid.cases(experiment))
    outline = refusals.outline(experiment, case)
    swept = dict.fromkeys(experiment["swept_options"], "swept")
    answering = [solving.concept_for(Request(name, swept), outline) for name in asked]
    for key, text in options.items():
        if not registry.OPTIONS.get(key, {}).keys() & answering:
            _check_idle(key, text, answering)
    chosen = {
        name: {key: options[key] for key in registry.concept(name).options if key in options}
        for name in answering
    }
    return {name: solving.completed(Request(name, given), None).options for name, given in chosen.items()}


def _check_idle(key: str, text: Text, asked: list[str]) -> None:
    """Refuse an option of a concept that was not asked for, unless it stands at its default."""
    with at(key):
        if not (owners := registry.OPTIONS.get(key)):
            raise InputError(
                unknown("key", key, [*ExperimentKeys.model_fields, *READING_OPTIONS, *registry.OPTIONS])
            )
        option = next(iter(owners.values()))
        if option.read(text) != option.default:
            needs_matrix = "nash" in owners and asked[0] == "find-the-square"
            raise InputError(
                f"this key belongs to {' and '.join(owners)}, and not to {' or '.join(asked)}",
                hint="`form: normal` makes the game a matrix" if needs_matrix else "",
            )
