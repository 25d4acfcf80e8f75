"""Lists, arrays and data frames, as library users pass them, turned into exact games."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, at
from matrixgames.core.formula import Formula, Term, as_term
from matrixgames.games.choices import distinct
from matrixgames.games.inputs.decimals import long_decimals
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.templates.template import MatrixTemplate

if TYPE_CHECKING:
    import pandas as pd

Labels = tuple[tuple[str, ...], tuple[str, ...]]
Reader = Callable[[object], Fraction]


def matrix_game(A: object, B: object = None) -> MatrixGame:
    """Make a game of numbers that a user typed, in which floats mean their decimals."""
    arrays, names = tables(A, B)
    with _hinting_records(A):
        return _game(arrays, names, exact.number)


def computed_game(A: object, B: object = None) -> MatrixGame | MatrixTemplate:
    """Make a game of a program's results, in which a float is read as a rounded simple fraction."""
    arrays, names = tables(A, B)
    with exact.one_notice(), _hinting_records(A):
        if not any(
            isinstance(cell, Formula) for array in arrays if array.dtype == object for cell in array.flat
        ):
            return _game(arrays, names, exact.computed)
        terms = [_entries(array, as_term) for array in arrays]
    outcomes = [outcome for rows in zip(*terms) for outcome in zip(*rows)]
    cells = np.arange(len(outcomes)).reshape(arrays[0].shape)
    return MatrixTemplate(cells, outcomes, partial(_cell_name, len(cells[0])), *names)


@contextmanager
def _hinting_records(table: Any) -> Iterator[None]:
    """Hint at `records=True` in the refusal of a data frame of text, which may hold results of plays."""
    try:
        yield
    except InputError as error:
        has_text = is_frame(table) and any(dtype.kind in "OU" for dtype in _as_pandas(table).dtypes)
        hint = "if the frame holds results of plays, use mg.game(frame, records=True)"
        raise error.hinting(hint if has_text else "") from None


def tables(A: Any, B: Any = None) -> tuple[list[np.ndarray], Labels]:
    """Give the row player's matrix, the column player's if it is given, and their labels."""
    if B is None and _is_two_tables(A):
        A, B = A
    A, B = _as_pandas(A), _as_pandas(B)
    with at("A"):
        first = _array(A)
        if first.ndim == 3 and B is None:
            return _split_pairs(A, first), _labels(A)
        arrays = [_matrix(first)]
    if B is not None:
        with at("B"):
            arrays.append(_matrix(_array(B)))
        if first.shape != arrays[1].shape:
            sizes = (" x ".join(map(str, array.shape)) for array in arrays)
            raise InputError("A is {}, but B is {}".format(*sizes))
    if is_frame(A) and is_frame(B) and _labels(A) != _labels(B):
        raise InputError("A and B must have the same row and column labels, in the same order")
    return arrays, _labels(A)


def _is_list(thing: object) -> bool:
    sized = hasattr(thing, "__len__") and getattr(thing, "ndim", 1) > 0
    return sized and not isinstance(thing, str | bytes | dict | set)


def is_frame(table: object) -> bool:
    """Tell whether this is a data frame of pandas, or any table with the Arrow interface."""
    return hasattr(table, "__arrow_c_stream__") and (hasattr(table, "columns") or hasattr(table, "schema"))


def _as_pandas(table: Any) -> Any:
    """Convert an Arrow table, whose row labels are its first column if that is text. Leave all else."""
    if not is_frame(table) or hasattr(table, "iloc"):
        return table
    import pyarrow as pa

    frame = pa.table(table).to_pandas()
    has_labels = frame.shape[1] > 1 and all(
        isinstance(label, str) and not exact.NUMBER.fullmatch(label) for label in frame.iloc[:, 0]
    )
    return frame.set_index(frame.columns[0]) if has_labels else frame


def _is_two_tables(thing: Any) -> bool:
    if not isinstance(thing, tuple | list) or len(thing) != 2:
        return False
    if any(map(is_frame, thing)):
        return True
    are_tables = all(_is_list(table) and len(table) and all(map(_is_list, table)) for table in thing)
    if isinstance(thing, list) or not are_tables:
        return False
    if all(isinstance(row, tuple) and len(row) == 2 for table in thing for row in table):
        hint = "pass two tables as the arguments A and B, or put two rows of pairs in a list"
        raise InputError("this tuple may be (A, B), or two rows of pairs", hint=hint)
    return True


def _refuse_other_columns(frame: "pd.DataFrame") -> None:
    """Refuse a data frame whose headings suggest that it holds more than a matrix."""
    labels = [str(label).casefold() for label in frame.columns]
    as_matrix = "frame.to_numpy() takes every cell as a payoff"
    if labels[:1] in (["unnamed: 0"], ["index"]):
        cause = f"the column {frame.columns[0]!r} may hold labels or payoffs"
        raise InputError(cause, hint=f"if it holds labels, make it the index; {as_matrix}")
    if "row" in labels and {"col", "column"} & set(labels):
        cause = "the frame may have a line for each pair of strategies"
        raise InputError(cause, hint=f"if it has, pivot it; {as_matrix}")


def _labels(table: Any) -> Labels:
    if not is_frame(table):
        return (), ()
    return distinct(map(str, table.index)), distinct(map(str, table.columns))


