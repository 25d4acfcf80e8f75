"""Read the table that the key `published` names: parameters, then columns of the summary as printed."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, notice, quoted, unknown
from matrixgames.families.family import Parameter, text_of
from matrixgames.formats import sniffing
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.sources import delimited, workbook
from matrixgames.pipeline import grid
from matrixgames.pipeline.grid import Experiment
from matrixgames.runtime import files

CORRECTED = "_corrected"
_NO_FIGURE = re.compile(r"[-\u2010-\u2015\u2212:.? ]*|n/?a|nan|null", re.IGNORECASE)
_LAST_DIGITS = re.compile(r"(?:[.,](\d+))?(?:e([-+]?\d+))?\W*$", re.IGNORECASE)
_THOUSANDS = re.compile(r"\W*[1-9]\d{0,2}(,\d{3})+\W*")


@dataclass(frozen=True)
class PrintedFigure:
    case: str
    item: str  # the summary's column
    published: str  # a number is written plainly, with the digits that were printed
    corrected: str | None


class _Cell(NamedTuple):
    text: str
    place: str
    separator: str  # of its file, which tells what a comma means


def read(path: Path, experiment: Experiment, columns: Mapping[str, bool]) -> list[PrintedFigure]:
    """Return the file's figures. `columns` are the summary's, each with whether it holds numbers."""
    with at(path):
        table, parameters = _table(path), grid.declared(experiment)
        top, headings = _headings(table, [*parameters, *columns, *(name + CORRECTED for name in columns)])
        named = {name: parameters[name] for name in headings.values() if name in parameters}
        cases = _cases(experiment, named)
        figures, lines = list[PrintedFigure](), dict[str, int]()
        for line in (line for line in table.rows if line > top):
            row = dict(_cells(table, line, headings))
            if not (printed := {name: cell for name, cell in row.items() if name not in named}):
                continue
            values = tuple(_value(row[name], own) if name in row else "" for name, own in named.items())
            with at(f"{table.unit} {line}"):
                if (case := cases.get(values)) is None:
                    wanted = ", ".join(
                        f"{name}={value}" if value else f"no {name}" for name, value in zip(named, values)
                    )
                    hint = "add it to `parameters`, or remove the line"
                    raise InputError(f"the experiment has no case with {wanted}", hint=hint)
                if lines.setdefault(case, line) != line:
                    raise InputError(f"{table.unit} {lines[case]} is for the same case")
            figures += _figures(case, printed, columns)
        if not figures:
            raise InputError("it has no figure", hint="give a column such as value, after the parameters")
    return figures


def _table(path: Path) -> Grid:
    data = files.read_bytes(path)
    sniffing.refuse_binary(data)
    if data.startswith(sniffing.ZIP):
        return workbook.read(data)
    return delimited.read(files.decode(data))


def _headings(table: Grid, valid: Sequence[str]) -> tuple[int, dict[int, str | None]]:
    """Return the line of the headings, and their names by column. A title may stand above them.

    A column of remarks, which has an unknown heading and no numbers, is named None.
    """
    by_spelling = {name.lower(): name for name in reversed(valid)} | {name: name for name in valid}

    def name_of(heading: str) -> str | None:
        return by_spelling.get(heading) or by_spelling.get(heading.lower().replace(" ", "_"))

    if not table.rows:
        raise InputError("the file is empty")
    labels = {
        line: {column: table.label(line, column) for column in table.filled(line)} for line in table.rows
    }
    top = max(labels, key=lambda line: sum(bool(name_of(label)) for label in labels[line].values()))
    headings: dict[int, str | None] = {}
    for column, label in labels[top].items():
        with at(table.place(top, column)):
            name = name_of(label)
            if name and name in headings.values():
                raise InputError(f"the column {quoted(label)} is repeated")
            if not name and any(_is_number(table, line, column) for line in table.rows if line >= top):
                raise InputError(unknown("column", label, [one for one in valid if CORRECTED not in one]))
        if not name:
            notice(f"the column {quoted(label)} of the published table is left out")
        headings[column] = name
    return top, headings


def _is_number(table: Grid, line: int, column: int) -> bool:
    with suppress(InputError):
        _number(_cell(table, line, column))
        return True
    return False


def _cell(table: Grid, line: int, column: int) -> _Cell:
    return _Cell(table.label(line, column), table.place(line, column), table.separator)


def _cells(table: Grid, line: int, headings: Mapping[int, str | None]) -> Iterator[tuple[str, _Cell]]:
    """Yield each cell that says something, with its heading. pandas' index is passed over."""
    for column in table.filled(line):
        cell = _cell(table, line, column)
        if column < min(headings) or _NO_FIGURE.fullmatch(cell.text):
            continue
        if column not in headings:
            hint = "if a comma is part of a number, put that number in quotation marks"
            raise InputError("this cell has no heading", place=[cell.place], hint=hint)
        if heading := headings[column]:
            yield heading, cell


def _cases(experiment: Experiment, named: Collection[str]) -> dict[tuple[str, ...], str]:
    """Return each case's key, by the values of the parameters that the table names."""
    for name, values in grid.axes(experiment).items():
        if len(values) > 1 and name not in named:
            raise InputError(f"it needs a column for the parameter {name}, which has several values")
    return {
        tuple(text_of(case.parameters[name]) for name in named): case.key for case in grid.cases(experiment)
    }


def _value(cell: _Cell, parameter: Parameter) -> str:
    """Return a parameter's value as a case has it. A number may be spelt as a spreadsheet spells it."""
    text = cell.text
    if not exact.NUMBER.fullmatch(text):
        with suppress(InputError):
            text = exact.to_text(_number(cell))
    with at(cell.place):
        return text_of(parameter.read(text))


def _figures(case: str, printed: Mapping[str, _Cell], columns: Mapping[str, bool]) -> Iterator[PrintedFigure]:
    for name, cell in printed.items():
        if name in columns:
            plain = _plain_number if columns[name] else lambda cell: cell.text
            corrected = printed.get(name + CORRECTED)
            yield PrintedFigure(case, name, plain(cell), corrected and plain(corrected))
        elif name.removesuffix(CORRECTED) not in printed:
            raise InputError("this corrects a figure that is not given", place=[cell.place])


def _plain_number(cell: _Cell) -> str:
    """Write the number with a decimal point and nothing around it, keeping the digits that were printed."""
    with at(cell.place):
        number = _number(cell)
    sign = "%" if "%" in cell.text else ""
    last = _LAST_DIGITS.search(cell.text)
    if "/" in cell.text or not last or not (last[1] or last[2] or sign):
        return exact.to_text(number)
    places = len(last[1] or "") - int(last[2] or 0)
    digits = number * (100 if sign else 1) * Fraction(10) ** places
    if digits.denominator > 1:  # it was arithmetic
        return exact.to_text(number)
    return f"{Decimal(f'{exact.to_text(digits)}e{-places}')}{sign}"


def _number(cell: _Cell) -> Fraction:
    text = cell.text.lstrip("~\u2248 ").removesuffix("...").removesuffix("\u2026")
    if _THOUSANDS.fullmatch(text) and cell.separator != ";":
        raise InputError(f"{quoted(text)} is ambiguous", hint="write it without the comma, or with a point")
    is_decimal_comma = text.rfind(",") > text.rfind(".")
    number, *others = cells.parse(text, "decimal" if is_decimal_comma else "thousands", ())
    if others or not isinstance(number, Fraction):
        raise InputError(f"{quoted(text)} is not one number")
    return number
