"""Results of plays: a chart of wins and losses, and the game that the plays of a chart or a log make."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, cut, quoted
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import cells, margins, matrix
from matrixgames.formats.tables.cells import Kind
from matrixgames.formats.tables.grid import AS_WRITTEN, Grid
from matrixgames.formats.tables.lists import strategies
from matrixgames.formats.tables.matrix import Table
from matrixgames.games.choices import distinct, numbered
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.matrices.records import Plays, RecordedGame

WIN, LOSS, TIE = Fraction(1), Fraction(0), Fraction(1, 2)  # the row player's share of a play
Spots = tuple[np.ndarray, np.ndarray]  # the row and the column of each line
Pair = tuple[str, str]  # the names of a row and a column
Tally = Counter[Fraction]  # how often the row player got each share
Place = Callable[[int, int], str]  # names where a row and a column meet in the file
_UNPLAYED = re.compile(r"#?n/?a|nan|null|none|x|\?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Results:
    """The plays that a file records, and how it was read."""

    layout: str
    plays: Plays
    rows: Sequence[str]
    columns: Sequence[str]
    left_out: Sequence[str]
    sources: Sequence[str] = ()  # the columns of a log that hold the results
    remarks: Sequence[str] = ()
    players: Sequence[str] = PLAYERS
    title: str = ""


def order_in(text: str) -> str:
    """Give the order of wins, losses and ties that a text such as `W-D-L` states. It is "wlt" without one."""
    word = r"(w|l|t|d)(?:ins?|on|oss(?:es)?|ost|ies?|raws?|rawn)?"
    stated = re.search(rf"\b{word} ?[-:/\u2013] ?{word} ?[-:/\u2013] ?{word}\b", text.lower())
    order = "".join(stated.groups()).replace("d", "t") if stated else ""
    return order if sorted(order) == sorted("wlt") else "wlt"


def tally_of(counts: Iterable[int]) -> Tally:
    """Make a tally of wins, losses and perhaps ties."""
    return Counter(dict(zip((WIN, LOSS, TIE), counts)))


def tally_of_score(score: Sequence[Fraction | int]) -> Tally:
    """Make the tally of one play, which the higher of two scores wins."""
    return Counter([WIN if score[0] > score[1] else LOSS if score[0] < score[1] else TIE])


def numbered_strategies(
    rows: Sequence[str], columns: Sequence[str], options: ReadOptions
) -> tuple[list[str], list[str], np.ndarray, np.ndarray]:
    """Give each side's strategies, and the number of each name. Names that differ in case are one."""
    if not rows:
        raise InputError("no play between two strategies is recorded")
    # The rows A and B may meet the columns a and b.
    is_shared = options.symmetric or len(rows[0]) > 1
    spellings: list[dict[str, str]] = [{}] * 2 if is_shared else [{}, {}]
    fold = str if options.keep_all else str.casefold
    first = [spellings[0].setdefault(fold(name), name) for name in rows]
    second = [spellings[1].setdefault(fold(name), name) for name in columns]
    sides = strategies(first + second, first + second) if options.symmetric else strategies(first, second)
    limits.require("cells", len(sides[0]) * len(sides[1]), limits.CELLS)
    row_of, column_of = ({name: k for k, name in enumerate(side)} for side in sides)
    return *sides, np.array([row_of[name] for name in first]), np.array([column_of[name] for name in second])


class Played(NamedTuple):
    """How often each row won each share against each column."""

    shares: list[Fraction]  # with each share, the rest that it leaves
    counts: np.ndarray  # by share, row and column

    def opposite(self) -> np.ndarray:
        """Give the counts of a square table as the other side sees them."""
        return self.counts[[self.shares.index(1 - share) for share in self.shares]].swapaxes(1, 2)

    def all_mirror(self) -> bool:
        """Tell whether each of several results stands again as the other side counts it."""
        is_pair = ~np.eye(self.counts.shape[1], dtype=bool)
        counts = self.counts[:, is_pair]
        return bool(np.count_nonzero(counts) > 2 and np.array_equal(counts, self.opposite()[:, is_pair]))


