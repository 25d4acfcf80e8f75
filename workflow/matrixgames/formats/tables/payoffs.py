"""From tables of cells to their game: what commas, dashes, slashes and an empty diagonal mean in them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations

import numpy as np

from matrixgames.core import exact, formula
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.core.formula import Term
from matrixgames.formats.options import COMMAS, ReadOptions
from matrixgames.formats.tables import cells, margins
from matrixgames.formats.tables.cells import COMMA_FLAGS, Kind
from matrixgames.formats.tables.grid import AS_WRITTEN, Grid, counts_up
from matrixgames.formats.tables.matrix import Table
from matrixgames.games.choices import distinct
from matrixgames.games.inputs.decimals import from_texts
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.matrices.symmetric import ZERO_SUM_HINT
from matrixgames.games.templates.template import MatrixTemplate

Outcomes = dict[str, tuple[Term, ...]]  # for each cell, the row player's payoff or both players'
_OPEN = "\n"  # stands in the cells of a diagonal that has no payoffs
_ABSENT = re.compile(r"x+|#?n/?a|nan|null|none|mirror|\?", re.IGNORECASE)


def game(grid: Grid, tables: list[Table], options: ReadOptions) -> MatrixGame | MatrixTemplate:
    """Make the game of one table, or of one for each player."""
    (m, n), (p, q) = tables[0].cells.shape, tables[-1].cells.shape
    if (p, q) != (m, n):
        raise tables[-1].error(0, 0, f"the first block is {m} x {n}, but the second is {p} x {q}")
    if options.symmetric and m != n:
        raise InputError(f"--symmetric needs a square table, and this one is {m} x {n}")
    tables = [table.with_columns_as(table.rows) if options.symmetric else table for table in tables]
    table, (first, second) = tables[0], distinct(tables[0].players)
    names = distinct(table.rows), distinct(table.columns), (first, second), table.title
    if len(tables) == 1 and options.layout != "matrix" and Kind.SCORE not in grid.entries:
        _refuse_slashes(table.with_columns_as(table.rows))
        _question_chart(grid, table.with_columns_as(table.rows), options.symmetric)
    if len(tables) == 1 and (A := in_bulk(grid, table, options.comma)):
        return MatrixGame(A, A.T if options.symmetric else None, *names)
    tables = [_with_open_diagonal(grid, table) for table in tables]
    outcomes = read(grid, tables, options)
    remarks = [_fill_diagonal(table, outcomes, f"{_OPEN}{k}") for k, table in enumerate(tables)]
    payoffs = len(outcomes[tables[0].cells[0, 0]]) * len(tables)
    if payoffs > 2:
        raise table.error(0, 0, "this is a pair, where each player's payoffs are given apart")
    tables += [tables[0].T] if options.symmetric and payoffs == 1 else []
    index: dict[tuple[str, ...], int] = {}
    codes = [index.setdefault(texts, len(index)) for texts in zip(*(table.cells.flat for table in tables))]
    terms, spots = [sum(map(outcomes.__getitem__, texts), ()) for texts in index], np.reshape(codes, (m, n))

    def describe(code: int) -> str:
        return " or ".join(f"{part.find(text)}: {quoted(text)}" for part, text in zip(tables, [*index][code]))

    for code, opposite in dict.fromkeys(zip(codes, spots.T.flat)) if options.symmetric else ():
        if _form(terms[code]) != _form(terms[opposite])[::-1]:
            raise InputError(f"{describe(code)} is not the reverse of its opposite, as --symmetric needs")
    return MatrixTemplate(spots, terms, describe, *names, reading=remarks[0])


def in_bulk(grid: Grid, table: Table, comma: str | None) -> Payoffs | None:
    """Read a large table of plain decimals all at once. Give None for any other."""
    if table.cells.size < 400 or grid.names or comma or Kind.SCORE in grid.entries:
        return None
    text = "\n".join(table.cells.ravel().tolist())
    if grid.separator == ";":  # only a sign that cannot group thousands is surely the decimal sign
        signs = [sign for sign in ",." if sign in text]
        is_clear = len(signs) < 2 and all(re.search(rf"\{sign}(?!\d{{3}}\b)", text) for sign in signs)
        text = text.replace(",", ".") if is_clear else ""
    return from_texts(text, table.cells.shape)


def read(grid: Grid, tables: Sequence[Table], options: ReadOptions) -> Outcomes:
    """Read each distinct cell, in the one way that the commas and points of all of them allow."""
    reader, as_written = _Reader(grid, tables), options.layout == "matrix"
    if Kind.SCORE in grid.entries:
        return reader.scores(is_asked=options.scores or as_written)
    if {"e", "E"} & grid.names and (text := reader.first(r".*\d[eE][-+]\d.*")):
        raise reader.error(text, "may have an exponent or the parameter", "write a product as in 2*e-1")
    if grid.separator == "," and not as_written and (text := reader.first(r"0\d+(\.\d+)?")):
        hint = "if it is, put such numbers in quotation marks, and add --comma thousands or decimal"
        raise reader.error(text, "may be the end of the number before it", hint + AS_WRITTEN)
    return reader.read_as(options.comma) if options.comma else reader.only_reading(as_written)


class _Reader:
    """Reads the distinct cells of some tables."""

    def __init__(self, grid: Grid, tables: Sequence[Table]) -> None:
        self.grid, self.tables = grid, tables
        self.texts = [text for text in dict.fromkeys(chain(*(t.cells.flat for t in tables))) if text != _OPEN]

    def first(self, pattern: str) -> str | None:
        return next(filter(re.compile(pattern).fullmatch, self.texts), None)

    def place(self, text: str) -> str:
        return next(filter(None, (table.find(text) for table in self.tables)))

    def error(self, text: str, complaint: str, hint: str = "") -> InputError:
        return InputError(f"{quoted(text)} {complaint}", place=[self.place(text)], hint=hint)

    def scores(self, is_asked: bool) -> Outcomes:
        outcomes: Outcomes = {text: cells.score(text) or () for text in self.texts}
        for text, score in outcomes.items():
            if not score:
                hint = cells.DATE_HINT if self.grid.kind(text) is Kind.DATE else ""
                raise self.error(text, "is not a score such as 6-4", hint)
            if not is_asked and sum(score) != sum(outcomes[self.texts[0]]):
                hint = "add --scores if they are both players' payoffs, or --records for wins and losses"
                raise self.error(text, f"has another total than {quoted(self.texts[0])}", hint + AS_WRITTEN)
        return outcomes

    def only_reading(self, as_written: bool) -> Outcomes:
        """Try each meaning of a comma. All that fit every cell must agree, but semicolons rule out pairs."""
        with_comma = [text for text in self.texts if "," in text and cells.has_inner_comma(text)]
        has_semicolons, readings, errors = self.grid.separator == ";", dict[str, Outcomes](), {}
        if has_semicolons and not as_written:
            self._refuse_open_points(bool(with_comma))
        for meaning in COMMAS if with_comma else ["pair"]:
            try:
                if meaning != "pair" or not (has_semicolons and readings):
                    readings[meaning] = self.read_as(meaning)
            except InputError as error:
                errors[meaning] = error
        if not readings:
            raise errors["decimal" if has_semicolons and with_comma else "pair"]
        doubtful = [text for text in with_comma if len({_form(way[text]) for way in readings.values()}) > 1]
        if self.grid.separator == "," and list(readings) == ["decimal"]:  # a lone "1,5" may well be a slip
            doubtful = [text for text in with_comma if re.fullmatch(r"\W*\d+,\d+\W*", text)]
        if doubtful and not (as_written and has_semicolons):
            hint = f"say what its comma means with {COMMA_FLAGS}{AS_WRITTEN * has_semicolons}"
            raise self.error(doubtful[0], "is ambiguous", hint)
        return next(iter(readings.values()))

    def _refuse_open_points(self, has_decimal_comma: bool) -> None:
        """Between semicolons, 1.500 is 1500 beside 1,5 and 3/2 beside 0.5. Else it is open."""
        grouped = [text for text in self.texts if "." in text and cells.BY_POINTS.search(text)]
        is_in_pair = not has_decimal_comma and any("," in text for text in grouped)  # as in (1, 2.125)
        has_decimal_point = is_in_pair or any("." in cells.BY_POINTS.sub("", text) for text in self.texts)
        if has_decimal_point == has_decimal_comma and not all("," in text for text in grouped):
            hint = "add --comma decimal if points group thousands, or --comma thousands if they are decimal"
            raise self.error(grouped[0], "is ambiguous", hint + AS_WRITTEN)

    def read_as(self, comma: str) -> Outcomes:
        """Read every cell. A parameter without a value is named only if nothing else is wrong."""
        outcomes: Outcomes = {}
        errors, table = [], self.tables[0]
        for text in self.texts:
            try:
                outcomes[text] = cells.parse(text, comma, self.grid.names)
            except InputError as error:
                may_be_label = not table.rows and text in table.cells[:, 0].tolist()
                hint = "if the first column holds labels, add --labels left or both" * may_be_label
                hint = "if it is a score, add --scores" if cells.score(text) else hint
                errors.append((error.hinting(hint), text))
                if "--set" not in error.hint:
                    raise errors[-1][0].within(self.place(text)) from None
        if errors:
            raise errors[0][0].within(self.place(errors[0][1]))
        for text in (text for text in outcomes if len(outcomes[text]) != len(outcomes[self.texts[0]])):
            cell, usual = ("one payoff", "a pair") if len(outcomes[text]) == 1 else ("a pair", "one payoff")
            hint = f"if a comma is misread, use {COMMA_FLAGS}"
            raise self.error(text, f"is {cell}, but the first cell is {usual}", hint)
        return outcomes


def _form(outcome: tuple[Term, ...]) -> tuple[object, ...]:
    """Give the same for two outcomes that were written alike."""
    return tuple(map(formula.structure, outcome))


def _with_open_diagonal(grid: Grid, table: Table) -> Table:
    """Mark where a chart's diagonal has no payoff. With two strategies, only the labels show a chart."""
    diagonal, (m, n) = table.cells.diagonal().tolist(), table.cells.shape
    first_labels = {label.casefold() for label in (*table.rows[:1], *(table.columns[:1] or "?"))}
    if m != n or (m == 2 and (not table.rows or len(first_labels) > 1)):
        return table
    # A word may be a parameter or a fault, unless it fills the diagonal.
    word = diagonal[0] if m > 2 and len(set(diagonal)) == 1 else ""
    is_worded = _ABSENT.fullmatch(word) and word not in grid.names
    is_half_score = [Kind.SCORE in grid.entries and grid.is_entry(c) and not cells.score(c) for c in diagonal]
    blanks = [k for k in range(m) if is_worded or is_half_score[k] or grid.kind(diagonal[k]) is Kind.BLANK]
    opened = table.cells.copy()
    opened[blanks, blanks] = _OPEN
    return replace(table, cells=opened) if len(blanks) > 1 else table  # one alone was forgotten


