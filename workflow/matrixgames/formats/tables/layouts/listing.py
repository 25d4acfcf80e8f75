"""A list whose lines each name a row and a column: a long table, or a log of plays."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from matrixgames.core.errors import InputError, quoted, unknown
from matrixgames.formats.tables import players
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, Remark, column_name, counts_up, label_of
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.layouts.page import NOTE

USECOLS = "name the columns with --usecols ROW,COLUMN,PAYOFF"
_VERSUS = re.compile(r"(.+?) (?:vs?\.?|versus|against) (.+)", re.IGNORECASE)
_SAMPLE, _TITLE_LINES = 300, 10
_ROW = re.compile(r"rows?(?![a-z])", re.IGNORECASE)
_COLUMN = re.compile(r"col(umn)?s?(?![a-z])", re.IGNORECASE)
_PAYOFF = re.compile(r"payoff|value|utility|score|profit", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r"(?<![a-z])(n|count|game|match|matches|played|sample|trial|run|round|episode|std|sd|se|ci|error|note"
    r"|id|index|unnamed|seed|season|year|date|timestamp|tstamp)s?(?![a-z])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Keys:
    """The columns that name the row and the column. They are one if `pattern` splits its cells in two."""

    row: int
    column: int
    pattern: re.Pattern[str] | None = None


@dataclass(frozen=True, eq=False)
class Listing:
    grid: Grid
    header: int | None
    lines: list[int]

    @cached_property
    def sample(self) -> list[int]:
        """Lines from all over the list, which show what each column holds."""
        return _spread(self.lines)

    @cached_property
    def columns(self) -> list[int]:
        """The columns that are filled, but for one that only numbers the lines."""
        first, *others = columns = self.grid.filled(*self.sample)
        numbers = self.grid.labels(self.lines[:_SAMPLE], first)
        has_room = len(others) > 2 or (len(others) == 2 and len(numbers) > _TITLE_LINES)
        return others if has_room and len(numbers) > 2 and counts_up(numbers) else columns

    def heading(self, column: int) -> str:
        return "" if self.header is None else self.grid.label(self.header, column)

    def name(self, column: int) -> str:
        return quoted(self.heading(column)) if self.heading(column) else column_name(column)

    def cells(self, column: int) -> list[Cell]:
        return [self.grid.cell(line, column) for line in self.sample]

    def has_names(self, column: int) -> bool:
        cells = self.cells(column)
        others = (*self.grid.entries, Kind.BLANK, Kind.DATE)
        return 2 * sum(self.grid.kind(cell) not in others for cell in cells) >= len(cells)

    def name_columns(self) -> list[int]:
        """List the columns that may name strategies. One with a single name may name the game."""
        varied = [k for k in self.columns if len(set(self.cells(k))) > 1 and self.has_names(k)]
        recurring = [k for k in varied if len(set(self.cells(k))) < len(self.sample)]
        return recurring if len(recurring) > 1 else varied

    def named(self, headings: Sequence[object]) -> list[int]:
        """Find the columns that have these headings."""
        if self.header is None:
            raise InputError("--usecols names columns by their headings, and this table has none")
        columns = self.grid.filled(self.header)
        found = []
        for heading in (label_of(str(heading)) for heading in headings):
            alike = [k for k in columns if self.heading(k).casefold() == heading.casefold()]
            matches = [k for k in alike if self.heading(k) == heading] or alike
            if not matches:
                raise InputError(unknown("column", heading, map(self.heading, columns)), place=["--usecols"])
            if len(matches) > 1:
                raise InputError(f"several columns are headed {quoted(heading)}", place=["--usecols"])
            found += matches
        return found

    def marked_keys(self) -> Keys | None:
        """Find a column of cells like `Rock vs Paper`, or two that are headed like `row` and `column`."""
        rows, columns = ([k for k in self.columns if word.match(self.heading(k))] for word in (_ROW, _COLUMN))
        return self.split_keys(_VERSUS) or (Keys(rows[0], columns[0]) if rows and columns else None)

    def split_keys(self, pattern: re.Pattern[str]) -> Keys | None:
        """Take the first column for both keys, if the pattern finds two names in each of its cells."""
        first = self.columns[0]
        are_pairs = all(
            pattern.fullmatch(label_of(cell)) and not self.grid.is_entry(cell) for cell in self.cells(first)
        )
        return Keys(first, first, pattern) if are_pairs else None

    def keys(self) -> Keys | None:
        """Find the columns that say so, or else the first two that have names or are no payoffs."""
        if marked := self.marked_keys():
            return marked
        if len(self.columns) < 3:
            return None
        unpaid = [k for k in self.columns if not _PAYOFF.match(self.heading(k))]
        first, second, *_ = next(own for own in (self.name_columns(), unpaid, self.columns) if len(own) > 1)
        return self.in_order(first, second)

    def in_order(self, first: int, second: int) -> Keys:
        is_reversed = players.is_reversed(self.heading(first), self.heading(second))
        return Keys(second, first) if is_reversed else Keys(first, second)

    def pairs(self, keys: Keys) -> list[tuple[str, str]]:
        """Give each line's row and column."""

        @cache
        def pair(row: Cell, column: Cell) -> tuple[str, str]:
            if keys.pattern is None:
                return label_of(row), label_of(column)
            match = keys.pattern.fullmatch(label_of(row))
            return (match[1], match[2]) if match else (label_of(row), "")

        cell = self.grid.cell
        return [pair(cell(line, keys.row), cell(line, keys.column)) for line in self.lines]

    def strategies(self, keys: Keys, pairs: list[tuple[str, str]]) -> tuple[list[str], list[str]]:
        """List the rows and the columns: as they first appear, or by size if they are numbers."""
        distinct = dict.fromkeys(pairs)
        for pair in distinct:
            if not all(pair):
                place = self.grid.place(self.lines[pairs.index(pair)], keys.column if pair[0] else keys.row)
                raise InputError("the strategy is missing", place=[place])
        rows, columns = (list(dict.fromkeys(side)) for side in zip(*distinct))
        for own in (rows, columns):
            if all(map(str.isdecimal, own)):
                own.sort(key=lambda label: (len(label), label))
        return rows, rows if set(rows) == set(columns) else columns

    def is_bookkeeping(self, column: int) -> bool:
        """Tell whether the heading is like `id` or `games`, or is missing as that of a frame's index is."""
        is_index = self.header is not None and column < self.grid.filled(self.header)[0]
        return is_index or bool(_BOOKKEEPING.search(self.heading(column)))

    def by_player(self, keys: Keys, first: int, second: int) -> list[int]:
        """Order two columns of payoffs, whose headings may be like `u2, u1` or `Bob gets, Ann gets`."""
        row, column, own, other = (self.heading(k).casefold() for k in (keys.row, keys.column, first, second))
        are_swapped = min(len(row), len(column)) > 1 and column in own and row in other and row not in own
        return [second, first] if are_swapped or players.is_reversed(own, other) else [first, second]

    def others(self, keys: Keys, used: Collection[int] = ()) -> list[int]:
        return [k for k in self.columns if k not in (keys.row, keys.column, *used)]

    def remarks(self, keys: Keys, used: Sequence[int], are_named: bool) -> list[Remark]:
        """List the columns that are left out. The user needs no notice if they named the others."""
        names = [self.name(k) for k in self.others(keys, used)]
        listed, verb = ", ".join(names), "is" if len(names) == 1 else "are"
        notice = "" if are_named else f"{listed} {verb} left out; to read others, {USECOLS}"
        return [Remark(notice, listed)] if names else []