def _split_pairs(table: Any, array: np.ndarray) -> list[np.ndarray]:
    if array.shape[2] != 2:
        hint = "for two tables, pass the tuple (A, B)" if len(array) == 2 else "a game has two players"
        raise InputError(f"expected 2 dimensions, but each cell has {array.shape[2]} payoffs; {hint}")
    if array.shape == (2, 2, 2) and not (
        is_frame(table) or all(isinstance(cell, tuple) for row in table for cell in row)
    ):
        raise InputError(
            "2 x 2 x 2 is ambiguous: pass two tables of 2 dimensions as the tuple (A, B), "
            "or make each cell's pair of payoffs a tuple"
        )
    if isinstance(table, list) and len(table) == 2 and isinstance(table[0], np.ndarray):
        hint = "for two tables, pass the tuple (A, B); for two rows of pairs, pass one array"
        raise InputError("a list of two arrays is ambiguous", hint=hint)
    return [_matrix(array[:, :, player]) for player in (0, 1)]


def _matrix(array: np.ndarray) -> np.ndarray:
    if array.ndim != 2:
        raise InputError(f"expected a matrix, which has 2 dimensions, but found {array.ndim}")
    limits.require("cells", array.size, limits.CELLS)
    return array.astype(np.int64) if array.dtype == bool else array


def _array(table: Any) -> np.ndarray:
    """Make an array of at least one cell. No entry is rounded, as it would be by mixing types in numpy."""
    if is_frame(table):
        _refuse_other_columns(table)
        dtypes = set(table.dtypes)
        if len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype):
            table = table.to_numpy()
        else:
            table = list(zip(*(_column_values(table.iloc[:, k]) for k in range(table.shape[1]))))
    if np.ma.isMaskedArray(table) and np.ma.is_masked(table):
        raise InputError("the matrix has masked entries")
    is_numeric = isinstance(table, np.ndarray) and (table.dtype != object or table.ndim != 2)
    array = np.asarray(table) if is_numeric else _from_lists(table)
    if array.size == 0:
        raise InputError("the matrix is empty")
    return array


def _column_values(column: "pd.Series") -> np.ndarray:
    """Give a column's entries. A nullable or Arrow column of short floats would be widened by pandas."""
    dtype = getattr(column.dtype, "numpy_dtype", None)
    return (
        column.to_numpy(dtype, na_value=np.nan)
        if dtype is not None and dtype.kind == "f"
        else column.to_numpy()
    )


def _from_lists(table: Any) -> np.ndarray:
    if not _is_list(table) or not all(map(_is_list, table)):
        raise InputError("expected a matrix as a list of rows, an array or a data frame; mg.read opens files")
    rows = [list(row) for row in table]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} entries, but row 1 has {len(rows[0])}")
    shape = [len(rows), len(rows[0]) if rows else 0]
    entries = [entry for row in rows for entry in row]
    if entries and _is_list(entries[0]):
        shape.append(len(entries[0]))
        for index, cell in enumerate(entries):
            if not _is_list(cell) or len(cell) != shape[2]:
                raise InputError(
                    f"{_cell_name(shape[1], index)} is unlike the first cell, which has {shape[2]}"
                )
        entries = [entry for cell in entries for entry in cell]
    kinds = set(map(type, entries))
    dtype = float if kinds == {float} else object
    if kinds == {int} and max(map(abs, entries)) < 2**63:
        dtype = int
    return np.fromiter(entries, dtype=dtype).reshape(shape)


def _cell_name(width: int, index: int) -> str:
    return f"row {index // width + 1}, column {index % width + 1}"


def _game(arrays: list[np.ndarray], labels: Labels, read: Reader) -> MatrixGame:
    payoffs = []
    for name, array in zip("AB", arrays):
        with at(name):
            payoffs.append(_payoffs(array, read))
    return MatrixGame(payoffs[0], payoffs[1] if payoffs[1:] else None, *labels)


def _payoffs(array: np.ndarray, read: Reader) -> Payoffs:
    if array.dtype.kind in "iu":
        return Payoffs.of_integers(array)
    if array.dtype == np.float64 and (short := short_decimals(array, 15 if read is exact.number else 6)):
        return short
    if array.dtype == np.float64 and read is exact.number and array.size > 50 and np.isfinite(array).all():
        return long_decimals(array)
    return Payoffs.of_fractions(_entries(array, read))


def _entries(array: np.ndarray, read: Callable[[Any], Term]) -> list[list[Any]]:
    rows: list[list[Any]] = []
    try:
        for row in array:
            rows.append([])
            for entry in row:
                rows[-1].append(read(entry))
    except InputError as error:
        raise error.within(f"row {len(rows)}, column {len(rows[-1]) + 1}") from None
    return rows


def short_decimals(array: np.ndarray, most_places: int) -> Payoffs | None:
    """Convert floats in bulk if all are short decimals. No two decimals of 15 digits give the same float."""
    largest = float(np.abs(array).max())
    for places in range(most_places + 1):
        scale = 10**places
        if not largest * scale < 1e15:
            break
        if all(np.array_equal(np.rint(part * scale) / scale, part) for part in (array[0], array)):
            return Payoffs(np.rint(array * scale).astype(np.int64), scale)
    return None