def _fill_diagonal(table: Table, outcomes: Outcomes, key: str) -> str:
    """Give an open diagonal half the constant sum of opposite cells, under this key, and say so."""
    if _OPEN not in table.cells.diagonal().tolist():
        return ""

    def total(i: int, j: int) -> list[Term]:
        return [a + b for a, b in zip(outcomes[table.cells[i, j]], outcomes[table.cells[j, i]])]

    # Formulas are compared at scattered values of their parameters.
    names = formula.names_in(chain(*outcomes.values()))
    scales = [Fraction((-3) ** power + 1, 1009) for power in range(1, 15 if names else 2)]
    points = [{name: x * (1 + Fraction(sum(map(ord, name)), 997)) for name in names} for x in scales]
    spots = {(cell, table.cells[j, i]): (i, j) for (i, j), cell in np.ndenumerate(table.cells) if i <= j}
    for i, j in (spot for (cell, _), spot in spots.items() if cell != _OPEN):
        if any(formula.evaluate(a - b, point) for a, b in zip(total(i, j), total(0, 1)) for point in points):
            cause = "the payoff is missing; an empty diagonal is half the constant sum of opposite cells, but"
            cause += f" they add up differently at {table.place(0, 1)} and {table.place(i, j)}"
            raise InputError(cause, place=[table.find(_OPEN)])
    outcomes[key] = tuple(term / 2 for term in total(0, 1))
    table.cells[table.cells == _OPEN] = key
    return "The empty diagonal is half the constant sum of opposite cells"


