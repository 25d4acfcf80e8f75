"""Lists whose lines each name a row and a column: long tables, and what logs share with them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from matrixgames.core import limits
from matrixgames.core.errors import InputError, quoted, unknown
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables.cells import NAMES
from matrixgames.formats.tables.grid import (
    AS_WRITTEN,
    NOTE,
    RECORDS_HINT,
    Cells,
    Grid,
    Groups,
    counts_up,
    is_reversed,
    label_of,
    words,
)
from matrixgames.formats.tables.matrix import Table

USECOLS = "name the columns with --usecols ROW,COLUMN,PAYOFF[,PAYOFF]"
IF_NO_LIST = "if this is no list, --layout matrix takes every cell as written"
TRUTHS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
# Headings, as their words in lower case.
WEIGHT = r"(n |num )?(n|count|freq|frequency|weight|times|games|matches|plays|played|samples|trials|runs)"
PAYOFF = r".*\b(payoffs?|value|utility|result|outcome|reward|profit|gain|score)\b.*"
_BOOKKEEPING = (
    r"(\w+ )?(id|index|seed|season|year|date|time|timestamp|tstamp|std|sd|se|ci|error)|unnamed 0|at|event"
    r"|(game|match|trial|run|round|episode)( no| number)?|league|(note|comment|remark)s?"
)
_VERSUS = re.compile(r"(.+?) (?:vs?\.?|versus|against) (.+)", re.IGNORECASE)
_NAME = r"([A-Z][a-z]+|[A-Za-z]\d*)"
_JOINED = re.compile(rf"\(?([\w ]+?) *[,/-] *([\w ]+)\)?:?|{_NAME}[ _]?{_NAME}:?")  # (T, L), T/L or TL
_SAMPLE = 200  # lines


@dataclass(frozen=True)
class Keys:
    """The columns that name the row and the column. They are one if `pattern` splits its cells in two."""

    row: int
    column: int
    pattern: re.Pattern[str] | None = None

    def pair(self, row: str, column: str) -> tuple[str, str]:
        """Give the two strategies that a line's cells in these columns name."""
        if self.pattern and (match := self.pattern.fullmatch(label_of(row))):
            return match[1] or match[3], match[2] or match[4]
        return label_of(row), "" if self.pattern else label_of(column)


