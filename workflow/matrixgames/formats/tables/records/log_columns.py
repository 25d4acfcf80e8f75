"""Which columns of a log name the two strategies, and which hold the result. In doubt, the user must say."""

import re
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from matrixgames.core.errors import InputError
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables.grid import label_of
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.layouts.listing import USECOLS, Keys, Listing
from matrixgames.formats.tables.records import winners

TRUTHS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
WINNER = re.compile(r"winn(er|ing)", re.IGNORECASE)
LOSER = re.compile(r"(?<![a-z])los(er|ing)", re.IGNORECASE)
_COUNTS = (r"wins|w", r"losses|l", r"ties|draws|t|d")  # the headings of a tally's columns
_MOST = 0.9  # of the lines, on which a column must name a winner to be taken for that of the winners


class Columns(NamedTuple):
    keys: Keys
    results: list[int]


def find(listing: Listing, options: ReadOptions) -> Columns:
    if options.usecols:
        row, column, *results = listing.named(options.usecols)
        return Columns(Keys(row, column), results)
    if counts := count_columns(listing):
        return Columns(_keys(listing), counts)
    by_winner = _by_winner(listing)
    called_so = [own for own in by_winner if WINNER.search(listing.heading(own.results[0]))]
    if len(found := called_so or by_winner or _by_heading(listing)) > 1:
        raise InputError("several columns may hold the strategies and the winner", hint=USECOLS)
    if found:
        return found[0]
    keys = _keys(listing)
    if WINNER.search(listing.heading(keys.row)) and LOSER.search(listing.heading(keys.column)):
        if not options.symmetric:
            raise InputError("a list of winners and losers has no sides", hint="add --symmetric")
        return Columns(keys, [keys.row])
    return Columns(keys, _results(listing, keys, options.keep_all))


def count_columns(listing: Listing) -> list[int]:
    """Find columns of numbers that are headed wins, losses and perhaps ties."""
    found = []
    for word in _COUNTS:
        columns = [k for k in listing.columns if re.fullmatch(word, listing.heading(k), re.IGNORECASE)]
        if len(columns) != 1 or listing.has_names(columns[0]):
            break
        found += columns
    return found if len(found) > 1 else []


def _by_winner(listing: Listing) -> list[Columns]:
    """Find each column that names the winner between two others."""
    sample = replace(listing, lines=listing.sample)
    candidates = [k for k in listing.columns if listing.has_names(k) and not LOSER.search(listing.heading(k))]
    named = [k for k in listing.columns if listing.has_names(k) and not listing.is_bookkeeping(k)]
    sides = [listing.in_order(*two) for two in combinations(named, 2)] if len(named) > 2 else [listing.keys()]
    found = []
    for keys in filter(None, [marked] if (marked := listing.marked_keys()) else sides):
        pairs, headings = sample.pairs(keys), (listing.heading(keys.row), listing.heading(keys.column))
        for column in sorted({*candidates} - {keys.row, keys.column}):
            words = map(label_of, listing.cells(column))
            read = [winners.result(word, pair, headings) for word, pair in zip(words, pairs)]
            if read.count(None) <= (1 - _MOST) * len(read) and set(read) - {None, winners.TIE}:
                found.append(Columns(keys, [column]))
    # Where one side always wins, its column and the winner's could change places.
    last = max((own.results[0] for own in found), default=None)
    return [own for own in found if last not in (own.keys.row, own.keys.column)]


def _by_heading(listing: Listing) -> list[Columns]:
    """Of three columns of names, take one that is headed `winner`, so that a slip is refused at its line."""
    named = [k for k in listing.name_columns() if not are_truths(listing, k)]
    sides = [k for k in named if not WINNER.search(listing.heading(k))]
    has_losers = any(LOSER.search(listing.heading(k)) for k in sides)
    if (len(named), len(sides)) != (3, 2) or has_losers or listing.marked_keys():
        return []
    return [Columns(listing.in_order(*sides), [k for k in named if k not in sides])]


def _keys(listing: Listing) -> Keys:
    if marked := listing.marked_keys():
        return marked
    worded = [k for k in listing.columns if listing.has_names(k) and not are_truths(listing, k)]
    # One side may always play the same strategy.
    named = worded if len(worded) == 2 else [k for k in listing.name_columns() if k in worded]
    # Of three columns of names, the last is the winner's, which is then refused at its fault.
    if len(named) == 2 or len(named) == 3 == len(listing.columns):
        return listing.in_order(*named[:2])
    if len(named) < 2 and (keys := listing.keys()):
        return keys
    raise InputError(f"{len(named) or 'no'} columns may name the two strategies", hint=USECOLS)


def _results(listing: Listing, keys: Keys, keep_all: bool) -> list[int]:
    """Take the column that is headed so, or those of numbers or of yes and no, or that of records, or any."""
    others = [k for k in listing.others(keys) if keep_all or not listing.is_bookkeeping(k)]
    kinds = {k: set(map(listing.grid.kind, listing.cells(k))) for k in others}
    records = [k for k in others if kinds[k] & {Kind.SCORE, Kind.RECORD}]
    numbers = [k for k in others if Kind.PAYOFF in kinds[k] and k not in records]
    truths = [k for k in others if are_truths(listing, k)]
    headed = [k for k in numbers + truths + records if listing.heading(k).casefold() == "result"]
    results = headed or numbers + truths or records or others or listing.others(keys)
    if len(results) == 2 and results == numbers:
        return listing.by_player(keys, *results)
    if len(results) != 1:
        names = f" ({', '.join(map(listing.name, results))})" if results else ""
        raise InputError(f"{len(results) or 'no'} columns{names} may hold the result of a play", hint=USECOLS)
    return results


def are_truths(listing: Listing, column: int) -> bool:
    return all(str(cell).lower() in TRUTHS for cell in listing.cells(column))