def find(grid: Grid) -> Listing | None:
    """Find the list's header and lines, between its titles and its notes."""
    lines, rows = list(grid.rows), grid.rows
    sample = [rows[line] for line in _spread(lines)]
    if (least := min(3, max(map(len, sample)))) == 1:
        return None

    def known_names(line: int) -> list[bool]:
        """Tell of each name in the line whether it recurs, as those of a title or a note do not."""
        row = rows[line]
        others = {cell for other in sample if other != row for cell in other}
        names = [cell for cell in row if grid.kind(cell) in (Kind.WORD, Kind.FORMULA)]
        return [name in others or row.count(name) > 1 or is_tie(name) for name in names]

    header, start = (lines[0], 1) if grid.has_header else (None, 0)
    for line in [] if grid.has_header else lines[: min(_TITLE_LINES, len(lines) - 1)]:
        known, is_full = known_names(line), len(rows[line]) >= least
        # A header may share some names with the lines below it. Once there is one, those are plays.
        has_strategies = any(known) and (all(known) or header is not None)
        if has_strategies or (is_full and grid.has_entry(line) and not _numbers_columns(grid, line, lines)):
            break
        header, start = line if is_full else header, start + 1

    def is_note(before: int, line: int) -> bool:
        is_set_off = line - before > 1 and grid.has_entry(before) and not grid.has_entry(line)
        looks_so = is_set_off or len(rows[line]) < least or NOTE.match(grid.label(line, 0))
        known = known_names(line)
        is_like_others = grid.is_entry(rows[line][0]) or any(known[: None if len(rows[line]) >= least else 1])
        return bool(looks_so) and not is_like_others

    while len(lines) > start + 1 and is_note(*lines[-2:]):
        lines.pop()
    # Files that were joined repeat their header.
    lines = [line for line in lines[start:] if header is None or rows[line] != rows[header]]
    return Listing(grid, header, lines) if lines else None


def is_tie(cell: Cell) -> bool:
    return str(cell).casefold().startswith(("tie", "draw"))


def _numbers_columns(grid: Grid, line: int, lines: list[int]) -> bool:
    """Tell whether the line is a data frame's header 0, 1, 2 above names."""
    columns = grid.filled(line)
    is_first = line == lines[0] and len(lines) > 2
    is_count = counts_up([grid.label(line, column) for column in columns])
    return is_first and is_count and grid.is_text(lines[1:_SAMPLE], columns[0])


def strategies_recur(pairs: list[tuple[str, str]]) -> bool:
    """Tell whether strategies recur on both sides, as the labels of a matrix do not."""
    rows, columns = ([label for label in side if label] for side in zip(*pairs))
    counts = len(set(rows)), len(set(columns))
    if rows == columns or min(counts) < 2:
        return False
    return set(rows) == set(columns) or max(counts) < min(len(rows), len(columns))


def _spread(lines: list[int]) -> list[int]:
    return sorted({*lines[:_SAMPLE], *lines[:: len(lines) // _SAMPLE + 1], lines[-1]})
