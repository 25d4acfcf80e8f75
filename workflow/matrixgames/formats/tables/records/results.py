"""The plays that a file records, and the game that they make."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, notice
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import account
from matrixgames.formats.tables.grid import Remark
from matrixgames.formats.tables.tallies import Tally
from matrixgames.games.choices import distinct
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.matrices.records import TIE, Plays, RecordedGame

Spot = tuple[int, int]  # a row and a column of the game
_POOL = "if the sides are alike, --symmetric pools them"
_SHARES = (exact.ONE, exact.ZERO, TIE)  # of a tally's wins, losses and ties


@dataclass(frozen=True, eq=False)
class Results:
    layout: str  # as the line on the reading names it
    plays: Plays
    rows: Sequence[str]
    columns: Sequence[str]
    remarks: Sequence[Remark]
    sources: Sequence[str] = ()  # the columns of a log that hold the results
    players: tuple[str, str] = PLAYERS
    title: str = ""
    sides: Sequence[str] = ()  # the two columns of a log that hold the rows and the columns


def shares(lines: Iterable[tuple[Spot, Tally, int]], is_symmetric: bool) -> Plays:
    """Add up tallies, each of which is given some number of times. A symmetric game pools opposite pairs."""
    counts = Counter[tuple[int, int, int]]()
    for (i, j), tally, times in lines:
        if is_symmetric and i >= j:
            i, j, tally = j, i, tally.opposite if i > j else Tally(0, 0)
        counts.update({(i, j, outcome): count * times for outcome, count in enumerate(tally) if count})
    if not counts:
        raise InputError("no play between two strategies is recorded")
    limits.require("plays", counts.total(), limits.PLAYS)
    rows, columns, outcomes, numbers = np.array(sorted((*key, count) for key, count in counts.items())).T
    return Plays(rows, columns, Payoffs.of_table(_SHARES, outcomes[:, None]), numbers, True, is_symmetric)


def game(results: Results, options: ReadOptions) -> RecordedGame:
    plays = replace(results.plays, prior=options.prior_plays)
    if options.row_pays and plays.are_shares:
        raise InputError("--row-pays is for numbers, and these records are wins and losses")
    if options.row_pays:
        plays = replace(plays, outcomes=-plays.outcomes)
    account.give_notices(results.remarks)
    rows, columns = distinct(results.rows), distinct(results.columns)
    limits.require("cells", len(rows) * len(columns), limits.CELLS)
    first, second = distinct(results.players)
    may_pool = plays.are_shares and not plays.is_symmetric and set(rows) & set(columns)
    try:
        made = RecordedGame.of_plays(plays, rows, columns, (first, second))
    except InputError as error:
        raise error.hinting(_POOL if may_pool else "") from None
    if may_pool and not plays.per_pair(made.shape).all():
        notice(f"some pairs have only the ties of --prior; {_POOL}")
    entries = f"{_receivers(results, made, options.row_pays)}. {_sizes(made)}"
    if results.sides:
        entries = "The rows come from {}, and the columns from {}. ".format(*results.sides) + entries
    return replace(
        made, title=results.title, reading=account.line(results.layout, made, entries, results.remarks)
    )


def _receivers(results: Results, game: RecordedGame, row_pays: bool) -> str:
    row, column = map(account.shortened, game.players)
    own, opposite = ("pays", "receives") if row_pays else ("receives", "pays")
    if game.plays.are_shares:
        source = f" according to {', '.join(results.sources)}" if results.sources else ""
        return f"{row} receives the share won{source}, with a tie as half, and {column} the rest"
    first, *second = results.sources
    other = f"that of {second[0]}" if second else f"{opposite} it"
    return f"{row} {own} the mean of {first}, and {column} {other}"


def _sizes(game: RecordedGame) -> str:
    """Give the number of plays, and the pair with the fewest."""
    plays = game.plays
    counts = plays.per_pair(game.shape)
    is_pair = (
        np.triu(np.ones(game.shape, dtype=bool), 1) if plays.is_symmetric else np.ones(game.shape, dtype=bool)
    )
    i, j = np.argwhere(is_pair & (counts == counts[is_pair].min()))[0]
    pair = " against ".join(map(account.shortened, (game.rows[i], game.columns[j])))
    total = int(plays.counts.sum())
    text = f"{total:,} {'play' if total == 1 else 'plays'}"
    if plays.is_symmetric:
        text += " of a symmetric game"
    text += f", with the fewest ({counts[i, j]:,}) for {pair}"
    return f"{text}; {_ties(plays.prior)} added to each pair" if plays.prior else text


def _ties(prior: Fraction) -> str:
    return "1 tie is" if prior == 1 else f"{exact.as_typed(prior)} ties are"