def added_up(
    shape: tuple[int, int], spots: Spots, tallies: Sequence[Tally], cases: np.ndarray, times: np.ndarray
) -> Played:
    """Add up lines. Line k gives `tallies[cases[k]]` to the k-th of the spots, `times[k]` times."""
    uses = np.bincount(cases, times, len(tallies)).astype(int).tolist()
    limits.require("plays", sum(tally.total() * use for tally, use in zip(tallies, uses)), limits.PLAYS)
    given = {share for tally in tallies for share in tally}
    shares = list(dict.fromkeys([WIN, LOSS, TIE, *sorted(given | {1 - share for share in given})]))
    counts = np.zeros((len(shares), *shape), dtype=np.int64)
    for share, layer in zip(shares, counts):
        np.add.at(layer, spots, np.array([tally[share] for tally in tallies])[cases] * times)
    return Played(shares, counts)


def shares(played: Played, options: ReadOptions, place: Place, may_repeat: bool) -> Plays:
    """Give the plays, each of them once.

    If they `may_repeat`, two opposite pairs with mirrored counts are the same plays. The game is symmetric if
    all are, or if the user says so. It then has each play with its row before its column.
    """
    counts, is_symmetric = played.counts, options.symmetric
    if may_repeat or is_symmetric:
        opposite, has_met = played.opposite(), counts.any(axis=0) & ~np.eye(counts.shape[1], dtype=bool)
        is_opposed = has_met & has_met.T & may_repeat
        is_repeated = is_opposed & (counts == opposite).all(axis=0)
        unlike = np.argwhere(np.triu(is_opposed & ~is_repeated)).tolist()
        if len(unlike) == 1 and np.triu(is_repeated).sum() > 1 and options.layout != "matrix":
            cause = f"this does not mirror its opposite at {place(*unlike[0][::-1])}, as all others do"
            raise InputError(cause, place=[place(*unlike[0])], hint=f"correct one of the two{AS_WRITTEN}")
        if is_symmetric := is_symmetric or bool(has_met.any() and (has_met == is_repeated).all()):
            counts = np.triu(counts + opposite * ~is_repeated, 1)
    if not counts.any():
        raise InputError("no play between two strategies is recorded")
    rows, columns, codes = np.nonzero(counts.transpose(1, 2, 0))
    outcomes = Payoffs.of_table(played.shares, codes[:, None])
    return Plays(rows, columns, outcomes, counts[codes, rows, columns], True, is_symmetric)


def of_chart(grid: Grid, options: ReadOptions) -> Results:
    """Read a chart whose cells are records of wins and losses, or with --scores scores of single plays."""
    order = order_in(" ".join(cell for line in list(grid.rows)[:5] for cell in grid.rows[line]))
    table = _chart(grid, options, order)
    m, n = table.cells.shape
    counts = np.array([_record(grid, table, i, j, order) for i, j in np.ndindex(m, n)]).reshape(m, n, 3)
    row_of, column_of = np.arange(m), np.arange(n)
    rows, columns = list(table.rows or numbered(m)), list(table.columns or numbered(n))
    shared = {*map(str.casefold, rows)} & {*map(str.casefold, columns)}
    # Where labels differ only in their places, as a name and its abbreviation do, the places count.
    if m == n and len(shared) == sum(a.casefold() == b.casefold() for a, b in zip(rows, columns)):
        may_repeat = _may_mirror(table, counts, options)
    elif may_repeat := options.symmetric:  # half a chart may lack its empty row and column
        if not shared:
            raise InputError(f"--symmetric needs a square table, and this one is {m} x {n}")
        rows, columns, row_of, column_of = numbered_strategies(rows, columns, options)
    tallies = list(map(tally_of, counts.reshape(-1, 3).tolist()))
    if options.scores:
        scores = map(cells.record, table.cells.flat)
        tallies = [tally_of_score(score) if score else Counter() for score in scores]
    spots = np.repeat(row_of, n), np.tile(column_of, m)
    played = added_up((len(rows), len(columns)), spots, tallies, np.arange(m * n), np.ones(m * n, dtype=int))
    plays = shares(played, options, table.place, may_repeat)
    results = Results("a chart of records", plays, rows, columns, table.left_out)
    return replace(results, players=table.players, title=table.title)


