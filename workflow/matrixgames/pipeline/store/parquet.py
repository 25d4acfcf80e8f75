"""Read and write parquet files. Each has a stamp: JSON in its metadata that gives its format and origin."""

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
from matrixgames.solvers.lp import options

PACKAGES = ("matrixgames", "snakemake", "pyomo", "highspy", "python-flint", "numpy", "numba", "pyarrow")
_KEY = b"matrixgames"
_WRITING = {"compression": "zstd", "write_page_checksum": True}


@cache
def origin() -> Row:
    """Return what every stamp has: the format, the packages' versions and the solver's options."""
    installed = (package for name in PACKAGES for package in islice(metadata.distributions(name=name), 1))
    versions = {"python": platform.python_version()} | {
        package.name: package.version for package in installed
    }
    solver = options.HIGHS | {"threads": options.THREADS}
    return {"format_version": FORMAT, "versions": versions, "solver_options": solver}


def stamped(table: pa.Table, **about: object) -> pa.Table:
    """Return the table with its stamp, to which `about` is added."""
    return table.replace_schema_metadata({_KEY: json.dumps(origin() | about)})


def write(path: Path | str, table: pa.Table, **about: object) -> pa.Table:
    """Write the table, and return it with its stamp, to which `about` is added."""
    table = stamped(table, **about)
    pq.write_table(table, path, **_WRITING)
    return table


def table_of(rows: Iterable[Mapping[str, object]], columns: pa.Schema) -> pa.Table:
    """Make a table a few rows at a time, since rows in Python take far more memory than a table does."""
    source = iter(rows)
    parts = iter(lambda: list(islice(source, 10_000)), [])
    return pa.concat_tables([columns.empty_table(), *(pa.Table.from_pylist(part, columns) for part in parts)])


def concatenate(path: Path | str, parts: Iterable[pa.Table], columns: pa.Schema, **about: object) -> None:
    """Write the parts as one table, one at a time, so that memory does not grow with their number."""
    columns = stamped(columns.empty_table(), **about).schema
    with pq.ParquetWriter(path, columns, **_WRITING) as writer:
        for part in parts:
            writer.write_table(part)


def read(path: Path | str) -> pa.Table:
    """Read a table, or raise InputError with the cause."""
    return pa.concat_tables(_pieces(path))


def rows(path: Path | str, columns: list[str] | None = None) -> Iterator[Row]:
    """Yield a table's rows, without holding all of them at once."""
    for piece in _pieces(path):
        for batch in piece.select(columns or piece.column_names).to_batches(max_chunksize=64):
            yield from batch.to_pylist()


def rows_of_all(paths: Iterable[Path]) -> Iterator[Row]:
    """Yield the rows of these tables, one table after another."""
    return chain.from_iterable(map(rows, paths))


def by_case(table: pa.Table) -> dict[str, list[Row]]:
    """Group a table's rows by their column `case`."""
    groups = defaultdict(list)
    for row in table.to_pylist():
        groups[row["case"]].append(row)
    return groups


def stamp(table: pa.Table) -> Row:
    """Return the table's record of its origin, which is empty if another program has rewritten the file."""
    return json.loads((table.schema.metadata or {}).get(_KEY, "{}"))


def stamp_of(path: Path | str) -> Row:
    """Read a file's stamp alone."""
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
