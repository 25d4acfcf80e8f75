"""Long tables, with a line for each pair of strategies: the row, the column, and one payoff or two."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from matrixgames.core import limits
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, column_name, counts_up, is_corner, label_of
from matrixgames.formats.tables.layouts import margins, players
from matrixgames.formats.tables.table import Table

_WIDEST = 12  # columns, of a table that is taken for a long one without being called so
_ROW = re.compile(r"rows?(?![a-z])", re.IGNORECASE)
_COLUMN = re.compile(r"col(umn)?s?(?![a-z])", re.IGNORECASE)
_VERSUS = re.compile(r"(.+?) (?:vs?\.?|versus|against) (.+)", re.IGNORECASE)
_PROFILE = re.compile(r"\(?([\w ]+?) *[,/-] *([\w ]+)\)?:?")
_JOINED = re.compile(r"([A-Z][a-z]+|[A-Za-z]\d*)[ _]?([A-Z][a-z]+|[A-Za-z]\d*):?")
_PAYOFF = re.compile(r"payoff|value|utility|score|profit", re.IGNORECASE)
_NO_PAYOFF = (
    r"(?i)(?<![a-z])(n|count|game|matches|played|sample|trial|run|round|std|sd|se|ci|error|note"
    r"|id|seed|season|year)s?(?![a-z])"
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
    if (lines := _lines(_split_profiles(grid) or grid, limits.CELLS)) is None:
        raise InputError("--layout long needs three columns or more: the row, the column and the payoff")
    return _tables(lines)


def recognised(grid: Grid) -> list[Table]:
    """Like `read`, if the strategies have names. If they are numbers, the grid may as well be a matrix."""
    split = None if _is_headed_by_moves(grid) else _split_profiles(grid)
    lines = _lines(split or grid, _WIDEST)
    if lines is None or not _lists_pairs(lines):
        return []
    # A matrix has names in its first column at most.
    is_named = [_has_names(lines.grid, lines.lines, key) for key in sorted(lines.keys)]
    if not split and (all(is_named) or (is_named[1] and _lists_all_pairs(lines))):
        return _tables(lines)
    if _lists_all_pairs(lines):
        doubt = "each line gives a row, a column and a payoff"
        if split:
            doubt = f"{quoted(grid.cell(lines.lines[0], 0))} names a row and a column"
        notice(f"this is read as a matrix; if {doubt}, add --layout long")
    return []


def _lines(grid: Grid, widest: int) -> _Lines | None:
    grid = _split(grid, _VERSUS) or grid
    above, lines = margins.split(grid)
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


def _split(grid: Grid, pair: re.Pattern[str]) -> Grid | None:
    """With a cell for each name, if the first column has two on every line."""
    above, lines = margins.split(grid)
    rows = {line: ["", *grid.rows[line]] for line in above}
    for line in lines:
        first, *rest = grid.rows[line]
        if grid.is_payoff(first) or not (names := pair.fullmatch(str(first))):
            return None
        rows[line] = [*names.groups(), *rest]
    return replace(grid, rows=rows)


def _split_profiles(grid: Grid) -> Grid | None:
    """`(T, L)`, `T/L` or `TL` before one payoff or two."""
    lines = margins.split(grid).body
    if len(grid.rows[lines[0]]) > 3:
        return None
    # `TL` is one strategy if it recurs, or if the other's name follows it.
    is_one_name = len({grid.cell(line, 0) for line in lines}) < len(lines) or grid.is_text(lines, 1)
    return _split(grid, _PROFILE) or (None if is_one_name else _split(grid, _JOINED))


def _is_headed_by_moves(grid: Grid) -> bool:
    """Whether a corner is followed by labels such as L and R, and not by players or their payoffs."""
    for corner, *headings in (grid.rows[line] for line in margins.split(grid).above):
        texts = list(map(str, headings))
        if is_corner(corner) and len(texts) == 2 and not players.are_players(*texts):
            return corner != "" or any(map(players.is_move, texts))
    return False


def _keys(grid: Grid, above: list[int], lines: list[int], columns: list[int]) -> tuple[int, int]:
    """The columns headed row and column, or else the first two that have names or are no payoffs."""
    for line in above:
        rows, others = ([k for k in columns if word.match(grid.label(line, k))] for word in (_ROW, _COLUMN))
        if rows and others:
            return rows[0], others[0]
    # A column that says the same on every line may name the game.
    varied = (column for column in columns if len({grid.cell(line, column) for line in lines}) > 1)
    named = [column for column in varied if _has_names(grid, lines, column)]
    unpaid = [k for k in columns if not any(_PAYOFF.match(grid.label(line, k)) for line in above)]
    first, second, *_ = next(own for own in (named, unpaid, columns) if len(own) > 1)
    if above and players.is_reversed(grid.label(above[-1], first), grid.label(above[-1], second)):
        return second, first
    return first, second


def _numbers_columns(grid: Grid, lines: list[int]) -> bool:
    """Whether the first line is a data frame's header 0, 1, 2 above names."""
    columns = grid.filled(lines[0])
    header = [grid.label(lines[0], column) for column in columns]
    return counts_up(header) and grid.is_text(lines[1:], columns[0])


def _has_names(grid: Grid, lines: list[int], column: int) -> bool:
    def is_name(cell: Cell) -> bool:
        return not (grid.is_payoff(cell) or cells.is_blank(cell) or cells.is_date(cell))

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
    is_repeated = len(rows) % pairs == 0 and pairs == m * n
    return is_narrow and least <= pairs and (is_repeated or len(rows) - pairs <= pairs // 6)


def _tables(lines: _Lines) -> list[Table]:
    if re.fullmatch("player (strategy|action)", " ".join(map(lines.heading, lines.keys)), re.IGNORECASE):
        raise InputError(
            "the first column names the player whose payoffs a line gives; delete it, and add --layout blocks"
        )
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


def _are_reversed(lines: _Lines, first: int, second: int) -> bool:
    """Whether the column player's payoffs come first: `u2` before `u1`, or `Bob's` before `Ann's`."""
    row, column, own, other = (lines.heading(k).casefold() for k in (*lines.keys, first, second))
    if min(len(row), len(column)) > 1 and column in own and row in other and row not in own:
        return True
    return players.is_reversed(own, other)


def _payoff_columns(lines: _Lines) -> list[int]:
    def name(column: int) -> str:
        return quoted(lines.heading(column)) if lines.heading(column) else column_name(column)

    numeric = [column for column in lines.grid.payoff_columns(lines.lines) if column in lines.others]
    kept = [column for column in numeric if not re.search(_NO_PAYOFF, lines.heading(column))] or numeric
    if not 1 <= len(kept) <= 2:
        raise InputError(
            f"this has a line for each pair of strategies, but {len(kept)} columns of payoffs; "
            "keep one or two, or add --layout matrix"
        )
    if len(kept) == 2 and _are_reversed(lines, *kept):
        kept.reverse()
    for column in (column for column in lines.others if column not in kept):
        notice(f"{name(column)} is left out, as it holds no payoffs")
    if len(kept) == 2:
        players.report(*map(name, kept))
    return kept