def _refuse_slashes(table: Table) -> None:
    """Refuse fractions that mirror their opposite cells, or have a negative denominator."""
    corner = table.cells[: margins.SAMPLE, : margins.SAMPLE]
    scores = {spot: cells.score(cell) for spot, cell in np.ndenumerate(corner) if "/" in cell}
    negative = [spot for spot, score in scores.items() if score and score[1] < 0]
    pairs = list(combinations(range(len(corner)), 2)) if len(corner) == len(corner.T) else []
    mirrored = [(i, j) for i, j in pairs if (scores.get((i, j)) or ())[::-1] == scores.get((j, i))]
    for i, j in negative or (mirrored if 2 * len(mirrored) > len(pairs) else ()):
        cause = f"{quoted(corner[i, j])} may be a fraction or a score"
        raise table.error(i, j, cause, f"add --scores if it is two payoffs{AS_WRITTEN}")


def _question_chart(grid: Grid, table: Table, is_symmetric: bool) -> None:
    """Refuse a diagonal of zeros that may only fill the place, and hint at --symmetric."""
    square, size = table.cells[: margins.SAMPLE, : margins.SAMPLE], len(table.cells)
    if size != len(table.cells.T) or (square == square.T).all():
        return
    total = margins.opposite_sum(grid, square)
    diagonal = {margins.numbers(grid, cell) for cell in square.diagonal()}
    are_shares = total in (1, 10, 100) and (size > 2 or table.has_same_labels)
    if total and total > 0 and diagonal == {(0,)} and (size > 2 or are_shares):
        rows = [sorted(margins.numbers(grid, cell) for cell in row) for row in square]
        # In rock-paper-scissors every row has the same stakes, and a tie may well pay 0.
        is_textbook = rows.count(rows[0]) == size and (len({*rows[0]}) < 3 or not are_shares)
        if not is_textbook and min(rows)[0] >= (exact.ZERO,):
            cause = f"the diagonal holds zeros, though opposite cells add up to {exact.as_typed(total)}"
            hint = f"if they only fill the place, leave it empty or fill it with {exact.as_typed(total / 2)}"
            raise table.error(0, 0, cause, hint + AS_WRITTEN)
    is_chart = total is not None and (size > 2 or diagonal <= {(total / 2,), ()})
    has_shared_names = table.has_same_labels and not counts_up(table.rows)
    if has_shared_names and len(max(diagonal)) == 1 and not (is_chart or is_symmetric):
        notice(ZERO_SUM_HINT)
