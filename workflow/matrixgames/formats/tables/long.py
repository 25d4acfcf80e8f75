"""Long tables, with a line for each pair of strategies: the row, the column, and one payoff or two."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from matrixgames import limits
from matrixgames.errors import InputError, quoted
from matrixgames.formats.notices import notice
from matrixgames.formats.tables import cells, charts, margins
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, column_name, counts_up, label_of
from matrixgames.formats.tables.table import Table

_WIDEST = 12  # columns, of a table that is taken for a long one without being called so
_ROW = re.compile(r"rows?(?![a-z])", re.IGNORECASE)
_COLUMN = re.compile(r"col(umn)?s?(?![a-z])", re.IGNORECASE)
_VERSUS = re.compile(r" (?:vs?\.?|versus|against) ", re.IGNORECASE)
_NO_PAYOFF = re.compile(
    r"(?<![a-z])(n|count|game|matches|played|sample|trial|run|round|std|sd|se|error|note)s?(?![a-z])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Lines:
    grid: Grid
    lines: list[int]
    header: int | None
    keys: tuple[int, int]  # the columns that name the row and the column
    others: list[int]

    @cached_property
    def labels(self) -> tuple[list[str], list[str]]:
        """Each line's row and column."""
        label = cache(label_of)
        rows, columns = ([label(self.grid.cell(line, key)) for line in self.lines] for key in self.keys)
        return rows, columns

    def heading(self, column: int) -> str:
        return "" if self.header is None else self.grid.label(self.header, column)


def read(grid: Grid) -> list[Table]:
    """A table for each column of payoffs."""
    if (lines := _lines(grid, limits.CELLS)) is None:
        raise InputError("--layout long needs three columns or more: the row, the column and the payoff")
    return _tables(lines)


def recognised(grid: Grid) -> list[Table] | None:
    """Like `read`, if the strategies have names. If they are numbers, the grid may as well be a matrix."""
    lines = _lines(grid, _WIDEST)
    if lines is None or not _lists_pairs(lines):
        return None
    if all(_has_names(lines.grid, lines.lines, key) for key in lines.keys):
        return _tables(lines)
    if _lists_all_pairs(lines):
        notice("this is read as a matrix; if each line gives a row, a column and a payoff, add --layout long")
    return None


def _lines(grid: Grid, widest: int) -> _Lines | None:
    above, lines = margins.split(grid)
    grid = _with_contests_split(grid, above, lines)
    columns = grid.filled(*lines)
    if not 3 <= len(columns) <= widest:
        return None
    if len(lines) > 2 and _numbers_columns(grid, lines):
        lines = lines[1:]
    if len(columns) > 3 and len(lines) > 2 and counts_up([grid.label(line, columns[0]) for line in lines]):
        columns = columns[1:]
    keys = _keys(grid, above, lines, columns)
    # A line above the first payoff is the header, unless it is a pair whose payoff is left out.
    strategies = {grid.cell(line, keys[0]) for line in lines}
    unpaid = [line for line in above if grid.cell(line, keys[0]) in strategies and grid.cell(line, keys[1])]
    header = max((line for line in above if line not in unpaid and len(grid.filled(line)) > 2), default=None)
    return _Lines(grid, unpaid + lines, header, keys, [column for column in columns if column not in keys])


def _with_contests_split(grid: Grid, above: list[int], lines: list[int]) -> Grid:
    """Give `Rock vs Paper` in the first column a cell for each name."""
    if not all(_VERSUS.search(str(grid.rows[line][0])) for line in lines):
        return grid
    rows = {line: ["", *grid.rows[line]] for line in above}
    for line in lines:
        contest, *rest = grid.rows[line]
        rows[line] = [*_VERSUS.split(str(contest), maxsplit=1), *rest]
    return replace(grid, rows=rows)


def _keys(grid: Grid, above: list[int], lines: list[int], columns: list[int]) -> tuple[int, int]:
    """The columns headed row and column, or else the first two with names, or else the first two."""
    for line in above:
        rows, others = ([k for k in columns if word.match(grid.label(line, k))] for word in (_ROW, _COLUMN))
        if rows and others:
            return rows[0], others[0]
    # A column that says the same on every line may name the game.
    varied = (column for column in columns if len({grid.cell(line, column) for line in lines}) > 1)
    named = [column for column in varied if _has_names(grid, lines, column)]
    first, second, *_ = named if len(named) > 1 else columns
    return first, second


