"""Lists, arrays and data frames, as library users pass them, turned into exact games."""

from typing import Any

import numpy as np

from matrixgames import exact, limits
from matrixgames.errors import InputError, at
from matrixgames.games.choices import distinct
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.payoffs import Payoffs


def matrix_game(A: Any, B: Any = None) -> MatrixGame:
    with at("A"):
        first = _payoffs(as_array(A))
    with at("B"):
        second = None if B is None else _payoffs(as_array(B))
    if second is not None and first.shape != second.shape:
        raise InputError("A is {} x {}, but B is {} x {}".format(*first.shape, *second.shape))
    if _is_frame(A) and _is_frame(B) and labels(A) != labels(B):
        raise InputError("A and B must have the same row and column labels, in the same order")
    return MatrixGame(first, second, *labels(A))


def labels(table: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if not _is_frame(table):
        return (), ()
    return distinct(map(str, table.index)), distinct(map(str, table.columns))


def _is_frame(table: Any) -> bool:
    return hasattr(table, "columns") and hasattr(table, "to_numpy")


def as_array(table: Any) -> np.ndarray:
    """A matrix with at least one cell. No entry is rounded, as it would be by mixing types in numpy."""
    if _is_frame(table):
        if len(set(table.dtypes)) == 1:
            table = table.to_numpy()
        else:
            table = list(zip(*(table.iloc[:, column].to_numpy() for column in range(table.shape[1]))))
    if np.ma.isMaskedArray(table) and np.ma.is_masked(table):
        raise InputError("the matrix has masked entries")
    array = np.asarray(table) if isinstance(table, np.ndarray) else _from_lists(table)
    if array.size == 0:
        raise InputError("the matrix is empty")
    if array.ndim != 2:
        raise InputError(f"expected a matrix, which has 2 dimensions, but found {array.ndim}")
    limits.require("cells", array.size, limits.CELLS)
    return array.astype(np.int64) if array.dtype == bool else array


def _from_lists(table: Any) -> np.ndarray:
    def is_list(thing: Any) -> bool:
        return hasattr(thing, "__len__") and not isinstance(thing, str | bytes | dict | set)

    if not is_list(table) or not all(map(is_list, table)):
        raise InputError("expected a matrix as a list of rows, an array or a data frame; mg.read opens files")
    rows = [list(row) for row in table]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} entries, but row 1 has {len(rows[0])}")
    entries = [entry for row in rows for entry in row]
    kinds = set(map(type, entries))
    dtype = float if kinds == {float} else object
    if kinds == {int} and max(map(abs, entries)) < 2**63:
        dtype = int
    return np.fromiter(entries, dtype=dtype).reshape(len(rows), len(rows[0]) if rows else 0)


def _payoffs(array: np.ndarray) -> Payoffs:
    if array.dtype.kind in "iu":
        return Payoffs.of_integers(array)
    if array.dtype == np.float64 and (short := _short_decimals(array)):
        return short
    rows = []
    for i, row in enumerate(array, 1):
        entries = []
        for j, entry in enumerate(row, 1):
            try:
                entries.append(exact.number(entry))
            except InputError as error:
                raise InputError(f"row {i}, column {j}: {error}") from None
        rows.append(entries)
    return Payoffs.of_fractions(rows)


def _short_decimals(array: np.ndarray) -> Payoffs | None:
    """Convert in bulk. A decimal of at most 15 digits is the only one so short that gives its float."""
    largest = float(np.abs(array).max())
    for places in range(16):
        scale = 10**places
        if not largest * scale < 1e15:
            break
        if all(np.array_equal(np.rint(part * scale) / scale, part) for part in (array[0], array)):
            return Payoffs(np.rint(array * scale).astype(np.int64), scale)
    return None