def _may_mirror(table: Table, counts: np.ndarray, options: ReadOptions) -> bool:
    """Tell whether the opposite cells of a square chart may be the same plays."""
    opposite, is_played = counts.swapaxes(0, 1), counts.any(axis=2) & ~np.eye(len(counts), dtype=bool)
    is_unlike = (counts != opposite[:, :, [1, 0, 2]]).any(axis=2) & is_played & is_played.T
    for i, j in np.argwhere(is_unlike) if options.layout != "matrix" and not options.scores else ():
        if (counts == opposite[:, :, ::-1])[is_played].all():
            cause = "opposite cells mirror each other only if the ties stand in the middle"
            raise table.error(i, j, cause, f"if they do, write W-D-L in the corner{AS_WRITTEN}")
        if options.symmetric:
            raise table.error(i, j, "this does not mirror its opposite cell, as --symmetric needs")
    wins, losses, _ = counts.diagonal()  # under other labels, an uneven one shows that the sides differ
    are_alike = options.symmetric or table.has_same_labels or (wins == losses).all()
    return bool(are_alike) and not (options.scores and is_unlike.any())


def _chart(grid: Grid, options: ReadOptions, order: str) -> Table:
    """Find the chart, without the totals and the plain percentages beside it."""

    def plainly(cell: str) -> str:  # 13 - 7 looks like a difference, and 10-11-12 like a date
        record = cells.record(cell, order) if grid.kind(cell) in (Kind.PAYOFF, Kind.DATE) else None
        return f"{record[0]}W-{record[1]}L-{record[2]}T" if record else cell

    rows = {line: tuple(map(plainly, row)) for line, row in grid.rows.items()}
    grid = replace(grid, rows=rows, entries=(Kind.SCORE, Kind.RECORD))
    table = matrix.read(grid, options.labels)
    for side in ("row", "column"):
        kinds = [{*map(grid.kind, [*row[:i], *row[i + 1 :]])} for i, row in enumerate(table.cells)]
        asides = [i for i, row in enumerate(kinds) if Kind.PAYOFF in row and row.isdisjoint(grid.entries)]
        table = table.without_rows(asides, side).T
    is_half = options.symmetric and grid.kind(table.cells[-1, 0]) is Kind.BLANK and not table.has_same_labels
    table = margins.trimmed(grid, table, replace(options, keep_all=options.keep_all or is_half))
    return table.with_columns_as(table.rows)


def _record(grid: Grid, table: Table, i: int, j: int, order: str) -> tuple[int, int, int]:
    cell, kind = table.cells[i, j], grid.kind(table.cells[i, j])
    if (record := cells.record(cell, order)) is None:
        if kind is Kind.BLANK or _UNPLAYED.fullmatch(cell) or (i == j and table.has_same_labels):
            return 0, 0, 0
        hint = cells.DATE_HINT if kind is Kind.DATE else ""
        raise table.error(i, j, f"{quoted(cell)} is not a record such as 13-7 or 13-7-2", hint)
    if (percentage := cells.PERCENTAGE.search(cells.plain(cell))) and any(record):
        wins, losses, ties = record
        fair = wins / sum(record), (wins + ties / 2) / sum(record), wins / (wins + losses or 1)
        if all(abs(100 * share - float(percentage[1].replace(",", "."))) > 1 for share in fair):
            cause = f"the percentage does not fit {wins} wins, {losses} losses and {ties} ties"
            raise table.error(i, j, cause, "delete it, or give the order in the corner, as in W-D-L")
    return record