def _numbers_columns(grid: Grid, lines: list[int]) -> bool:
    """Whether the first line is a data frame's header 0, 1, 2 above names."""
    columns = grid.filled(lines[0])
    header = [grid.label(lines[0], column) for column in columns]
    return counts_up(header) and grid.is_text(lines[1:], columns[0])


def _has_names(grid: Grid, lines: list[int], column: int) -> bool:
    def is_name(cell: Cell) -> bool:
        return not (grid.is_payoff(cell) or charts.is_blank(cell) or cells.is_date(cell))

    own = [grid.cell(line, column) for line in lines]
    return own.count("") < 2 and 2 * sum(map(is_name, set(own))) >= len(set(own))


def _lists_pairs(lines: _Lines) -> bool:
    """Whether strategies recur in both columns, as labels do not."""
    rows, columns = ([label for label in own if label] for own in lines.labels)
    counts = len(set(rows)), len(set(columns))
    if rows == columns or min(counts) < 2:
        return False
    return set(rows) == set(columns) or max(counts) < min(len(rows), len(columns))


def _lists_all_pairs(lines: _Lines) -> bool:
    """Or nearly all. Numbers in a matrix recur too, but seldom like that."""
    rows, columns = lines.labels
    m, n, pairs = len(set(rows)), len(set(columns)), len(set(zip(rows, columns)))
    if _ROW.match(lines.heading(lines.keys[0])) and _COLUMN.match(lines.heading(lines.keys[1])):
        return True
    least = m * n if m * n < 9 else m * n - min(m, n)
    is_narrow = len(lines.others) <= 2 or lines.header is not None
    return is_narrow and least <= pairs and len(rows) - pairs <= pairs // 6


def _tables(lines: _Lines) -> list[Table]:
    grid, by_pair = lines.grid, _by_pair(lines)
    rows, columns = map(_strategies, lines.labels)
    if set(rows) == set(columns):
        columns = rows
    limits.require("cells", len(rows) * len(columns), limits.CELLS)
    for row, column in ((row, column) for row in rows for column in columns if row != column):
        if (row, column) not in by_pair:
            raise InputError(f"no line gives the payoff of {quoted(row)} against {quoted(column)}")

    def table(payoffs: int) -> Table:
        def place(i: int, j: int) -> str:
            line = by_pair.get((rows[i], columns[j]))
            return grid.place(line, payoffs) if line else f"{quoted(rows[i])} against {quoted(columns[j])}"

        given = {pair: grid.cell(line, payoffs) for pair, line in by_pair.items()}
        block = [[given.get((row, column), "") for column in columns] for row in rows]
        return Table(block, place, rows, columns)

    return [table(column) for column in _payoff_columns(lines)]


def _strategies(labels: list[str]) -> list[str]:
    own = list(dict.fromkeys(labels))
    return sorted(own, key=lambda label: (len(label), label)) if all(map(str.isdecimal, own)) else own


def _by_pair(lines: _Lines) -> dict[tuple[str, str], int]:
    by_pair: dict[tuple[str, str], int] = {}
    for line, row, column in zip(lines.lines, *lines.labels):
        if not (row and column):
            raise InputError(f"{lines.grid.place(line, lines.keys[bool(row)])}: the strategy is missing")
        if (first := by_pair.setdefault((row, column), line)) != line:
            raise InputError(
                f"{lines.grid.place(line, lines.keys[0])}: {quoted(row)} against {quoted(column)} "
                f"was given before, in {lines.grid.unit} {first}"
            )
    return by_pair


def _payoff_columns(lines: _Lines) -> list[int]:
    def name(column: int) -> str:
        return quoted(lines.heading(column)) if lines.heading(column) else column_name(column)

    numeric = [column for column in lines.others if not lines.grid.is_text(lines.lines, column)]
    kept = [column for column in numeric if not _NO_PAYOFF.search(lines.heading(column))] or numeric
    if not 1 <= len(kept) <= 2:
        raise InputError(
            f"this has a line for each pair of strategies, but {len(kept)} columns of payoffs; "
            "keep one or two, or add --layout matrix"
        )
    if len(kept) == 2 and _COLUMN.search(lines.heading(kept[0])) and _ROW.search(lines.heading(kept[1])):
        kept.reverse()
    for column in (column for column in lines.others if column not in kept):
        notice(f"{name(column)} is left out, as it holds no payoffs")
    if len(kept) == 2:
        first, second = map(name, kept)
        notice(f"{first} is read as the row player's payoffs, and {second} as the column player's")
    return kept
