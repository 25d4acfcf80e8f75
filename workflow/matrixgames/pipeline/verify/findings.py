"""What a check of stored results has found, and the comparisons that all such checks use."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa

from matrixgames.core.errors import CheckError, InputError, at, quoted
from matrixgames.pipeline.store import parquet, render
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
        """Stored data may be damaged in any way, so whatever goes wrong with it is a fault."""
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


def same_row(stored: Mapping[str, Any], derived: Mapping[str, Any], place: str = "") -> None:
    for name, value in derived.items():
        if stored.get(name) != value:
            raise CheckError(f"{place}{name} is stored as {quoted(stored.get(name))}, but is {quoted(value)}")


def same_table(
    findings: Findings, name: str, stored: pa.Table, derived: pa.Table, unchecked: Collection[str] = ()
) -> None:
    """Case by case. A column that is stored though nothing gives it must be empty."""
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
    """`table` has its stamp."""
    same_texts(findings, path, render.renderings(table))


def same_texts(findings: Findings, path: Path, texts: Mapping[str, str]) -> None:
    """What the file at `path` gives, by ending. A rendering that has been removed misleads nobody."""
    for ending, text in texts.items():
        file = path.with_suffix(ending)
        if not file.exists():
            findings.notice("a table's .csv, .md or .tex file is missing, so that was not compared")
            continue
        with findings.noting(file.name), at("it cannot be compared"):
            pairs = zip_longest(
                files.read_text(file).splitlines(), text.lstrip("\ufeff").splitlines(), fillvalue=""
            )
            for number, (found, right) in enumerate(pairs, 1):
                if found != right:
                    raise CheckError(f"line {number} is not what {path.name} gives")