@dataclass(frozen=True, eq=False)
class Listing:
    """The header and the lines of a list."""

    grid: Grid
    header: int | None
    lines: list[int]

    @cached_property
    def sample(self) -> list[Cells]:
        """Lines from all over the list, which show what each column holds."""
        rows = [self.grid.rows[line] for line in _spread(self.lines)]
        return rows + (self.grid.bulk.sample() if self.grid.bulk else [])

    @cached_property
    def columns(self) -> list[int]:
        """The columns that are filled, but for one that only numbers the lines."""
        first, *others = columns = sorted({k for row in self.sample for k, cell in enumerate(row) if cell})
        numbers = self.grid.labels(self.lines[:50], first)
        has_room = len(others) > 2 or (len(others) == 2 and len(numbers) > 10)
        is_unheaded = self.header and not self.heading(first) and not self.has_names(first)
        return others if has_room and (is_unheaded or (len(numbers) > 2 and counts_up(numbers))) else columns

    def heading(self, column: int) -> str:
        return self.grid.label(self.header, column) if self.header else ""

    def headed(self, pattern: str) -> list[int]:
        """List the columns whose headings match, as words in lower case with single spaces."""
        return [k for k in self.columns if re.fullmatch(pattern, " ".join(words(self.heading(k))))]

    def name(self, column: int) -> str:
        return quoted(self.heading(column)) if self.heading(column) else f"column {column + 1}"

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.sample]

    def pairs(self, keys: Keys) -> list[tuple[str, str]]:
        return list(map(keys.pair, self.cells(keys.row), self.cells(keys.column)))

    def has_names(self, column: int) -> bool:
        """Tell whether half of a column's cells are names. Yes and no are none, in a third column."""
        cells = self.cells(column)
        are_truths = column > 1 and all(cell.lower() in TRUTHS for cell in cells)
        return not are_truths and 2 * sum(self.grid.kind(cell) in NAMES for cell in cells) >= len(cells)

    def spare(self, used: Collection[int] = ()) -> list[int]:
        """List the other columns, but for those that are headed like `id` or `date`."""
        return [k for k in self.columns if k not in used and k not in self.headed(_BOOKKEEPING)]

    def named(self, headings: Sequence[str], flag: str = "--usecols") -> list[int]:
        """Find the columns that have these headings. One without a heading goes by its number from 1."""
        known = [self.heading(k) or str(k + 1) for k in range(max(self.columns) + 1)]
        columns = []
        for heading in map(label_of, headings):
            alike = [k for k, name in enumerate(known) if name.casefold() == heading.casefold()]
            if len(matches := [k for k in alike if known[k] == heading] or alike) != 1:
                cause = f"several columns are headed {quoted(heading)}"
                raise InputError(cause if matches else unknown("column", heading, known), place=[flag])
            columns += matches
        return columns

    def keys(self, candidates: Sequence[int], may_be_joined: bool = False) -> Keys | None:
        """Find the strategies' columns: one like `Rock vs Paper`, two headed so, or the first two."""
        first, unpaid = self.columns[0], [k for k in candidates if k not in self.headed(PAYOFF)]
        for pattern in (_VERSUS, _JOINED) if may_be_joined else (_VERSUS,):
            if all(pattern.fullmatch(cell) and not self.grid.is_entry(cell) for cell in self.cells(first)):
                return Keys(first, first, pattern)
        headed = [k for side in (r"row\b.*", r"col(umn)?\b.*") for k in self.headed(side) if k in unpaid]
        choices = headed, list(filter(self.has_names, candidates)), unpaid
        for row, column, *_ in (sides for sides in choices if len(sides) > 1):
            is_swapped = is_reversed(self.heading(row), self.heading(column))
            return Keys(column, row) if is_swapped else Keys(row, column)
        return None

    def payoffs(self, keys: Keys, candidates: list[int], hint: str) -> list[int]:
        """Choose the payoffs' columns: the only one, the only one that is headed so, or two that pair up."""
        headed = [k for k in self.headed(PAYOFF) if k in candidates]
        is_settled = len(headed) == 1 and headed == self.headed("payoff|value|utility")
        row, column = ({*words(self.heading(k))} for k in (keys.row, keys.column))
        if is_settled and self.has_names(keys.row) and self.has_names(keys.column):
            return headed
        if len(candidates) == 1:
            heading = {*words(self.heading(candidates[0]))}
            if not heading & (column - row) or heading & (row - column):
                return candidates
            cause = f"{self.name(candidates[0])} may hold the column player's payoffs"
            raise self.grid.error(self.lines[0], candidates[0], cause, f"{USECOLS}; ROW gets the payoff")
        for order in (candidates, candidates[::-1]) if len(candidates) == 2 else ():
            first, second = ({*words(self.heading(k))} for k in order)
            are_named = set() < first - second <= row - column and set() < second - first <= column - row
            if are_named or (len(first ^ second) < 3 and is_reversed(*map(self.heading, order[::-1]))):
                return order  # as in `Ann gets, Bob gets`, or in `u1, u2`
        names = f" ({', '.join(map(self.name, candidates))})" if candidates else ""
        cause = f"{len(candidates) or 'no'} columns{names} may hold the payoffs, and no heading says which"
        raise self.grid.error(self.lines[0], (candidates or [keys.row])[0], cause, f"{USECOLS}; {hint}")

    def grouped(self, columns: Sequence[int]) -> Groups:
        """Group the lines by their cells in these columns, in the order of the file."""
        texts, codes = list[list[str]](), []
        for column in columns:
            index: dict[str, int] = {}
            codes.append([index.setdefault(self.grid.cell(line, column), len(index)) for line in self.lines])
            texts.append(list(index))
        groups = Groups(texts, np.array(codes), np.ones(len(self.lines), dtype=int), np.array(self.lines))
        if not self.grid.bulk:
            return groups
        bulk, blanks = self.grid.bulk.grouped(columns), [""] * len(columns)
        header = [self.grid.cell(self.header, column) for column in columns] if self.header else blanks
        bulk = bulk.only(~bulk.have(blanks) & ~bulk.have(header))  # joined files repeat their header
        groups = Groups(
            [first + later for first, later in zip(texts, bulk.texts)],
            np.hstack([groups.codes, bulk.codes + [[len(first)] for first in texts]]),
            np.hstack([groups.counts, bulk.counts]),
            np.hstack([groups.lines, bulk.lines]),
        )
        return groups.only(np.argsort(groups.lines))


