"""Tables that pyarrow reads: Parquet, data frames, and long logs as CSV or JSON Lines.

Only the ends of a long log become cells of the grid. They show what each column holds, and the lines between
them stay in the grid's `bulk`, where they are counted by one grouping.
"""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError
from matrixgames.formats.tables import printed, text
from matrixgames.formats.tables.cells import Stored
from matrixgames.formats.tables.grid import Cells, Grid, Groups, tidied
from matrixgames.runtime import files

_END = 100  # lines at each end of a long log that become cells
_MEASURED = 10_000  # distinct floats in a column, past which they are read as their decimals


def of_parquet(data: bytes, is_log: bool) -> Grid:
    """Read a Parquet file. The index that pandas stores after the other columns goes first."""
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        limits.require("cells", file.metadata.num_rows * file.metadata.num_columns, 4 * limits.CELLS)
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"this Parquet file is damaged or cut off ({error})") from None
    stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
    index = [name for name in stored if name in table.column_names]
    table = table.select([*index, *(name for name in table.column_names if name not in index)])
    headings = [re.sub(r"__index_level_\d+__", "", name) for name in table.column_names]
    return _of_table(table.rename_columns(headings), is_log)


def of_frame(frame: Any) -> Grid:
    """Make the grid of a data frame or an Arrow table. An index that only counts the lines is left out."""
    if not hasattr(frame, "iloc"):
        return _of_table(pa.table(frame), is_log=True)
    is_chart = {*map(str, frame.index[: frame.shape[1] + 1])} == {*map(str, frame.columns)}
    is_counter = frame.index.names == [None] and frame.index.dtype.kind in "iu" and not is_chart
    levels = [] if is_counter else list(map(frame.index.get_level_values, range(frame.index.nlevels)))
    columns = [*levels, *(column for _, column in frame.items())]
    arrays = [pa.array(c.astype("string") if c.dtype == object else c, from_pandas=True) for c in columns]
    headings = ["" if column.name is None else str(column.name) for column in columns]
    return _of_table(pa.Table.from_arrays(arrays, headings), is_log=True)


def _of_table(table: pa.Table, is_log: bool) -> Grid:
    """Make the grid of an Arrow table, whose header is line 1."""
    is_long = is_log and table.num_rows > max(10 * _END, 10 * table.num_columns)
    header, lines = table.column_names, _texts(table[:_END] if is_long else table)
    grid = Grid(tidied(enumerate([header, *lines], 1)), unit="row", has_header=True)
    return replace(grid, bulk=_Bulk(table[_END:], _END + 2)) if is_long else grid


def of_long_log(data: bytes) -> Grid | None:
    """Read a long log as CSV or JSON Lines. Give None if its lines are not all alike, or not UTF-8."""
    import pyarrow.csv
    import pyarrow.json

    try:
        if re.match(printed.JSON_LINES.encode(), data):
            return _of_table(pyarrow.json.read_json(pa.BufferReader(data)), is_log=True)
        start = sum(map(len, io.BytesIO(data[:100_000]).readlines()[:_END]))
        end = len(data) - sum(map(len, io.BytesIO(data[-100_000:]).readlines()[-_END:]))
        ends = text.read(files.decode(data[:start] + data[end:]))
        # Arrow knows neither aligned columns nor a space before a quotation mark.
        is_plain = ends.separator != " " and (b'"' not in data or f'{ends.separator} "'.encode() not in data)
        if not is_plain or data.count(b"\n", 0, start) != _END or b"\0" in data[:start] or end <= start:
            return None
        bulk = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:end]),
            pyarrow.csv.ReadOptions(autogenerate_column_names=True),
            pyarrow.csv.ParseOptions(delimiter=ends.separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types={f"f{k}": pa.string() for k in range(_END)}),
        )
    except (pa.ArrowException, InputError):
        return None
    rows = {line + bulk.num_rows * (line > _END): row for line, row in ends.rows.items()}
    is_alike = len(ends.rows.get(_END, ())) <= bulk.num_columns < _END
    return replace(ends, rows=rows, bulk=_Bulk(bulk, _END + 1)) if is_alike else None


@dataclass(frozen=True)
class _Bulk:
    table: pa.Table
    first_line: int

    def sample(self) -> list[Cells]:
        rows = range(0, len(self.table), len(self.table) // (2 * _END) + 1)
        return list(filter(any, _texts(pa.concat_tables(self.table.slice(row, 1) for row in rows))))

    def grouped(self, columns: Sequence[int]) -> Groups:
        size, width = self.table.shape
        keys = {str(k): _plain(self.table[k]) if k < width else pa.nulls(size, pa.string()) for k in columns}
        lines = pa.table(keys | {"line": np.arange(self.first_line, self.first_line + size, dtype=np.int32)})
        groups = lines.group_by(list(keys)).aggregate([([], "count_all"), ("line", "min")])
        texts, codes = zip(*(_coded(groups[str(k)]) for k in columns))
        return Groups(
            list(texts), np.array(codes), *(groups[k].to_numpy() for k in ("count_all", "line_min"))
        )


def _texts(table: pa.Table) -> list[Cells]:
    """Write each row's values as cells."""
    columns = map(_coded, table.columns)
    return list(zip(*(np.array(cells, dtype=object)[codes].tolist() for cells, codes in columns)))


def _coded(column: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """Give the distinct cells, and each row's index into them. A float means the fraction that it rounds."""
    coded = _plain(column).combine_chunks().dictionary_encode(null_encoding="encode")
    cells = [(value or "").strip() for value in coded.dictionary.cast(pa.string()).to_pylist()]
    if pa.types.is_floating(column.type):
        cells = list(map(_float_text if len(cells) <= _MEASURED else Stored, cells))
    return cells, coded.indices.to_numpy()


def _float_text(cell: str) -> str:
    if not exact.NUMBER.fullmatch(cell):
        return "" if cell == "nan" else cell
    number = exact.computed(float(cell))
    return Stored(cell if number == exact.parse(cell) else exact.to_text(number))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Give a column a type that can be grouped and written as text."""
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
        return pa.chunked_array([list(map(str, column.to_pylist()))], pa.string())
    if pa.types.is_dictionary(column.type):  # Arrow cannot decode the categories of polars in one step
        column = column.cast(pa.dictionary(pa.int32(), pa.string()))
    is_plain = pa.types.is_primitive(column.type) and not pa.types.is_null(column.type)
    return column if is_plain else column.cast(pa.string())
