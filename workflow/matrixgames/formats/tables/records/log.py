"""A log with a line for each play: the row, the column, and a number, two numbers or the winner."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import commas, players
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, Remark, label_of
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.layouts.listing import USECOLS, Keys, Listing, is_tie
from matrixgames.formats.tables.records import log_columns, winners
from matrixgames.formats.tables.records.results import Results, shares
from matrixgames.formats.tables.table import Table, as_array
from matrixgames.formats.tables.tallies import Tally
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.matrices.records import TIE, Plays

Spot = tuple[int, int]  # a row and a column of the game
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?(e[-+]?[0-9]{1,2})?")
_AS_RESULTS = {Fraction(1): winners.WIN, Fraction(0): winners.LOSS, TIE: winners.TIE}
_AS_SHARES = Remark("the numbers 1, 0 and 1/2 are read as a win, a loss and a tie")


@dataclass(frozen=True, eq=False)
class _Log:
    listing: Listing
    keys: Keys
    results: list[int]  # the columns
    rows: list[str]
    columns: list[str]
    spots: list[Spot]  # of each line

    def cells(self, column: int) -> list[Cell]:
        cell = self.listing.grid.cell
        return [cell(line, column) for line in self.listing.lines]

    def place(self, play: int, result: int = 0) -> str:
        return self.listing.grid.place(self.listing.lines[play], self.results[result])


def read(listing: Listing, options: ReadOptions) -> Results:
    log = _log(listing, options)
    names = list(map(listing.name, log.results))
    remarks = [*listing.grid.remarks, *_spelling_doubts([*log.rows, *log.columns])]
    remarks += listing.remarks(log.keys, log.results, are_named=bool(options.usecols))
    if _names_winners(log):
        plays = shares(_by_winners(log), options.symmetric)
    elif len(log.results) > 1 and log.results == log_columns.count_columns(listing)[: len(log.results)]:
        plays = shares(_by_counts(log, _numbers(log, options.comma)), options.symmetric)
    elif options.symmetric or options.ties:
        plays = shares(_by_ones_and_zeros(log, _numbers(log, options.comma)), options.symmetric)
        remarks.append(_AS_SHARES)
    else:
        plays = _numbers(log, options.comma)
        remarks += [] if options.usecols else _number_doubts(names)
    return Results("a log of plays", plays, log.rows, log.columns, remarks, names)


def _log(listing: Listing, options: ReadOptions) -> _Log:
    keys, results = log_columns.find(listing, options)
    pairs = listing.pairs(keys)
    rows, columns = listing.strategies(keys, pairs)
    if options.symmetric:
        rows = columns = list(dict.fromkeys([*rows, *columns]))
    row_of, column_of = ({label: k for k, label in enumerate(own)} for own in (rows, columns))
    spot_of = {(row, column): (row_of[row], column_of[column]) for row, column in set(pairs)}
    return _Log(listing, keys, results, rows, columns, list(map(spot_of.__getitem__, pairs)))


def _names_winners(log: _Log) -> bool:
    """Tell whether the results are names or records. Under `winner`, a number may be a name too."""
    listing, (column, *others) = log.listing, log.results
    labels = list(map(label_of, listing.cells(column)))
    if others or log_columns.are_truths(listing, column):
        return not others and set(labels) <= {*log.rows, *log.columns}
    sides = players.words(" ".join(map(listing.heading, (log.keys.row, log.keys.column))))
    if log_columns.WINNER.search(listing.heading(column)) and {*labels} <= {*log.rows, *log.columns, *sides}:
        return True
    kinds = Counter(map(listing.grid.kind, labels))
    has_ties = any(map(is_tie, labels))
    return has_ties or 2 * kinds[Kind.PAYOFF] < len(labels) - kinds[Kind.BLANK]


def _by_winners(log: _Log) -> dict[Spot, Tally]:
    headings = log.listing.heading(log.keys.row), log.listing.heading(log.keys.column)
    strategies = {label.casefold() for label in (*log.rows, *log.columns)}
    plays = list(zip(log.spots, log.cells(log.results[0])))
    tallies: dict[Spot, Tally] = {}
    for ((i, j), cell), count in Counter(plays).items():
        pair = log.rows[i], log.columns[j]
        if not (tally := winners.result(label_of(cell), pair, headings, strategies)):
            cause = "the winner {} is neither {} nor {}, nor a tie".format(*map(quoted, (cell, *pair)))
            place = log.place(plays.index(((i, j), cell)))
            raise InputError(cause if cell != "" else "the result is missing", place=[place])
        tallies[i, j] = tallies.get((i, j), Tally(0, 0)).plus(tally, count)
    return tallies


def _numbers(log: _Log, comma: str | None) -> Plays:
    """Tally the lines of a log whose results are numbers."""
    lines = list(zip(log.spots, *map(log.cells, log.results)))
    counts = Counter(lines)
    distinct = list(counts)
    cells = as_array([line[1:] for line in distinct])
    table = Table(cells, lambda k, result: log.place(lines.index(distinct[k]), result), rows=log.rows)
    rows, columns = np.array([line[0] for line in distinct]).T
    return Plays(rows, columns, _outcomes(log.listing.grid, table, comma), np.array([*counts.values()]))


def _outcomes(grid: Grid, table: Table, comma: str | None) -> Payoffs:
    """Read the numbers of each row, as those of any table are read."""
    is_plain = comma is None and grid.separator != ";"
    if is_plain and all(_DECIMAL.fullmatch(str(cell)) for cell in table.cells.flat):
        # A simulation gives each of a million plays a number of its own, and Decimal reads those quickest.
        return Payoffs.of_fractions(np.frompyfunc(lambda cell: Decimal(str(cell)), 1, 1)(table.cells))
    as_numbers = np.frompyfunc(lambda cell: log_columns.TRUTHS.get(str(cell).lower(), cell), 1, 1)
    table = replace(table, cells=as_numbers(table.cells))
    outcomes = commas.read(replace(grid, entries=(Kind.PAYOFF,)), [table], comma)
    numbers = [[number for cell in row for number in outcomes[cell]] for row in table.cells]
    if len(numbers[0]) > table.shape[1] > 1:
        raise InputError("this is a pair, where each result has a column", place=[table.place(0, 0)])
    return Payoffs.of_fractions(numbers)


def _by_counts(log: _Log, plays: Plays) -> dict[Spot, Tally]:
    """Read columns of wins, losses and perhaps ties."""
    counts = plays.outcomes.numerators
    if plays.outcomes.denominator != 1 or counts.min() < 0:
        raise InputError("wins, losses and ties must be whole numbers, 0 or more")
    return _added(plays, [Tally(*own) for own in counts.tolist()])


def _by_ones_and_zeros(log: _Log, plays: Plays) -> dict[Spot, Tally]:
    outcomes = plays.outcomes.tolist()
    if not all(len(outcome) == 1 and outcome[0] in _AS_RESULTS for outcome in outcomes):
        name = log.listing.name(log.results[0])
        raise InputError(f"--symmetric and --prior are for wins and losses, and {name} holds other numbers")
    return _added(plays, [_AS_RESULTS[share] for (share,) in outcomes])


def _added(plays: Plays, results: list[Tally]) -> dict[Spot, Tally]:
    tallies: dict[Spot, Tally] = {}
    lines = zip(plays.rows.tolist(), plays.columns.tolist(), plays.counts.tolist(), results)
    for i, j, count, tally in lines:
        tallies[i, j] = tallies.get((i, j), Tally(0, 0)).plus(tally, count)
    return tallies


def _number_doubts(names: list[str]) -> list[Remark]:
    if len(names) == 2:
        return [players.assignment(names[0], names[1], f"if one is no payoff, {USECOLS}")]
    if log_columns.WINNER.search(names[0]):
        return [Remark(f"{names[0]} holds numbers, which are read as what the row player receives")]
    return []


def _spelling_doubts(labels: Sequence[str]) -> list[Remark]:
    """A slip in a name's case would make another strategy."""
    spellings: dict[str, str] = {}
    for label in labels:
        if (first := spellings.setdefault(label.casefold(), label)) != label and len(label) > 1:
            return [Remark(f"{quoted(first)} and {quoted(label)} are read as two strategies")]
    return []
