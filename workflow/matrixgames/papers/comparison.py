"""Set each figure that a paper prints beside the computed one. `tables.comparison` judges the numbers.

A paper's YAML file holds what it prints. A figure written `printed => right (cause)` is a recorded erratum:
it holds only if the computation differs from `printed` and agrees with `right`. Its cause stands under
`causes` if it is the authors' error, and under `extraction` if the text taken from the PDF may be at fault.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.tables.comparison import AGREEING, agreement

STATUSES = ("mismatch", "erratum", "improved", "equivalent", "not-comparable", "truncated", "match")
AUTHORS, EXTRACTION = "authors", "extracted text"  # where an erratum comes from
_HEADINGS = {
    ("mismatch", ""): "Figures that differ for no recorded cause",
    ("erratum", AUTHORS): "The authors' errors",
    ("improved", ""): "Left open, and settled here",
    ("erratum", EXTRACTION): "Perhaps faults of the text extracted from the PDFs, and not of the papers",
}
_ERRATUM = re.compile(r"(.*) => (.*) \((\w+)\)")
_INTERVAL = re.compile(r"(\S+) <= \S+ <= (\S+)")


@dataclass(frozen=True)
class OurOptimum:
    """Our optimum, where the paper may print another, with the verdict on the printed one."""

    ours: str
    confirmed: bool
    note: str


@dataclass(frozen=True)
class Timing:
    """Our runtime, which cannot be held against another machine's."""

    seconds: float


@dataclass(frozen=True)
class Implied:
    """A number that the paper does not print, but that follows from what it prints; and ours."""

    theirs: int
    ours: int


@dataclass(frozen=True)
class Erratum:
    """What a printed figure should have been, and why it is not."""

    right: str
    cause: str
    origin: str = AUTHORS


@dataclass(frozen=True)
class Printed:
    """What a paper prints, by names such as `Table 2, A1, B1`."""

    figures: dict[str, str]
    errata: dict[str, Erratum]  # by figure


@cache
def load(paper: str) -> Printed:
    """Read what the paper of this name prints."""
    document = yaml.load(
        Path(__file__).with_name(f"{paper}.yaml").read_text(encoding="utf-8"), yaml.BaseLoader
    )
    causes = {key: (text, AUTHORS) for key, text in document["causes"].items()}
    causes |= {key: (text, EXTRACTION) for key, text in document["extraction"].items()}
    figures, errata = {}, {}
    for item, text in _flattened(document["figures"], ()):
        erratum = _ERRATUM.fullmatch(text)
        figures[item] = erratum[1] if erratum else text
        if erratum:
            errata[item] = Erratum(erratum[2], *causes[erratum[3]])
    return Printed(figures, errata)


def _flattened(section: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Yield each figure with its name. A list is a row under the headings in the key `columns`."""
    for key, entry in section.items():
        if isinstance(entry, dict):
            yield from _flattened(entry, (*path, key))
        elif isinstance(entry, str):
            yield ", ".join((*path, key)), entry
        elif key != "columns":
            yield from _flattened(dict(zip(section["columns"], entry, strict=True)), (*path, key))


def compare(paper: str, printed: Printed, computed: Mapping[str, object]) -> list[Row]:
    """Return a row of the comparison for each printed figure."""
    return [
        {"paper": paper, "item": item} | _compared(published, computed.get(item), printed.errata.get(item))
        for item, published in printed.figures.items()
    ]


def in_order(rows: Iterable[Row]) -> list[Row]:
    """Put the differences first, and the authors' errata before those of the extracted text."""
    return sorted(rows, key=lambda row: (STATUSES.index(row["status"]), row["origin"]))


def differences(rows: Iterable[Row]) -> dict[str, list[list[Row]]]:
    """Group the figures that differ by heading, and then by cause. One cause may spoil dozens."""
    sections: dict[str, dict[tuple[str, str], list[Row]]] = {heading: {} for heading in _HEADINGS.values()}
    for row in rows:
        if heading := _HEADINGS.get((row["status"], row["origin"])):
            sections[heading].setdefault((row["paper"], row["note"]), []).append(row)
    return {
        heading: sorted(causes.values(), key=lambda group: len(group) > 1)
        for heading, causes in sections.items()
        if causes
    }


def _compared(published: str, value: object, erratum: Erratum | None) -> Row:
    if isinstance(value, Implied):
        published, value = str(value.theirs), value.ours
    (status, note), origin = _judged(published, value), ""
    if erratum and status != "mismatch":
        status, note = "mismatch", "recorded as an erratum, but the computation agrees with the paper"
    elif erratum and _judged(erratum.right, value)[0] in AGREEING:
        status, note, origin = "erratum", erratum.cause, erratum.origin
    elif erratum:
        note = f"the recorded erratum gives {erratum.right}"
    return {
        "published": published,
        "computed": _text(value),
        "status": status,
        "note": note,
        "origin": origin,
    }


def _text(value: object) -> str:
    if isinstance(value, Timing):
        return f"{value.seconds:.3f}"
    return value.ours if isinstance(value, OurOptimum) else "nothing" if value is None else str(value)


def _judged(published: str, value: object) -> tuple[str, str]:
    if isinstance(value, Timing):
        return "not-comparable", "seconds, on another machine and by another method"
    if isinstance(value, OurOptimum):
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
    return agreement(published, value if isinstance(value, int | Fraction | str) else None), ""
