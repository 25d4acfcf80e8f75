"""Records arranged in rows and columns, as pandas' pivot tables do it, with every number kept exact."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from matrixgames.core.errors import InputError, at, quoted
from matrixgames.tables import keys as table_keys
from matrixgames.tables.cells import Bounds, Cell, Record, bounds_of, cell_of, label_in, meaning, shown
from matrixgames.tables.keys import TableKeys

_AGGREGATES: dict[str, Callable[[list[Fraction]], Fraction]] = {
    "mean": statistics.mean,
    "median": statistics.median,
    "min": min,
    "max": max,
}
_POSITION = "the record's position"  # no stored column has such a name

Key = tuple[str, ...]  # the labels of a row or a column: one for each name under `rows` or `columns`


class Entry(NamedTuple):
    """A cell of a pivot, and the records that gave it."""

    cell: Cell
    records: Sequence[Record]


@dataclass(frozen=True)
class Pivot:
    """A table. Without the key `columns`, each of its `values` is a column, whose key is that name."""

    keys: TableKeys
    rows: list[Key]
    columns: list[Key]
    entries: list[list[Entry]]

    def value_name(self, column: Key) -> str:
        """Name the stored column whose values stand in this column."""
        return self.keys.values[0] if self.keys.columns else column[0]

    def cells(self) -> list[list[Cell]]:
        """Return the cells, row by row."""
        return [[entry.cell for entry in row] for row in self.entries]

    def texts(self) -> list[list[str]]:
        """Write the cells, each to its column's `digits`."""
        places = [self.places(position) for position in range(len(self.columns))]
        return [[shown(cell, digits) for cell, digits in zip(row, places)] for row in self.cells()]

    def places(self, position: int) -> int | None:
        """Find a column's decimal places. Beside other values, a count has none unless it is named."""
        is_count = all(isinstance(row[position].cell, int | None) for row in self.entries)
        if is_count and len(self.keys.values) > 1 and isinstance(self.keys.digits, int):
            return None
        return self.keys.places(self.value_name(self.columns[position]))


def pivot(records: Iterable[Record], keys: TableKeys) -> Pivot:
    """Arrange the records that `where` keeps. Labels that are numbers rise, and others keep their order."""
    import pandas  # it is slow to load, and reading a config does not need it

    kept = table_keys.kept(list(records), keys.where)
    # A constant stands in for a missing side, so that every table has rows and columns.
    sides = [list(map(str, range(len(keys.rows) + 1))), [f"{k}'" for k in range(len(keys.columns) + 1)]]
    frame = pandas.DataFrame({_POSITION: range(len(kept))})
    for levels, names in zip(sides, (keys.rows, keys.columns)):
        frame[levels[0]] = 0
        for level, name in zip(levels[1:], names):
            labels = [label_in(record, name) for record in kept]
            frame[level] = pandas.Categorical(labels, _in_order(labels))
    table_keys.require_size(*(len(frame[side].drop_duplicates()) for side in sides), len(keys.values))
    groups = frame.groupby([*sides[0], *sides[1]], observed=True)[_POSITION].agg(list)
    wide = groups.unstack(sides[1]).dropna(axis="columns", how="all").sort_index().sort_index(axis="columns")
    rows, columns = ([tuple(key[1:]) if isinstance(key, tuple) else () for key in side] for side in wide.axes)
    entries = [
        [
            _entry([kept[k] for k in positions] if isinstance(positions, list) else [], name, keys)
            for positions in row
            for name in keys.values
        ]
        for row in wide.to_numpy()
    ]
    return Pivot(keys, rows, columns if keys.columns else [(name,) for name in keys.values], entries)


def _in_order(labels: Sequence[str]) -> list[str]:
    order = list(dict.fromkeys(labels))
    return sorted(order, key=meaning) if all(isinstance(meaning(text), Fraction) for text in order) else order


def _entry(records: Sequence[Record], name: str, keys: TableKeys) -> Entry:
    """Make one cell of the records that fall in it. Those that lack the value are passed over."""
    filled = [(cell, record) for record in records if (cell := cell_of(record, name)) is not None]
    if not filled:
        return Entry(None, records)
    cells, sources = zip(*filled)
    if keys.aggregate:
        with at("aggregate"):
            return Entry(_aggregated(cells, keys.aggregate), sources)
    if len(cells) > 1:
        names = [column for column in sources[0] if column not in ("case", name, f"{name}_exact")]
        raise table_keys.clash(sources[0], sources[1], names)
    return Entry(cells[0], sources)


def _aggregated(cells: Sequence[Cell], aggregate: str) -> Cell:
    """Combine the cells exactly. Each aggregate is monotone, so lower and upper bounds combine separately."""
    if texts := [cell for cell in cells if isinstance(cell, str)]:
        raise InputError(f"{quoted(texts[0])} is not a number, and has no {aggregate}")
    ends = zip(*map(bounds_of, cells))  # type: ignore[arg-type]
    lower, upper = (_AGGREGATES[aggregate](list(side)) for side in ends)
    if lower < upper:
        return Bounds(lower, upper)
    return float(lower) if any(isinstance(cell, float) for cell in cells) else lower
