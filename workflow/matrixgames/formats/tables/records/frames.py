"""A pandas data frame, as the grid of the file that it would be saved as."""

from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from matrixgames.core import exact
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, tidied
from matrixgames.games.inputs.arrays import column_values

if TYPE_CHECKING:
    import pandas as pd

_MEASURED = 10_000  # distinct floats in a column, past which they are read as their decimals


def read(frame: "pd.DataFrame") -> Grid:
    """The header is line 1. An index of whole numbers that has no name only counts the lines."""
    is_unnamed = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    is_counter = is_unnamed and not (
        len(frame) == frame.shape[1] and {*map(str, frame.index)} == {*map(str, frame.columns)}
    )
    levels = [] if is_counter else [frame.index.get_level_values(k) for k in range(frame.index.nlevels)]
    header = [*("" if level.name is None else str(level.name) for level in levels), *map(str, frame.columns)]
    columns = [*levels, *(frame.iloc[:, k] for k in range(frame.shape[1]))]
    with exact.one_notice():
        lines = zip(*map(_cells, columns))
    return Grid(tidied(enumerate(chain([header], lines), 1)), has_header=True)


def _cells(column: "pd.Series | pd.Index") -> list[Cell]:
    codes, values = column.factorize()
    as_text = _as_computed if len(values) <= _MEASURED else str
    distinct = [*map(as_text, column_values(values)), ""]  # a missing value has the code -1
    return np.array(distinct, dtype=object)[codes].tolist()


def _as_computed(value: object) -> str:
    """A float means the fraction that it rounds, as everywhere in `mg.game`."""
    is_float = isinstance(value, float | np.floating) and np.isfinite(value)
    return exact.to_text(exact.computed(value)) if is_float else str(value)
