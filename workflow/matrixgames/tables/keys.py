"""The config's keys of one table, and the mistakes in them that show before a run."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from matrixgames.core import limits, settings
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.tables.cells import Labels, Record, label, label_in

MOST_CELLS = 100_000
MOST_DIGITS = 50
AGGREGATES = ("mean", "median", "min", "max")
FIGURES = ("lines", "map")
_NAME = re.compile(r"[A-Za-z0-9_][-A-Za-z0-9_]*")


def _texts(given: object) -> list[str]:
    entries = given if isinstance(given, list) else [given]
    if any(isinstance(entry, dict | list) for entry in entries):
        raise InputError(f"expected a name or a list of names, but found {quoted(given)}")
    return list(map(label, entries))


def _digits(given: object) -> int | dict[str, int]:
    """Read the decimal places: one number, or one for each of the table's values."""
    if isinstance(given, dict):
        return {name: _places(places) for name, places in given.items()}
    return _places(given)


def _places(given: object) -> int:
    places = settings.whole(0)(given)
    limits.require("decimal places", places, MOST_DIGITS)
    return places


Texts = Annotated[list[str], BeforeValidator(_texts)]


class TableKeys(BaseModel):
    """One entry under `tables`. docs/tables.md describes the keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True)

    source: str = Field(default="summary", alias="from")
    where: dict[str, Texts] = Field(default_factory=dict)
    rows: Texts = Field(default_factory=list)
    columns: Texts = Field(default_factory=list)
    values: Texts = Field(default_factory=list)
    aggregate: Annotated[str, BeforeValidator(settings.one_of(AGGREGATES))] | None = None
    digits: Annotated[int | dict[str, int], BeforeValidator(_digits)] | None = None
    caption: str | None = None
    figure: Annotated[str, BeforeValidator(settings.one_of(FIGURES))] | None = None
    published: str | None = None

    @property
    def named(self) -> dict[str, list[str]]:
        """The columns of the stored table that each key names."""
        return {"where": list(self.where), "rows": self.rows, "columns": self.columns, "values": self.values}

    def places(self, value: str) -> int | None:
        """Return the decimal places of one of the table's `values`."""
        return self.digits.get(value) if isinstance(self.digits, dict) else self.digits


def refuse_name(name: str, taken: Collection[str]) -> None:
    """Refuse a table's name that cannot be a file's, or that is `taken`, whatever its capitals."""
    if not _NAME.fullmatch(name) or len(name) > 100:
        raise InputError("a table's name becomes a file's, so use letters, digits, - and _")
    if name.lower() in map(str.lower, taken):
        raise InputError("a built-in figure or another table has this name", hint="choose another")


def completed(keys: TableKeys, columns: Sequence[str] | None, cases: Sequence[Record]) -> TableKeys:
    """Give `rows` and `values` their defaults, and refuse keys that cannot make a table.

    Args:
        columns: those of the stored table with the parameters, or None if only a run will show them.
        cases: each case's parameters.
    """
    varying = [name for name in cases[0] if len({case[name] for case in cases}) > 1]
    settled = [*keys.columns, *keys.values, *(name for name, typed in keys.where.items() if len(typed) == 1)]
    rows = keys.rows or [name for name in varying if name not in settled]
    usual = [name for name in ("value", "probability") if name in (columns or ())][:1]
    keys = keys.model_copy(update={"rows": rows, "values": keys.values or usual})
    if not keys.values:
        valid = f" ({', '.join(columns)})" if columns else ""
        raise InputError(f"name the column to show{valid}", place=["values"])
    used = [*keys.rows, *keys.columns, *keys.values]
    for key, names in keys.named.items():
        for name in names:
            if columns is not None and name not in columns:
                raise InputError(unknown(f"column of {keys.source}", name, columns), place=[key])
            if key != "where" and used.count(name) > 1:
                raise InputError(f"{quoted(name)} is named twice in rows, columns and values", place=[key])
    if keys.columns and len(keys.values) > 1:
        raise InputError("with `columns`, a table shows one column's values", place=["values"])
    for name in keys.digits if isinstance(keys.digits, dict) else ():
        if name not in keys.values:
            raise InputError(unknown("value of this table", name, keys.values), place=["digits"])
    _refuse_cases(keys, cases)
    return keys


def _refuse_cases(keys: TableKeys, cases: Sequence[Record]) -> None:
    """Refuse what the parameters show: no case to keep, too many cells, or two cases in one cell."""
    cases = kept(cases, {name: typed for name, typed in keys.where.items() if name in cases[0]})
    rows, columns = (
        [tuple(case[name] for name in names if name in case) for case in cases]
        for names in (keys.rows, keys.columns)
    )
    require_size(len(set(rows)), len(set(columns)), len(keys.values))
    if keys.source == "summary" and all(
        name in cases[0] for name in (*keys.rows, *keys.columns, *keys.where)
    ):
        first_in_cell: dict[object, Record] = {}
        for cell, case in zip(zip(rows, columns), cases):
            if first_in_cell.setdefault(cell, case) is not case and not keys.aggregate:
                raise clash(first_in_cell[cell], case, list(case))


def kept(records: Sequence[Record], where: Mapping[str, Sequence[str]]) -> Sequence[Record]:
    """Return the records that have one of the given values in each named column. Refuse if there are none."""
    matching = records
    for name, typed in where.items():
        with at("where"), at(name):
            wanted = set(map(Labels(label_in(record, name) for record in records).named, typed))
        matching = [record for record in matching if label_in(record, name) in wanted]
    if not matching:
        raise InputError("nothing has all the values under `where`" if records else "there are no records")
    return matching


def require_size(*sides: int) -> None:
    """Refuse a table with so many rows and columns if that is past the limit."""
    limits.require("cells in a table", math.prod(sides), MOST_CELLS)


def clash(first: Record, second: Record, names: Sequence[str]) -> InputError:
    """Return the error for two records in one cell, which names the columns in which they differ."""
    differing = [name for name in names if first.get(name) != second.get(name)]
    cause = f", and differ in {', '.join(differing[:4])}" if differing else ""
    hint = "name what tells them apart in rows, columns or where, or give an aggregate"
    return InputError(f"two records fall in one cell{cause}", hint=hint)
