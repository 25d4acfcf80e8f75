"""Parquet files, stamped with their format and origin, and whole or absent."""

import json
import platform
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import metadata
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from matrixgames.core.errors import InputError
from matrixgames.documents.display import Row
from matrixgames.pipeline.manifest import FORMAT
from matrixgames.runtime import files
from matrixgames.solvers.lp import options

PACKAGES = ("matrixgames", "snakemake", "pyomo", "highspy", "python-flint", "numpy", "numba", "pyarrow")
_KEY = b"matrixgames"


@cache
def origin() -> Row:
    versions = {"python": platform.python_version()} | {
        one.name: one.version for name in PACKAGES for one in islice(metadata.distributions(name=name), 1)
    }
    solver = options.HIGHS | {"threads": options.THREADS}
    return {"format_version": FORMAT, "versions": versions, "solver_options": solver}


def stamped(table: pa.Table, **about: object) -> pa.Table:
    return table.replace_schema_metadata({_KEY: json.dumps(origin() | about)})


def write(path: Path | str, table: pa.Table, **about: object) -> pa.Table:
    """Write the table, and return it with its stamp, to which `about` is added."""
    table = stamped(table, **about)
    with files.replacing(Path(path)) as partial:
        pq.write_table(table, partial, compression="zstd", write_page_checksum=True)
    return table


def table_of(rows: Iterable[Mapping[str, object]], columns: pa.Schema) -> pa.Table:
    """Make a table a few rows at a time, since rows in Python take far more memory than a table does."""
    source = iter(rows)
    chunks = iter(lambda: list(islice(source, 10_000)), [])
    return pa.concat_tables([columns.empty_table(), *(pa.Table.from_pylist(one, columns) for one in chunks)])


def concatenate(path: Path | str, parts: Iterable[pa.Table], columns: pa.Schema, **about: object) -> None:
    """Write the parts as one table, one at a time, so that memory does not grow with their number."""
    columns = stamped(columns.empty_table(), **about).schema
    with (
        files.replacing(Path(path)) as partial,
        pq.ParquetWriter(partial, columns, compression="zstd", write_page_checksum=True) as writer,
    ):
        for part in parts:
            writer.write_table(part)


def read(path: Path | str) -> pa.Table:
    return pa.concat_tables(_pieces(path))


def rows(path: Path | str, columns: list[str] | None = None) -> Iterator[Row]:
    for piece in _pieces(path):
        for batch in piece.select(columns or piece.column_names).to_batches(max_chunksize=64):
            yield from batch.to_pylist()


def rows_of_all(paths: Iterable[Path]) -> Iterator[Row]:
    return chain.from_iterable(map(rows, paths))


def by_case(table: pa.Table) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in table.to_pylist():
        groups[row["case"]].append(row)
    return groups


def stamp(table: pa.Table) -> Row:
    """Return the table's record of its origin, which is empty if another program has rewritten the file."""
    found: Row = json.loads((table.schema.metadata or {}).get(_KEY, "{}"))
    return found


def stamp_of(path: Path | str) -> Row:
    return stamp(next(_pieces(path)))


def _pieces(path: Path | str) -> Iterator[pa.Table]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            empty = pa.Table.from_batches([], file.schema_arrow)  # `empty_table` would load pandas
            if (version := stamp(empty).get("format_version", FORMAT)) > FORMAT:
                raise InputError(f"{path}: format {version} is newer than this matrixgames; upgrade it")
            yield empty
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, use_threads=False)
    except (OSError, pa.ArrowException) as error:
        cause = "it is missing" if isinstance(error, FileNotFoundError) else str(error).strip()
        raise InputError(f"{path}: cannot be read: {cause}") from None
