"""Set each printed figure beside the computed one.

A paper's YAML file holds what it prints. A figure written `printed => right (cause)` is a recorded erratum:
it holds only if the computation differs from `printed` and agrees with `right`.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from matrixgames import exact
from matrixgames.papers.inputs import Row

STATUSES = ("mismatch", "erratum", "improved", "equivalent", "not-comparable", "match")
_ERRATUM = re.compile(r"(.*) => (.*) \((\w+)\)")
_INTERVAL = re.compile(r"(\S+) <= \S+ <= (\S+)")


@dataclass(frozen=True)
class Optimum:
    """Our optimum, where the paper may print another, with the verdict on the printed one."""

    ours: str
    confirmed: bool
    note: str


@dataclass(frozen=True)
class Timing:
    seconds: float


@dataclass(frozen=True)
class Printed:
    figures: dict[str, str]
    errata: dict[str, tuple[str, str]]  # the right value and the cause, by figure


def load(path: Path) -> Printed:
    document = yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
    figures, errata = {}, {}
    for item, text in _flattened(document["figures"], ()):
        erratum = _ERRATUM.fullmatch(text)
        figures[item] = erratum[1] if erratum else text
        if erratum:
            errata[item] = erratum[2], document["causes"][erratum[3]]
    return Printed(figures, errata)


def _flattened(section: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """A list is a row of a table whose column names stand under the key `columns`."""
    for key, entry in section.items():
        if isinstance(entry, dict):
            yield from _flattened(entry, (*path, key))
        elif isinstance(entry, str):
            yield ", ".join((*path, key)), entry
        elif key != "columns":
            yield from _flattened(dict(zip(section["columns"], entry, strict=True)), (*path, key))


def compare(paper: str, printed: Printed, computed: Mapping[str, Any]) -> list[Row]:
    rows = []
    for item, published in printed.figures.items():
        value = computed.get(item)
        status, note = _judged(published, value)
        if item in printed.errata:
            right, cause = printed.errata[item]
            if status != "mismatch":
                status, note = "mismatch", "recorded as an erratum, but the computation agrees with the paper"
            elif _judged(right, value)[0] == "match":
                status, note = "erratum", cause
            else:
                note = f"the recorded erratum gives {right}"
        figures = {"published": published, "computed": _text(value)}
        rows.append({"paper": paper, "item": item} | figures | {"status": status, "note": note})
    return rows


def _text(value: Any) -> str:
    if isinstance(value, Timing):
        return f"{value.seconds:.3f}"
    return value.ours if isinstance(value, Optimum) else "nothing" if value is None else str(value)


def _judged(published: str, value: Any) -> tuple[str, str]:
    if isinstance(value, Timing):
        return "not-comparable", "seconds, on another machine and by another method"
    if isinstance(value, Optimum):
        return (
            "mismatch" if not value.confirmed else "match" if value.ours == published else "equivalent",
            value.note,
        )
    if isinstance(value, int | Fraction):
        if published == "unknown":
            return "improved", "left open in the paper, and proved here"
        if interval := _INTERVAL.fullmatch(published):
            inside = exact.parse(interval[1]) <= value <= exact.parse(interval[2])
            return ("match", "the exact value lies in the interval") if inside else ("mismatch", "")
        if exact.NUMBER.fullmatch(published):
            return _judged_number(published, Fraction(value))
    return "match" if published == value else "mismatch", ""


def _judged_number(published: str, value: Fraction) -> tuple[str, str]:
    number, places = exact.parse(published), len(published.partition(".")[2])
    if number == value:
        return "match", ""
    # Both papers round to three places or more, so a shorter decimal is meant exactly.
    if places >= 3 and number == round(value, places):
        return "match", "rounded"
    if places >= 3 and number == Fraction(int(value * 10**places), 10**places):
        return "match", "cut short"
    return "mismatch", ""
