"""What a check of stored results has found, and the comparisons that all such checks use."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import pyarrow as pa

from matrixgames.core.errors import CheckError, InputError, at, quoted
from matrixgames.documents.lines import plain
from matrixgames.pipeline.store import format_2, parquet, render, schema
from matrixgames.pipeline.store.folder import Folder
from matrixgames.runtime import files


@dataclass
class Findings:
    name: str
    checked: int = 0
    faults: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # on what could not be checked

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)

    @contextmanager
    def noting(self, place: str) -> Iterator[None]:
        """Note whatever goes wrong inside as a fault, since stored data may be damaged in any way."""
        try:
            yield
        except (CheckError, InputError) as error:
            self.faults.append(f"{place}: {error}")
        except (
            ArithmeticError,
            AssertionError,
            AttributeError,
            LookupError,
            TypeError,
            ValueError,
            pa.ArrowException,
        ) as error:
            self.faults.append(f"{place}: the stored data is damaged ({type(error).__name__}: {error})")


def has_table(findings: Findings, folder: Folder, name: str) -> bool:
    if not (exists := folder.file(name).exists()):
        findings.notice(f"the table {name} is missing, so that was not compared")
    return exists


def as_of(folder: Folder, stored: pa.Table, derived: pa.Table) -> pa.Table:
    """Return the derived table without the columns that came after the release which wrote the folder."""
    if not folder.is_older:
        return derived
    return derived.select([name for name in derived.column_names if name in stored.column_names])


def same_row(stored: Mapping[str, object], derived: Mapping[str, object], place: str = "") -> None:
    for name, value in derived.items():
        if stored.get(name) != value:
            raise CheckError(f"{place}{name} is stored as {quoted(stored.get(name))}, but is {quoted(value)}")


def same_table(
    findings: Findings, name: str, stored: pa.Table, derived: pa.Table, unchecked: Collection[str] = ()
) -> None:
    """Compare two tables case by case. A column that is stored though nothing gives it must be empty."""
    names = [one for one in dict.fromkeys(derived.column_names + stored.column_names) if one not in unchecked]
    ours, theirs = parquet.by_case(derived), parquet.by_case(stored)
    for case in dict.fromkeys([*ours, *theirs]):
        with findings.noting(str(case)):
            if len(theirs[case]) != len(ours[case]):
                raise CheckError(
                    f"{name} has {len(theirs[case])} rows for it, and should have {len(ours[case])}"
                )
            for row, right in zip(theirs[case], ours[case]):
                same_row(row, {column: right.get(column) for column in names}, f"in {name}, ")


def same_renderings(findings: Findings, path: Path, table: pa.Table) -> None:
    """Compare the .csv, .md and .tex files beside `path` with the table, which has its stamp."""

    def compare_cells(text: str, ending: str) -> None:
        shown = render.view(table)
        format_2.check_table(
            text, ending, list(map(plain, shown.header)), [list(map(plain, row)) for row in shown.rows]
        )

    is_older = parquet.stamp(table).get("format_version", schema.FORMAT) < schema.FORMAT
    same_texts(findings, path, render.renderings(table), compare_cells if is_older else None)


def same_texts(
    findings: Findings, path: Path, texts: Mapping[str, str], older: Callable[[str, str], None] | None
) -> None:
    """Compare the files beside `path` with the texts that it gives, by ending.

    If an earlier release wrote them, `older` judges a .md or .tex file that differs, by text and ending.
    """
    for ending, right in texts.items():
        file = path.with_suffix(ending)
        if not file.exists():  # and so misleads nobody
            findings.notice("a table's .csv, .md or .tex file is missing, so that was not compared")
            continue
        with findings.noting(file.name), at("it cannot be compared"):
            text = files.read_text(file)
            if (number := _first_difference(text, right)) is None:
                continue
            if older is None or ending == ".csv":
                raise CheckError(f"line {number} is not what {path.name} gives")
            older(text, ending)


def _first_difference(text: str, right: str) -> int | None:
    pairs = zip_longest(text.splitlines(), right.lstrip("\ufeff").splitlines(), fillvalue="")
    return next((number for number, (one, other) in enumerate(pairs, 1) if one != other), None)


def have_records(findings: Findings, paths: Iterable[Path]) -> None:
    """Note a fault for each of these rendered tables that is there without its parquet file."""
    for path in paths:
        if path.exists() and not (record := path.with_suffix(".parquet")).exists():
            findings.faults.append(
                f"{path.name} cannot be checked, since its record {record.name} is missing"
            )
