"""Read a config file, and report every mistake in it before any job starts."""

import re
import typing
import warnings
from collections.abc import Iterator, Mapping
from os.path import relpath
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import BaseModel, ValidationError

from matrixgames.errors import InputError, at, quoted, unknown
from matrixgames.formats import files
from matrixgames.papers import catalogue
from matrixgames.pipeline import batches, places, schema, sources
from matrixgames.pipeline.settings import Config, Experiment

_NAME = re.compile(r"\w([\w.-]{0,78}\w)?")
_RESERVED = ("papers", "report.html", "readme.md", "benchmark.md")


class _Loader(yaml.SafeLoader):
    """Leaves every scalar as text, so that 0.1 stays exact and 2-2 is no date, and refuses repeated keys."""

    yaml_implicit_resolvers: ClassVar[dict] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"the key {key.value!r} is repeated", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def load(path: Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """The checked config, with file names that start from the working folder."""
    with at(path):
        config = _validated(_read(path) | dict(overrides or {}))
        experiments = {
            name: one.model_copy(update={"file": relpath(path.parent / Path(one.file).expanduser())})
            if one.file
            else one
            for name, one in config.experiments.items()
        }
        if config.papers:
            for name, one in _validated(_read(places.DEFAULT_CONFIG)).experiments.items():
                if name in catalogue.EXPERIMENTS:
                    experiments.setdefault(name, one)
        if not experiments:
            raise InputError("there is nothing to do: add experiments, or set papers: true")
        _report([mistake for name in experiments for mistake in _mistakes(name, experiments)])
    return Config(papers=config.papers, experiments=experiments)


def _read(path: Path) -> dict[str, Any]:
    try:
        document = yaml.load(files.decode(files.read_bytes(path)), _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        hint = "; YAML is indented with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        raise InputError(f"{where}{error.problem}{hint}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"this is not usable YAML: {str(error).splitlines()[0]}") from None
    if not isinstance(document, dict):
        raise InputError("expected a config with the keys papers and experiments")
    return document


def _without_blanks(document: Any, depth: int = 0) -> Any:
    """A key with nothing after it is as good as absent, except for an experiment or a parameter."""
    if not isinstance(document, dict) or depth > 2:
        return document
    kept = {key: value for key, value in document.items() if value is not None or depth == 1}
    return {key: _without_blanks(value, depth + 1) for key, value in kept.items()}


def _validated(document: dict[str, Any]) -> Config:
    try:
        return Config.model_validate(_without_blanks(document))
    except ValidationError as error:
        _report([f"{'.'.join(map(str, one['loc']))}: {_explained(one)}" for one in error.errors()])
        raise


def _explained(error: Any) -> str:
    if error["type"] == "extra_forbidden":
        return unknown("key", error["loc"][-1], _section(error["loc"][:-1]).model_fields)
    if error["type"] == "literal_error":
        return unknown("value", error["input"], re.findall(r"'(.*?)'", error["ctx"]["expected"]))
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    expected = "keys with values" if error["type"] in ("model_type", "dict_type") else ""
    expected = "true or false" if error["type"].startswith("bool") else expected
    cause = f"expected {expected}" if expected else error["msg"][0].lower() + error["msg"][1:]
    return f"{cause}, but found {'nothing' if error['input'] is None else quoted(error['input'])}"


def _section(path: tuple) -> type[BaseModel]:
    if len(path) < 3:
        return Experiment if path else Config
    annotation = Experiment.model_fields[path[2]].annotation
    return (typing.get_args(annotation) or (annotation,))[0]


def _report(mistakes: list[str]) -> None:
    if mistakes:
        raise InputError(
            mistakes[0] if len(mistakes) == 1 else "\n  ".join([f"{len(mistakes)} mistakes", *mistakes])
        )


def _mistakes(name: str, experiments: Mapping[str, Experiment]) -> Iterator[str]:
    one, place = experiments[name], f"experiments.{name}"
    if not _NAME.fullmatch(name) or name.lower() in _RESERVED:
        yield (
            f"{place}: a name becomes a folder in results/, so use up to 80 letters, digits, - and _, "
            f"and none of {', '.join(_RESERVED)}"
        )
    elif name != next(other for other in experiments if other.lower() == name.lower()):
        yield f"{place}: another name differs from this one only in its capitals"
    elif bool(one.game) == bool(one.file):
        yield f"{place}: give either game or file"
    else:
        yield from (f"{place}.{key}: {cause}" for key, cause in _misfits(one))
        try:
            with warnings.catch_warnings(action="ignore"):  # the generate step gives the notices
                batches.plan(one)
                if one.file:
                    with at("file"):
                        sources.maker(one)
        except InputError as error:
            yield f"{place}.{error}"


def _misfits(one: Experiment) -> Iterator[tuple[str, str]]:
    """Keys that are fine alone, but not in this experiment."""
    changed = one.model_dump(exclude_defaults=True)
    for key in ("comma", "labels", "sheet", "row_pays"):
        if key in changed and not one.file:
            yield key, "this key is for reading a file"
    if one.is_compact_square:
        for key in ("play", "all", "zero_sum_on", *(["method"] if one.method == "lp" else [])):
            if key in changed:
                yield key, "for find-the-square this needs form: normal, which is possible for n = 2 and 3"
    else:
        for key in ("search", *(["method"] if one.method == "integer-program" else [])):
            if key in changed:
                yield key, "this is for find-the-square in its natural form"
    for parameter in one.parameters.keys() & set(schema.SUMMARY.names) if one.file else ():
        yield f"parameters.{parameter}", "the summary has a column of this name, so choose another"
