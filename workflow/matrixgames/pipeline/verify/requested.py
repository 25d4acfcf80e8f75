"""Check the tables on request and the comparison with printed ones, by building them again."""

from matrixgames.core.errors import CheckError, held_notices
from matrixgames.documents.display import Row
from matrixgames.pipeline import targets
from matrixgames.pipeline.store import answers, parquet, requested
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.verify.findings import Findings, has_table, same_row
from matrixgames.tables.comparison import FAILING
from matrixgames.tables.equivalence import Witnesses


def check(folder: Folder, findings: Findings) -> None:
    """Rebuild the tables and compare them. An earlier format is skipped: it judged figures by other rules."""
    names = [] if folder.is_older else targets.requested_tables(folder.experiment)
    if not names or not all(has_table(findings, folder, name) for name in names):
        return
    with findings.noting("tables"), held_notices():  # the run gave the notices
        stamp = parquet.stamp_of(folder.file("published")) if "published" in names else {}
        witnesses = {name: answers.from_text(text) for name, text in stamp.get("witnesses", {}).items()}
        built = requested.build(requested.Records(folder), Witnesses(witnesses), stamp.get("figures", {}))
        for name, (derived, _) in built.items():
            with findings.noting(name):
                same_rows(folder.table(name).to_pylist(), derived.to_pylist())
        compared = requested.compared_rows(built["published"][0]) if "published" in built else []
        if count := sum(row["status"] in FAILING for row in compared):
            findings.notice(f"printed figures that differ from the computed ones, as in the run: {count}")


def same_rows(stored: list[Row], derived: list[Row]) -> None:
    """Raise CheckError unless the two tables have the same rows in the same order."""
    if len(stored) != len(derived):
        raise CheckError(f"it has {len(stored)} rows, and the stored records give {len(derived)}")
    for number, (row, right) in enumerate(zip(stored, derived), 1):
        same_row(row, dict.fromkeys(row) | right, f"row {number}: ")
