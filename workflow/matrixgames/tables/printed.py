"""Read a printed table: the file that the key `published` names.

A line of headings comes first, perhaps under a title. Each further line has the labels of a row and then its
figures. A column `NAME_corrected` holds what the figures under `NAME` should have been.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, notice, quoted, unknown
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.files import read_grid
from matrixgames.formats.tables.grid import Grid
from matrixgames.tables.keys import TableKeys

CORRECTED = "_corrected"
_NO_FIGURE = re.compile(r"[-\u2010-\u2015\u2212:.? ]*|n/?a|nan|null", re.IGNORECASE)
_LAST_DIGITS = re.compile(r"(?:[.,](\d+))?(?:e([-+]?\d+))?\W*$", re.IGNORECASE)
_THOUSANDS = re.compile(r"\W*[1-9]\d{0,2}(,\d{3})+\W*")


@dataclass(frozen=True)
class PrintedFigure:
    """One cell of a printed table. A number is written plainly, with the digits that were printed."""

    row: Mapping[str, str]  # the labels as they were typed, by the names under `rows`
    column: str  # one of the table's `values`, or else a label of its `columns` as it was typed
    published: str
    corrected: str | None
    line: str  # where it stands in the file


def read(
    path: Path, keys: TableKeys, headings: Mapping[str, str], numeric: Collection[str]
) -> list[PrintedFigure]:
    """Return the figures of a file that has the shape of this table.

    Args:
        headings: other names for columns, which the file may use.
        numeric: the stored columns that are known to hold numbers.
    """
    with at(path):
        grid = read_grid(path, as_shown=True)
        top, row_keys, columns = _header(grid, keys, headings)
        figures = []
        for line in (line for line in grid.rows if line > top):
            row = {name: grid.label(line, position) for position, name in row_keys.items()}
            printed = dict(_filled(grid, line, row_keys, columns))
            for column, position in printed.items():
                is_numeric = (keys.values[0] if keys.columns else column) in numeric
                if column.endswith(CORRECTED):
                    if column.removesuffix(CORRECTED) not in printed:
                        place = grid.place(line, position)
                        raise InputError("this corrects a figure that is not given", place=[place])
                    continue
                published, corrected = (
                    None if position is None else _figure(grid, line, position, is_numeric)
                    for position in (position, printed.get(column + CORRECTED))
                )
                figures.append(PrintedFigure(row, column, str(published), corrected, f"{grid.unit} {line}"))
        if not figures:
            raise InputError("it has no figure", hint="give a column of figures after the labels of the rows")
    return figures


def _header(
    grid: Grid, keys: TableKeys, headings: Mapping[str, str]
) -> tuple[int, dict[int, str], dict[int, str | None]]:
    """Find the line of headings, the positions of the rows' labels, and those of the columns of figures.

    A column of remarks, which has an unknown heading and no numbers, is named None.
    """
    valid = [*keys.rows, *([] if keys.columns else keys.values)]
    spellings = {_plain(headings[name]): name for name in valid if name in headings}
    spellings |= {_plain(name): name for name in reversed(valid)} | {name: name for name in valid}

    def name_of(text: str) -> str | None:
        return spellings.get(text) or spellings.get(_plain(text))

    def likelihood(line: int) -> tuple[int, int]:
        return sum(bool(name_of(grid.label(line, k))) for k in grid.filled(line)), len(grid.rows[line])

    top = max(grid.rows, key=likelihood)
    texts = {position: grid.label(top, position) for position in grid.filled(top)}
    row_keys = {position: name for position, text in texts.items() if (name := name_of(text)) in keys.rows}
    if keys.columns and not row_keys:  # the corner is empty, or like `prize \ bid`
        row_keys = dict(zip(grid.filled(*(line for line in grid.rows if line >= top)), keys.rows))
    columns: dict[int, str | None] = {}
    for position, text in texts.items():
        if position in row_keys:
            continue
        stem = text.removesuffix(CORRECTED)
        name = _without_key(stem, keys.columns, headings) if keys.columns else name_of(stem)
        has_numbers = any(_is_number(grid, line, position) for line in grid.rows if line >= top)
        with at(grid.place(top, position)):
            if not name and has_numbers:
                raise InputError(unknown("column", text, valid))
            columns[position] = name and name + text[len(stem) :]
            if name and [*columns.values(), *row_keys.values()].count(columns[position]) > 1:
                raise InputError(f"the column {quoted(text)} is repeated")
        if not name:
            notice(f"the column {quoted(text)} of the published table is left out")
    if len(set(row_keys.values())) < len(row_keys):
        raise InputError("a column of labels is repeated", place=[f"{grid.unit} {top}"])
    return top, row_keys, columns


def _plain(heading: str) -> str:
    return heading.casefold().replace(" ", "_")


def _without_key(text: str, names: Sequence[str], headings: Mapping[str, str]) -> str:
    """Turn a heading such as `bid 2` or `bid = 2` into the label alone."""
    words = "|".join(re.escape(word) for name in names for word in (name, headings.get(name, name)))
    return re.sub(rf"(?i)(^|(?<=, ))(?:{words})(\s*=\s*|\s+(?=[-\d]))", "", text)


def _filled(
    grid: Grid, line: int, row_keys: Collection[int], columns: Mapping[int, str | None]
) -> Iterator[tuple[str, int]]:
    """Yield the name and position of each column in which the line has a figure."""
    for position in grid.filled(line):
        is_index = position < min([*row_keys, *columns], default=0)  # as pandas writes one
        if position in row_keys or is_index or _NO_FIGURE.fullmatch(grid.label(line, position)):
            continue
        if position not in columns:
            hint = "if a comma is part of a number, put that number in quotation marks"
            raise InputError("this cell has no heading", place=[grid.place(line, position)], hint=hint)
        if name := columns[position]:
            yield name, position


def _is_number(grid: Grid, line: int, position: int) -> bool:
    with suppress(InputError):
        _number(grid.label(line, position), grid.separator)
        return True
    return False


def _figure(grid: Grid, line: int, position: int, is_numeric: bool) -> str:
    """Write a number with a decimal point and nothing around it, keeping the digits that were printed."""
    text = grid.label(line, position)
    if not (is_numeric or _is_number(grid, line, position)):
        return text
    with at(grid.place(line, position)):
        number = _number(text, grid.separator)
    if re.fullmatch(r"-?[0-9]+/[0-9]+", text):  # 4/12 stays as the paper has it
        return text
    sign = "%" if "%" in text else ""
    last = _LAST_DIGITS.search(text)
    if "/" in text or not last or not (last[1] or last[2] or sign):
        return exact.to_text(number)
    places = len(last[1] or "") - int(last[2] or 0)
    digits = number * (100 if sign else 1) * Fraction(10) ** places
    if digits.denominator > 1:  # it was arithmetic
        return exact.to_text(number)
    return f"{Decimal(f'{exact.to_text(digits)}e{-places}')}{sign}"


def _number(text: str, separator: str) -> Fraction:
    """Read one number. The file's separator tells what a comma means."""
    text = text.lstrip("~\u2248 ").removesuffix("...").removesuffix("\u2026")
    if _THOUSANDS.fullmatch(text) and separator != ";":
        raise InputError(f"{quoted(text)} is ambiguous", hint="write it without the comma, or with a point")
    is_decimal_comma = text.rfind(",") > text.rfind(".")
    number, *others = cells.parse(text, "decimal" if is_decimal_comma else "thousands", ())
    if others or not isinstance(number, Fraction):
        raise InputError(f"{quoted(text)} is not one number")
    return number
