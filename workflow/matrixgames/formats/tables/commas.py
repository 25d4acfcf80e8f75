"""Read the cells of a file's tables, in the one way that their commas and points allow."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from matrixgames.core import arithmetic
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.formats.options import COMMAS
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.table import Outcome, Table

Outcomes = dict[Cell | None, Outcome]
_RIVALS = {"pair": "it is two payoffs", "thousands": "its comma groups thousands"}  # of a decimal comma


@dataclass(frozen=True)
class _Cells:
    grid: Grid
    tables: list[Table]

    @cached_property
    def distinct(self) -> list[Cell]:
        given = dict.fromkeys(chain.from_iterable(table.cells.flat for table in self.tables))
        return [cell for cell in given if cell is not None]

    @cached_property
    def texts(self) -> list[str]:
        return [cell for cell in self.distinct if isinstance(cell, str)]

    def place(self, cell: Cell) -> str:
        return next(filter(None, (table.find(cell) for table in self.tables)))

    def hint(self, cell: Cell) -> str:
        """Say what else a cell that cannot be read may be."""
        if cells.score(cell):
            return "if it is a score, add --scores"
        may_be_label = not self.tables[0].rows and cell in self.tables[0].cells[:, 0].tolist()
        return "if the first column holds labels, add --labels left or both" if may_be_label else ""


def read(grid: Grid, tables: list[Table], comma: str | None) -> Outcomes:
    """Give one term or two for each distinct cell. `comma` is one of COMMAS, or None to work it out."""
    given = _Cells(grid, tables)
    if comma is not None or grid.has_scores:
        return _read_as(given, comma or "pair")
    _question_digits(given)
    with_comma = [text for text in given.texts if "," in text and cells.has_inner_comma(text)]
    if grid.separator == ";":
        _refuse_open_points(given, bool(with_comma))
    return _only_reading(given, with_comma) if with_comma else _read_as(given, "pair")


def _only_reading(given: _Cells, with_comma: list[str]) -> Outcomes:
    """Try each meaning of a comma. Those that fit every cell must agree, unless semicolons separate."""
    separator, possible, errors = given.grid.separator, {}, {}
    for meaning in COMMAS:
        try:
            possible[meaning] = _read_as(given, meaning)
        except InputError as error:
            errors[meaning] = error
    if not possible:
        raise errors["decimal" if separator == ";" else "pair"]
    outcomes = next(iter(possible.values()))
    doubtful = [
        text for text in given.texts if len({structure(each[text]) for each in possible.values()}) > 1
    ]
    if separator == ";" and "decimal" in possible:
        rivals = [meaning for meaning in _RIVALS if meaning in possible]
        if doubtful and rivals and len(outcomes[doubtful[0]]) == 1:
            hint = f"add --comma {rivals[0]} if {_RIVALS[rivals[0]]}"
            notice(f"{given.place(doubtful[0])}: {quoted(doubtful[0])} is read as a decimal; {hint}")
        return outcomes
    # In a comma-separated file, a lone "1,5" is as likely to be a slip as a decimal.
    if separator == "," and list(possible) == ["decimal"]:
        doubtful = [text for text in with_comma if re.fullmatch(r"\W*\d+,\d+\W*", text)]
    if doubtful:
        cause = f"{quoted(doubtful[0])} is ambiguous: say what its comma means with {cells.COMMA_FLAGS}"
        raise InputError(cause, place=[given.place(doubtful[0])])
    return outcomes


def _question_digits(given: _Cells) -> None:
    """2e-1 may have a parameter e in it, and 000 may be the end of 1,000."""
    doubts = {
        rf".*\d{name}[-+]\d.*": f"with an exponent; for the parameter, write a product as in 2*{name}-1"
        for name in {"e", "E"} & given.grid.names
    }
    if given.grid.separator == ",":
        hint = "if the comma before it is part of a number, put that number in quotation marks"
        doubts[r"0\d+(\.\d+)?"] = f"as a payoff of its own; {hint}"
    for pattern, how in doubts.items():
        if text := next(filter(re.compile(pattern).fullmatch, given.texts), None):
            notice(f"{given.place(text)}: {quoted(text)} is read {how}")


def _refuse_open_points(given: _Cells, has_decimal_comma: bool) -> None:
    """Between semicolons, 1.500 is 1500 beside 1,5 and 3/2 beside 0.5. Beside both or neither, it is open."""
    pointed = [text for text in given.texts if "." in text]
    grouped = [text for text in pointed if cells.BY_POINTS.search(text)]
    is_in_pair = not has_decimal_comma and any("," in text for text in grouped)  # as in (1, 2.125)
    has_decimal_point = is_in_pair or any("." in cells.BY_POINTS.sub("", text) for text in pointed)
    if has_decimal_point == has_decimal_comma and not all("," in text for text in grouped):
        raise InputError(
            f"the point in {quoted(grouped[0])} is ambiguous: add --comma decimal if points group thousands, "
            "or --comma thousands if they are decimal points",
            place=[given.place(grouped[0])],
        )


def _read_as(given: _Cells, comma: str) -> Outcomes:
    grid, first = given.grid, given.distinct[0]
    outcomes: Outcomes = {}
    for cell in given.distinct:
        try:
            outcomes[cell] = (
                cells.parse_score(cell) if grid.has_scores else cells.parse(cell, comma, grid.names)
            )
        except InputError as error:
            raise error.within(given.place(cell)).hinting(given.hint(cell)) from None
        if len(outcomes[cell]) != len(outcomes[first]):
            own, usual = ("one payoff", "a pair") if len(outcomes[cell]) == 1 else ("a pair", "one payoff")
            hint = "if a comma is misread, use --comma decimal, pair or thousands"
            raise InputError(
                f"{quoted(cell)} is {own}, but the first cell is {usual}",
                place=[given.place(cell)],
                hint=hint,
            )
    return outcomes


def structure(outcome: Outcome) -> tuple[object, ...]:
    """Give the same for two outcomes that were written alike."""
    return tuple(map(arithmetic.structure, outcome))