def game(results: Results, options: ReadOptions) -> RecordedGame:
    """Make the game whose payoffs are the means of the plays. Its `reading` says who receives what."""
    if options.row_pays and results.plays.are_shares:
        raise InputError("--row-pays is for numbers, and these records are wins and losses")
    results = _with_enough_plays(results, options.min_plays or 0)
    outcomes = -results.plays.outcomes if options.row_pays else results.plays.outcomes
    plays = replace(results.plays, outcomes=outcomes, prior=options.prior_plays)
    rows, columns, (first, second) = map(distinct, (results.rows, results.columns, results.players))
    try:
        recorded = RecordedGame.of_plays(plays, rows, columns, (first, second))
    except InputError as error:
        hints = ["--prior 1 adds a play to every pair"] if plays.are_shares else []
        if options.min_plays:
            hints.append("both have enough plays for --min-plays, so leave one out with --omit LABEL")
        else:
            hints.append("--min-plays N leaves out strategies with fewer than N plays")
        if plays.are_shares and not plays.is_symmetric and set(rows) & set(columns):
            hints.append("if the sides are alike, --symmetric pools them")
        raise InputError(error.cause, hint="; ".join(hints)) from None
    verb, opposite = ("pays", "receives") if options.row_pays else ("receives", "pays")
    if plays.are_shares:
        source = f" according to {', '.join(results.sources)}" if results.sources else ""
        entries = f"{first} receives the share won{source}, with a tie as half, and {second} the rest"
    else:
        rest = f"that of {results.sources[-1]}" if recorded.has_both_payoffs else f"{opposite} it"
        entries = f"{first} {verb} the mean of {results.sources[0]}, and {second} {rest}"
    reading = ". ".join([*results.remarks, entries, _sizes(recorded)])
    return replace(recorded, title=results.title, reading=reading)


def _with_enough_plays(results: Results, least: int) -> Results:
    """Leave out the strategies that have fewer plays in all. Those of a shared one count on both sides."""
    plays, rows, columns = results.plays, results.rows, results.columns
    counts = plays.per_pair((len(rows), len(columns)))
    if not plays.is_symmetric and rows == columns:
        counts = counts + counts.T - np.diag(counts.diagonal())
    has_row, has_column = counts.sum(axis=1) >= least, counts.sum(axis=0) >= least
    if not (few := dict.fromkeys([*compress(rows, ~has_row), *compress(columns, ~has_column)])):
        return results
    if not (kept := has_row[plays.rows] & has_column[plays.columns]).any():
        raise InputError(f"no two strategies that met have {least:,} plays each", place=["--min-plays"])
    i, j = (np.cumsum(has_row) - 1)[plays.rows[kept]], (np.cumsum(has_column) - 1)[plays.columns[kept]]
    outcomes = Payoffs(plays.outcomes.numerators[kept], plays.outcomes.denominator)
    plays = replace(plays, rows=i, columns=j, outcomes=outcomes, counts=plays.counts[kept])
    rows, columns = list(compress(rows, has_row)), list(compress(columns, has_column))
    remarks = [*results.remarks, f"Left out with fewer than {least:,} plays: {', '.join(few)}"]
    return replace(results, plays=plays, rows=rows, columns=columns, remarks=remarks)


def _sizes(recorded: RecordedGame) -> str:
    """Give the number of plays, and the pair with the fewest."""
    plays, counts = recorded.plays, recorded.plays.per_pair(recorded.shape)
    is_pair = np.triu(np.ones(recorded.shape, dtype=bool), 1 if plays.is_symmetric else -len(counts))
    (i, j), total = np.argwhere(is_pair & (counts == counts[is_pair].min()))[0], int(plays.counts.sum())
    pair = f"{cut(recorded.rows[i], 24)} against {cut(recorded.columns[j], 24)}"
    text = f"{total:,} {'play' if total == 1 else 'plays'}{' of a symmetric game' * plays.is_symmetric}"
    text += f", with the fewest ({counts[i, j]:,}) for {pair}"
    added = "1 play" if plays.prior == 1 else f"{exact.as_typed(plays.prior)} plays"
    return f"{text}; each pair gets {added} more, as a Bradley-Terry fit predicts" if plays.prior else text