def find(grid: Grid) -> Listing | None:
    """Find a list's header and lines, between its titles and its notes."""
    lines, rows = list(grid.rows), grid.rows
    sample = [rows[line] for line in _spread(lines)]
    if (least := min(3, max(map(len, sample)))) == 1 or (len(lines) == 1 and not grid.has_entry(lines[0])):
        return None

    def recurring(line: int) -> list[bool]:
        """Tell of each name in the line whether it recurs, as those of a title or a note do not."""
        others = {cell.casefold() for row in sample if row != rows[line] for cell in row} | {"tie", "draw"}
        names = [cell for cell in rows[line] if grid.kind(cell) in NAMES]
        return [name.casefold() in others or names.count(name) > 1 for name in names]

    header, start = (lines[0], 1) if grid.has_header else (None, 0)
    for line in [] if grid.has_header else lines[: min(10, len(lines) - 1)]:
        known, is_full = recurring(line), len(rows[line]) >= least
        is_numbered = line == lines[0] and rows[line][-3:] in (("0", "1", "2"), ("1", "2", "3"))  # by pandas
        has_payoff = is_full and grid.has_entry(line) and not (is_numbered and any(recurring(lines[1])))
        # A header may share some names with the lines below it. Once there is one, those are strategies.
        if has_payoff or _is_play(rows[line]) or (any(known) and (all(known) or header)):
            break
        header, start = line if is_full else header, start + 1
    while len(lines) > start + 1:
        before, last = lines[-2:]
        is_set_off = last - before > 1 and grid.has_entry(before) and not grid.has_entry(last)
        is_short, known = len(rows[last]) < least, recurring(last)
        is_like_others = grid.is_entry(rows[last][0]) or any(known[:1] if is_short else known)
        if is_like_others or not (is_set_off or is_short or NOTE.match(rows[last][0])):
            break
        lines.pop()
    lines = [line for line in lines[start:] if not header or rows[line] != rows[header]]  # of joined files
    return Listing(grid, header, lines) if lines else None


def _is_play(row: Cells) -> bool:
    """Tell whether a line is two names and then one of them, or a result that no column is called."""
    return len(row) == 3 and (row[2] in row[:2] or row[2].casefold() in ("w", "l", "tie", "draw"))


