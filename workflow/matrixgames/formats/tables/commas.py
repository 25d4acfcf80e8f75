"""Read a table's cells in the one way that its commas and points allow."""

import re
from collections.abc import Callable, Sequence

from matrixgames.core import arithmetic
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.core.formula import Term
from matrixgames.formats.options import COMMAS
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid

Place = Callable[[Cell], str]  # where such a cell first stands
Readings = dict[Cell, tuple[Term, ...]]
_RIVALS = {"pair": "it is two payoffs", "thousands": "its comma groups thousands"}  # of a decimal comma


def read(grid: Grid, distinct: Sequence[Cell], comma: str | None, place: Place) -> Readings:
    """One term or two for each of the cells. `comma` is one of COMMAS, or None to work it out."""
    if comma is not None or grid.scores:
        return _read_as(grid, distinct, comma or "pair", place)
    texts = [cell for cell in distinct if isinstance(cell, str)]
    _question_exponents(texts, grid, place)
    with_comma = [text for text in texts if "," in text and cells.has_inner_comma(text)]
    if grid.separator == ";":
        _refuse_open_points(texts, bool(with_comma), place)
    if grid.separator == ",":
        _question_zeros(texts, place)
    if not with_comma:
        return _read_as(grid, distinct, "pair", place)
    return _only_reading(grid, distinct, with_comma, place)


def _only_reading(grid: Grid, distinct: Sequence[Cell], with_comma: list[str], place: Place) -> Readings:
    """Try each meaning of a comma. Those that fit every cell must agree, unless semicolons separate."""
    texts = [cell for cell in distinct if isinstance(cell, str)]
    possible, errors = {}, {}
    for meaning in COMMAS:
        try:
            possible[meaning] = _read_as(grid, distinct, meaning, place)
        except InputError as error:
            errors[meaning] = error
    if not possible:
        raise errors["decimal" if grid.separator == ";" else "pair"]
    readings = next(iter(possible.values()))
    doubtful = [text for text in texts if len({_structure(each[text]) for each in possible.values()}) > 1]
    if grid.separator == ";" and "decimal" in possible:
        rivals = [meaning for meaning in _RIVALS if meaning in possible]
        if doubtful and rivals and len(readings[texts[0]]) == 1:
            hint = f"add --comma {rivals[0]} if {_RIVALS[rivals[0]]}"
            notice(f"{place(doubtful[0])}: {quoted(doubtful[0])} is read as a decimal; {hint}")
        return readings
    # In a comma-separated file, a lone "1,5" is as likely to be a slip as a decimal.
    if grid.separator == "," and list(possible) == ["decimal"]:
        doubtful = [text for text in with_comma if re.fullmatch(r"\W*\d+,\d+\W*", text)]
    if doubtful:
        cause = f"is ambiguous: say what its comma means with {cells.COMMA_FLAGS}"
        raise InputError(f"{place(doubtful[0])}: {quoted(doubtful[0])} {cause}")
    return readings


def _question_exponents(texts: list[str], grid: Grid, place: Place) -> None:
    for name in {"e", "E"} & set(grid.names):
        if text := next(filter(re.compile(rf"\d{name}[-+]\d").search, texts), None):
            hint = f"for the parameter, write a product as in 2*{name}-1"
            notice(f"{place(text)}: the {name} in {quoted(text)} is read as an exponent; {hint}")


def _question_zeros(texts: list[str], place: Place) -> None:
    """1,000 and 4,05 without quotation marks fall into two cells."""
    if text := next(filter(re.compile(r"0\d+(\.\d+)?").fullmatch, texts), None):
        hint = "if the comma before it is part of a number, put that number in quotation marks"
        notice(f"{place(text)}: {quoted(text)} is read as a payoff of its own; {hint}")


def _refuse_open_points(texts: list[str], has_decimal_comma: bool, place: Place) -> None:
    """Between semicolons, 1.500 is 1500 beside 1,5 and 3/2 beside 0.5. Beside both or neither, it is open."""
    pointed = [text for text in texts if "." in text]
    grouped = [text for text in pointed if cells.BY_POINTS.search(text)]
    has_decimal_point = any("." in cells.BY_POINTS.sub("", text) for text in pointed)
    has_decimal_point |= not has_decimal_comma and any("," in text for text in grouped)  # as in (1, 2.125)
    if grouped and has_decimal_point == has_decimal_comma and not all("," in text for text in grouped):
        raise InputError(
            f"{place(grouped[0])}: the point in {quoted(grouped[0])} is ambiguous: add --comma "
            "decimal if points group thousands, or --comma thousands if they are decimal points"
        )


def _read_as(grid: Grid, distinct: Sequence[Cell], comma: str, place: Place) -> Readings:
    readings: Readings = {}
    for cell in distinct:
        try:
            readings[cell] = cells.parse_score(cell) if grid.scores else cells.parse(cell, comma, grid.names)
        except InputError as error:
            hint = "; if it is a score, add --scores" if cells.score(cell) else ""
            raise InputError(f"{place(cell)}: {error}{hint}") from None
        if len(readings[cell]) != len(readings[distinct[0]]):
            kinds = ("one payoff", "a pair") if len(readings[cell]) == 1 else ("a pair", "one payoff")
            raise InputError(
                f"{place(cell)}: {quoted(cell)} is {kinds[0]}, but the first cell is {kinds[1]}; "
                "if a comma is misread, use --comma decimal, pair or thousands"
            )
    return readings


def _structure(reading: tuple[Term, ...]) -> tuple:
    return tuple(map(arithmetic.structure, reading))
