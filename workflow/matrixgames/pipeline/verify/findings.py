"""What a check of stored results has found, and the comparisons that all such checks use."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from matrixgames.core.errors import CheckError, InputError, quoted
from matrixgames.pipeline import manifest
from matrixgames.pipeline.manifest import Manifest
from matrixgames.pipeline.paths import WORK
from matrixgames.pipeline.store import migrations, parquet
from matrixgames.pipeline.store.folder import Folder

_TEXTS = (".csv", ".md", ".tex")
# Stored data may be damaged in any way, so a check of it may raise any of these.
_DAMAGE = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    pa.ArrowException,
)


@dataclass
class Findings:
    """The verdict on one folder."""

    name: str
    checked: int = 0
    faults: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # on what could not be checked

    def notice(self, message: str) -> None:
        """Add a notice, unless it is there already."""
        if message not in self.notices:
            self.notices.append(message)

    @contextmanager
    def noting(self, place: str) -> Iterator[None]:
        """Note whatever goes wrong inside as a fault at this place."""
        try:
            yield
        except (CheckError, InputError) as error:
            self.faults.append(f"{place}: {error}")
        except _DAMAGE as error:
            self.faults.append(f"{place}: the stored data is damaged ({type(error).__name__}: {error})")

    def hold_against_manifest(self, folder: Path) -> None:
        """Check that the folder's text files are as the run wrote them, and that its jobs fit together."""
        records = Manifest.read(folder)
        if not records.records:
            records_are_new = any(
                parquet.stamp_of(path).get("format_version") == manifest.FORMAT
                for path in folder.glob("*.parquet")
            )
            if records_are_new and any(path.suffix in _TEXTS for path in folder.iterdir()):
                raise CheckError(
                    f"{manifest.NAME} is missing, so the .csv, .md and .tex files cannot be checked"
                )
        if not any(record.key for record in records.records.values()):
            self.notice("without a manifest, the .csv, .md and .tex files were not checked")
            return
        for path in records.edited():
            if path.suffix in _TEXTS or path.name == "measures.parquet":  # nothing else vouches for these
                self.faults.append(f"{records.name(path)}: it has been edited since the run wrote it")
        written = records.files
        if gone := [name for name in written if name.endswith(_TEXTS) and not records.path(name).exists()]:
            self.notice(f"these files are gone, and so were not checked: {', '.join(gone)}")
        unfinished = {
            job.partition("/")[0]
            for job, record in records.records.items()
            if not record.key or any(written.get(name, sha) != sha for name, sha in record.sources.items())
        }
        if unfinished:
            self.faults.append(
                f"the last run did not finish, so {', '.join(sorted(unfinished))} must run again"
            )


def changed_sources(folder: Folder) -> tuple[list[Path], list[Path]]:
    """List the user's files behind the results that have changed since the run, and those that are gone."""
    if folder.is_older:  # which kept the first digits of each hash in its stamp
        sources = [(folder.workdir / name, sha) for name, sha in folder.stamp.get("sources", {}).items()]
        if folder.experiment["published"] and folder.file("published").exists():
            sha = parquet.stamp_of(folder.file("published")).get("source")
            sources.append((folder.workdir / folder.experiment["published"], sha))
    else:
        records = Manifest.read(folder.path.absolute())
        read = {(name, sha) for record in records.records.values() for name, sha in record.sources.items()}
        sources = [(records.path(name), sha) for name, sha in read if WORK not in Path(name).parts]
    changed = {path for path, sha in sources if sha and not (manifest.digest(path) or sha).startswith(sha)}
    return sorted(changed), sorted({path for path, sha in sources if sha != "absent" and not path.exists()})


def has_table(findings: Findings, folder: Folder, name: str) -> bool:
    """Tell whether the table is there to be compared. If it should be and is not, give a notice."""
    if folder.predates(name):
        return False
    if not (exists := folder.file(name).exists()):
        findings.notice(f"the table {name} is missing, so that was not compared")
    return exists


def as_of(folder: Folder, stored: pa.Table, derived: pa.Table) -> pa.Table:
    """Return the derived table as the release that wrote the folder would have stored it."""
    return migrations.as_stored(derived, stored) if folder.is_older else derived


def same_row(stored: Mapping[str, object], derived: Mapping[str, object], place: str = "") -> None:
    """Raise CheckError unless the stored row has each cell of the derived one."""
    for name, value in derived.items():
        if stored.get(name) != value:
            raise CheckError(f"{place}{name} is stored as {quoted(stored.get(name))}, but is {quoted(value)}")


def same_table(
    findings: Findings, name: str, stored: pa.Table, derived: pa.Table, unchecked: Collection[str] = ()
) -> None:
    """Compare two tables case by case. A column that is stored though nothing gives it must be empty."""
    if stored.equals(derived):  # as is usual, which spares reading millions of rows one by one
        return
    columns = [
        column
        for column in dict.fromkeys(derived.column_names + stored.column_names)
        if column not in unchecked
    ]
    right_rows, stored_rows = parquet.by_case(derived), parquet.by_case(stored)
    for case in dict.fromkeys([*right_rows, *stored_rows]):
        with findings.noting(str(case)):
            has, needs = len(stored_rows[case]), len(right_rows[case])
            if has != needs:
                raise CheckError(f"{name} has {has} rows for it, and should have {needs}")
            for row, right in zip(stored_rows[case], right_rows[case]):
                same_row(row, {column: right.get(column) for column in columns}, f"in {name}, ")