def _spread(lines: list[int]) -> list[int]:
    return sorted({*lines[:_SAMPLE], *lines[:: len(lines) // _SAMPLE + 1], lines[-1]})


def recur(pairs: Sequence[tuple[str, str]]) -> bool:
    """Tell whether strategies recur on both sides, as the labels of a matrix do not."""
    rows, columns = ([label for label in side if label] for side in zip(*pairs))
    m, n = len(set(rows)), len(set(columns))
    is_repeated = set(rows) == set(columns) or max(m, n) < min(len(rows), len(columns))
    return rows != columns and min(m, n) > 1 and is_repeated


def strategies(rows: Sequence[str], columns: Sequence[str]) -> tuple[list[str], list[str]]:
    """List each side's strategies: as they first appear, or by size if they are numbers."""
    sides = [list(dict.fromkeys(side)) for side in (rows, columns)]
    for side in (side for side in sides if all(map(str.isdecimal, side))):
        side.sort(key=lambda label: (len(label), label))
    return sides[0], sides[0] if set(sides[0]) == set(sides[1]) else sides[1]


def long_table(grid: Grid, options: ReadOptions) -> list[Table] | None:
    """Read a line for each pair of strategies. Give None if the grid is no such list."""
    is_asked = options.layout == "long" or bool(options.usecols)
    if not (listing := find(grid) if is_asked or max(map(len, grid.rows.values())) <= 40 else None):
        return None
    if options.usecols:
        row, column, *paid = listing.named(options.usecols)
        return _tables(listing, Keys(row, column), paid)
    first, *others = listing.columns
    # Single letters after a corner, as in `,L,R`, are moves. The rows are then single strategies.
    has_moves = listing.header and not listing.heading(first) and listing.headed("[c-z]") == others
    is_unique = len(set(listing.cells(first))) == len(listing.sample)
    is_lone = is_unique and not any(map(listing.has_names, others))
    may_be_joined = is_lone and len(others) < 3 and (is_asked or not has_moves)
    varied = [k for k in listing.spare() if len(set(listing.cells(k))) > 1]
    keys = listing.keys(varied if len(varied) > 2 else listing.columns, may_be_joined)
    if not keys or not (others[1:] or keys.pattern) or not (is_asked or _is_long(listing, keys)):
        return None
    numeric = {k for k in listing.columns if not grid.is_text(listing.lines, k)} - {keys.row, keys.column}
    paid = sorted(numeric & {*listing.spare(listing.headed(WEIGHT))} or numeric)
    # With --layout long, two columns are both players' payoffs if there is nothing else that they could be.
    if is_asked and len(paid) == 2 and (keys.pattern or not listing.header):
        return _tables(listing, keys, paid[::-1] if is_reversed(*map(listing.heading, paid)) else paid)
    return _tables(listing, keys, listing.payoffs(keys, paid, f"{RECORDS_HINT}; {IF_NO_LIST}"))


def _is_long(listing: Listing, keys: Keys) -> bool:
    """Names that recur show a long table. Numbers or joined names that list all pairs may be a matrix's."""
    pairs, (left, right) = listing.pairs(keys), map(listing.has_names, sorted((keys.row, keys.column)))
    m, n = (len(set(side)) for side in zip(*pairs))
    if keys.pattern is not _JOINED and left and right:
        is_one_line = min(m, n) == 1 and listing.columns[2:] == [max(keys.row, keys.column) + 1]
        return recur(pairs) or (is_one_line and len(pairs) > 1 and all(map(all, pairs)))
    is_marked = len(listing.headed(rf"row|col|column|j|{PAYOFF}")) > 0
    is_complete = len(set(pairs)) >= min(m * n - (min(m, n) if m * n >= 9 else 0), _SAMPLE)
    if not recur(pairs) or not (is_complete or is_marked) or (not listing.header and listing.columns[4:]):
        return False
    if right and not keys.pattern:
        return True  # a matrix has names in its first column at most
    # Small numbers recur by chance, but seldom in the order of two loops.
    changes = min(sum(a != b for a, b in pairwise(side)) for side in zip(*pairs[: m * n]))
    if not (left or listing.header) and changes >= max(m, n) and len(pairs) <= 2 * m * n + 4:
        return False
    hint = "add --layout long if it is" + f"; {RECORDS_HINT}" * (len(set(pairs)) < len(pairs)) + AS_WRITTEN
    raise listing.grid.error(listing.lines[0], keys.row, "each line may be a row, a column and payoffs", hint)


def _tables(listing: Listing, keys: Keys, paid: list[int]) -> list[Table]:
    grid, pair = listing.grid, cache(keys.pair)
    line_of: dict[tuple[str, str], int] = {}
    for line in listing.lines:
        row, column = pair(grid.cell(line, keys.row), grid.cell(line, keys.column))
        if not (row and column):
            raise grid.error(line, keys.column if row else keys.row, "the strategy is missing")
        if (first := line_of.setdefault((row, column), line)) != line:
            cause = f"{quoted(row)} against {quoted(column)} was given before, in {grid.unit} {first}"
            raise grid.error(line, keys.row, cause, RECORDS_HINT)
    rows, columns = strategies(*zip(*line_of))
    limits.require("cells", len(rows) * len(columns), limits.CELLS)
    for row, column in ((row, column) for row in rows for column in columns if row != column):
        if (row, column) not in line_of:
            cause = f"no line gives the payoff of {quoted(row)} against {quoted(column)}"
            raise InputError(cause, hint=RECORDS_HINT)
    left_out = tuple(listing.name(k) for k in listing.columns if k not in (keys.row, keys.column, *paid))

    def table(payoff: int) -> Table:
        def place(i: int, j: int) -> str:
            line = line_of.get((rows[i], columns[j]))
            return grid.place(line, payoff) if line else f"{quoted(rows[i])} against {quoted(columns[j])}"

        given = {pair: grid.cell(line, payoff) for pair, line in line_of.items()}
        cells = np.array([[given.get((row, column), "") for column in columns] for row in rows], dtype=object)
        return Table(cells, place, rows, columns, source=listing.name(payoff), left_out=left_out)

    return list(map(table, paid))
