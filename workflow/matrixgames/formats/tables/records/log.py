"""A log with a line for each play: the row, the column, and a number, two numbers or the winner."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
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
from matrixgames.formats.tables.records.results import Results, Spot, shares
from matrixgames.formats.tables.table import Table, as_array
from matrixgames.formats.tables.tallies import Tally
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.matrices.records import TIE, Plays

_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?(e[-+]?[0-9]{1,2})?")
_AS_RESULTS = {Fraction(1): winners.WIN, Fraction(0): winners.LOSS, TIE: winners.TIE}
_AS_COUNTS = Remark("a result such as 3-1 is read as 3 wins and 1 loss, and not as the score of one play")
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
        lines = list(_by_winners(log))
        plays = shares(lines, options.symmetric)
        has_repeats = len(set(log.spots)) < len(log.spots)
        if has_repeats and any(sum(tally) > 1 for _, tally, _ in lines):
            remarks.append(_AS_COUNTS)
    elif len(log.results) > 1 and log.results == log_columns.count_columns(listing)[: len(log.results)]:
        numbers = _numbers(log, options.comma)
        plays = _as_shares(numbers, _by_counts(numbers), options.symmetric)
    elif options.symmetric or options.prior_plays:
        numbers = _numbers(log, options.comma)
        plays = _as_shares(numbers, _by_ones_and_zeros(numbers, names[0]), options.symmetric)
        remarks.append(_AS_SHARES)
    else:
        plays = _numbers(log, options.comma)
        remarks += [] if options.usecols else _number_doubts(names)
    sides = () if log.keys.pattern else (listing.name(log.keys.row), listing.name(log.keys.column))
    return Results("a log of plays", plays, log.rows, log.columns, remarks, names, sides=sides)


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


def _by_winners(log: _Log) -> Iterator[tuple[Spot, Tally, int]]:
    """Give each pair's results, and how often each was met."""
    listing, (column,) = log.listing, log.results
    headings = listing.heading(log.keys.row), listing.heading(log.keys.column)
    strategies = {label.casefold() for label in (*log.rows, *log.columns)}
    plays = list(zip(log.spots, log.cells(column)))
    counts = Counter(plays)
    # In a column of W and L, the L is a loss even if a strategy is called so.
    said = {label_of(cell).casefold() for _, cell in counts}
    are_words = said <= winners.WORDS.keys() and winners.WIN in map(winners.WORDS.get, said - strategies)
    names_loser = log_columns.LOSER.search(listing.heading(column)) and not are_words
    for ((i, j), cell), count in counts.items():
        pair, word = (log.rows[i], log.columns[j]), label_of(cell)
        tally = (
            winners.WORDS[word.casefold()] if are_words else winners.result(word, pair, headings, strategies)
        )
        if not tally:
            cause = "the winner {} is neither {} nor {}, nor a tie".format(*map(quoted, (cell, *pair)))
            place = log.place(plays.index(((i, j), cell)))
            raise InputError(cause if cell != "" else "the result is missing", place=[place])
        yield (i, j), tally.opposite if names_loser else tally, count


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


def _by_counts(numbers: Plays) -> list[Tally]:
    """Read columns of wins, losses and perhaps ties."""
    counts = numbers.outcomes.numerators
    if numbers.outcomes.denominator != 1 or counts.min() < 0:
        raise InputError("wins, losses and ties must be whole numbers, 0 or more")
    return [Tally(*own) for own in counts.tolist()]


def _by_ones_and_zeros(numbers: Plays, name: str) -> list[Tally]:
    outcomes = numbers.outcomes.tolist()
    if not all(len(outcome) == 1 and outcome[0] in _AS_RESULTS for outcome in outcomes):
        raise InputError(f"--symmetric and --prior are for wins and losses, and {name} holds other numbers")
    return [_AS_RESULTS[share] for (share,) in outcomes]


def _as_shares(numbers: Plays, results: list[Tally], is_symmetric: bool) -> Plays:
    spots = zip(numbers.rows.tolist(), numbers.columns.tolist())
    return shares(zip(spots, results, numbers.counts.tolist()), is_symmetric)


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
