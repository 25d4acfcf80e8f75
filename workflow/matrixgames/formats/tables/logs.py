"""Logs with a line for each play, and lists with the counts of each pair: which columns say what."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np

from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import cells, margins, payoffs, records
from matrixgames.formats.tables.cells import Kind
from matrixgames.formats.tables.grid import label_of, words
from matrixgames.formats.tables.lists import TRUTHS, USECOLS, WEIGHT, Keys, Listing
from matrixgames.formats.tables.matrix import Table
from matrixgames.formats.tables.records import LOSS, TIE, WIN, Results, Tally
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.matrices.records import Plays

_WORDS = dict.fromkeys(("w", "win", "won", "1-0"), WIN) | dict.fromkeys(("t", "d"), TIE)
_WORDS |= dict.fromkeys(("l", "loss", "lose", "lost", "0-1"), LOSS)
_COUNTS = ("wins|won|w", "losses|lost|l", "ties|tied|draws|drawn|t|d")  # as headings
_WINNER, _LOSER = r".*\bwinn(er|ing)\b.*", r".*\blos(er|ing)\b.*"
_OUTCOMES = "say what each result gives the row player, as in --outcomes H=1,D=1/2,A=0"
_AS_COUNTS = "if columns count wins and losses, name them with --counts WINS,LOSSES[,TIES]"


def read(listing: Listing, options: ReadOptions) -> Results:
    """Count the plays of a log."""
    counts = listing.named(options.counts or (), "--counts")
    if not (counts or options.outcomes or options.scores or options.usecols):
        counts = [k for heading in _COUNTS for k in listing.headed(heading) if not listing.has_names(k)]
        counts = counts if all(set(listing.headed(heading)) & set(counts) for heading in _COUNTS[:2]) else []
    row, column, *named = listing.named(options.usecols) if options.usecols else (0, 0)
    keys, results = (
        (Keys(row, column), named or counts) if options.usecols else _columns(listing, counts, options)
    )
    log = _Log(listing, keys, results, options)
    sides = f"The rows come from {listing.name(keys.row)}, and the columns from {listing.name(keys.column)}"
    left_out = [listing.name(k) for k in listing.columns if k not in (keys.row, keys.column, *results)]
    sources, plays = list(map(listing.name, results)), log.plays(are_counts=bool(counts))
    remarks = [] if keys.pattern else [sides]
    return Results("a log of plays", plays, log.rows, log.columns, left_out + log.omitted, sources, remarks)


def _columns(listing: Listing, counts: list[int], options: ReadOptions) -> tuple[Keys, list[int]]:
    """Find the strategies' columns and the result's. Headings must settle it, if there are any to spare."""
    winners, losers = listing.headed(_WINNER), listing.headed(_LOSER)
    known = {outcome.casefold() for outcome in options.outcomes or ()}
    listed = [k for k in listing.spare() if {*map(str.casefold, listing.cells(k))} <= known][-1:]
    results = counts or winners or losers or listing.headed("result|outcome|won|win") or listed
    if results[1:] and not counts:
        raise InputError(f"{len(results)} columns may hold the result", hint=f"{USECOLS}; {_AS_COUNTS}")
    spare = listing.spare([*results, *losers])
    named = list(filter(listing.has_names, spare))
    if not results and len(named) == 3 == len(spare):
        results, named = named[2:], named[:2]
    if not counts and results and listing.has_names(results[0]) and (named[2:] or (winners and losers)):
        said = listing.cells(results[0])  # the sides are those that the winners name

        def is_side(column: int) -> bool:
            heading = set(words(listing.heading(column)))
            return any(
                a == b or set() < set(words(a)) <= heading for a, b in zip(said, listing.cells(column))
            )

        named = (
            list(filter(is_side, named)) if sum(map(is_side, named)) == 2 or (winners and losers) else named
        )
        if winners and len(losers) == 1 and not named:
            if not options.symmetric:
                raise InputError("a list of winners and losers has no sides", hint="add --symmetric")
            return Keys(winners[0], losers[0]), winners
    keys = listing.keys(named if named[1:] else spare)
    is_marked = keys and (keys.pattern or keys.row in listing.headed(r"row\b.*"))
    if not keys or (not is_marked and len(named if named[1:] or not results else spare) > 2):
        raise InputError(f"{len(named or spare)} columns may name the two strategies", hint=USECOLS)
    spare = listing.spare([keys.row, keys.column])
    scores = [k for k in spare if any(map(cells.record, listing.cells(k)))]
    for weight in (k for k in listing.headed(WEIGHT) if k in spare and not (counts or scores)):
        raise InputError(f"{listing.name(weight)} may count a line's plays", hint=f"{USECOLS}; {_AS_COUNTS}")
    return keys, results or listing.payoffs(keys, scores if len(scores) == 1 else spare, _AS_COUNTS)


def _share(
    winner: str, pair: tuple[str, str], sides: list[set[str]], names: Collection[str]
) -> Fraction | None:
    """Give the row player's share. `sides` are the words of the two headings, and `names` all strategies.

    The winner is a strategy of the pair, the heading of a side's column, a tie, or a word such as `loss`.
    """
    folded, said, (first, second) = winner.casefold(), set(words(winner)), sides
    for text, (row, column) in ((winner, pair), (folded, map(str.casefold, pair))):
        if text in (row, column):
            return TIE if row == column else WIN if text == row else LOSS
    if folded in names and folded not in ("tie", "draw") and said not in sides:
        return None  # a strategy that did not play here
    if (
        len(said) == len(words(winner)) > 0
        and first != second
        and said in (first, second, first - second, second - first)
    ):
        return WIN if said in (first, first - second) else LOSS
    is_tie = folded.startswith(("tie", "draw")) or re.fullmatch(r"(1/2|0\.5) *[-:] *\1", cells.plain(winner))
    return TIE if is_tie else _WORDS.get(cells.plain(folded))


class _Log:
    """The distinct lines of a log, each with its pair of strategies, its result's cells and its count."""

    def __init__(self, listing: Listing, keys: Keys, columns: list[int], options: ReadOptions) -> None:
        self.listing, self.keys, self.result_columns, self.options = listing, keys, columns, options
        counted, pair = listing.counted([keys.row, keys.column, *columns]), cache(keys.pair)
        pairs = {pair(*texts[:2]): line for texts, (_, line) in reversed(counted.items())}
        self.omitted = sorted(margins.omitted(options, [name for names in pairs for name in names]))
        for (row, column), line in (item for item in pairs.items() if not {*item[0]} & {*self.omitted}):
            if not (row and column):
                raise listing.grid.error(line, keys.column if row else keys.row, "the strategy is missing")
            if re.match(r"# |//", row) and not options.keep_all:
                hint = f"add --omit {quoted(row)} if it is one, or --keep-all if it is a strategy"
                raise listing.grid.error(line, keys.row, "this starts like a comment", hint)
        kept = [texts for texts in counted if not self.omitted or not {*pair(*texts[:2])} & {*self.omitted}]
        self.pairs, self.results = [pair(*texts[:2]) for texts in kept], [texts[2:] for texts in kept]
        self.rows, self.columns, self.spots = records.numbered_pairs(self.pairs, options)
        self.times, self.lines = zip(*map(counted.__getitem__, kept))

    def place(self, index: int, result: int = 0) -> str:
        return self.listing.grid.place(self.lines[index], self.result_columns[result])

    def plays(self, are_counts: bool) -> Plays:
        """Read the results as counts, as winners or as payoffs."""
        listing, options, (column, *others) = self.listing, self.options, self.result_columns
        texts = listing.cells(column)
        figures = sum(listing.grid.kind(text) is Kind.PAYOFF or text.lower() in TRUTHS for text in texts)
        has_ties = any(text.casefold().startswith(("tie", "draw")) for text in texts)
        is_winner = column in listing.headed(f"{_WINNER}|{_LOSER}") and len(set(texts)) <= 3
        is_named = (
            options.outcomes or options.scores or has_ties or 2 * figures < len(texts) - texts.count("")
        )
        if not others and (is_named or (is_winner and not {*map(str.lower, texts)} <= TRUTHS.keys())):
            tallies = self._winners()
        elif are_counts:
            numbers = self._numbers()
            for k, result in np.argwhere(
                (numbers.numerators % numbers.denominator != 0) | (numbers.numerators < 0)
            ):
                raise InputError("a count must be a whole number, 0 or more", place=[self.place(k, result)])
            tallies = [records.tally_of(counts) for counts in numbers.numerators.tolist()]
        elif options.scores:
            tallies = [Counter([records.result_of(*score)]) for score in self._numbers().tolist()]
        elif options.symmetric or options.prior_plays:
            tallies = [Counter(share) for share in self._means(are_shares=True).tolist()]
        else:
            return Plays(*np.array(self.spots).T, self._means(are_shares=False), np.array(self.times))  # type: ignore[call-arg]
        # Totals, and plays that are told from each side's view, may stand twice.
        may_repeat = any(tally.total() > 1 for tally in tallies) or self.keys.column in listing.headed(
            ".*opponent.*"
        )
        lines = zip(self.spots, tallies, self.times)
        may_repeat = may_repeat and self.rows == self.columns
        return records.shares(lines, options, lambda *spot: self.place(self.spots.index(spot)), may_repeat)

    def _winners(self) -> list[Tally]:
        listing, options, (column,) = self.listing, self.options, self.result_columns
        sides = [set(words(listing.heading(k))) for k in (self.keys.row, self.keys.column)]
        names, label = {name.casefold() for name in (*self.rows, *self.columns)}, cache(label_of)
        said = {label(text).casefold() for (text,) in self.results}
        given = {outcome.casefold(): Fraction(share) for outcome, share in (options.outcomes or {}).items()}
        # In a column of W and L, the L is a loss even if a strategy is called so.
        given = given or (_WORDS if said <= _WORDS.keys() and WIN in map(_WORDS.get, said - names) else {})
        names_loser, tallies = not given and column in listing.headed(_LOSER), []
        # 3-1 is four plays in a list of records, which has each pair once, and one play in a list of matches.
        may_be_goals = len(set(self.spots)) < sum(self.times) or column in listing.headed(
            ".*(score|goals|result|ft)"
        )
        may_be_goals = (
            may_be_goals and options.layout != "long" and column not in listing.headed("record|w l")
        )
        for index, (pair, (text,)) in enumerate(zip(self.pairs, self.results)):
            share = given.get(label(text).casefold()) if given else _share(label(text), pair, sides, names)
            if share is None and options.scores and (score := cells.score(text)):
                share = records.result_of(*score)
            record = (
                None
                if given or share is not None
                else cells.record(text, records.order_in(listing.heading(column)))
            )
            if record and may_be_goals and cells.score(text):
                hint = "add --scores if it is the score of one play, or --layout long for wins and losses"
                raise InputError(f"{quoted(text)} is ambiguous", place=[self.place(index)], hint=hint)
            if share is None and not record:
                cause = (
                    f"the winner {quoted(text)} is neither {quoted(pair[0])} nor {quoted(pair[1])}, nor a tie"
                )
                cause = f"--outcomes does not list {quoted(text)}" if given else cause
                hint = cells.DATE_HINT if listing.grid.kind(text) is Kind.DATE else _OUTCOMES * bool(text)
                raise InputError(
                    cause if text else "the result is missing", place=[self.place(index)], hint=hint
                )
            tallies.append(
                records.tally_of(record or ())
                if share is None
                else Counter([1 - share if names_loser else share])
            )
        return tallies

    def _numbers(self) -> Payoffs:
        """Read the results as the numbers of any table are read."""
        grid, texts = replace(self.listing.grid, entries=(Kind.PAYOFF,)), np.array(self.results, dtype=object)
        if numbers := payoffs.in_bulk(grid, Table(texts, self.place), self.options.comma):
            return numbers
        texts = np.frompyfunc(lambda text: TRUTHS.get(text.lower(), text), 1, 1)(texts)
        outcomes = payoffs.read(grid, [Table(texts, self.place, self.rows)], self.options)
        rows = [[number for text in row for number in outcomes[text]] for row in texts]
        if len(rows[0]) > texts.shape[1] > 1:
            raise InputError("this is a pair, where each result has a column", place=[self.place(0)])
        return Payoffs.of_fractions(rows)

    def _means(self, are_shares: bool) -> Payoffs:
        """Read one payoff or two for each play, unless the numbers may count wins or name the winner."""
        listing, column, numbers = self.listing, self.result_columns[0], self._numbers()
        values, name = (
            {Fraction(x, numbers.denominator) for x in {*numbers.numerators.ravel().tolist()[:5000]}},
            listing.name(column),
        )
        may_count = column in listing.headed(r".*\b(wins?|won)\b.*") and numbers.denominator == 1
        may_name = column in listing.headed("result|outcome") and values <= {0, 1, 2}
        if (may_count or may_name) and not (self.options.usecols or values <= {WIN, LOSS, -WIN}):
            hint = f"{_AS_COUNTS if may_count else _OUTCOMES}; if they are payoffs, {USECOLS}"
            raise InputError(f"the numbers in {name} may be no payoffs", place=[self.place(0)], hint=hint)
        if are_shares and not (
            numbers.shape[1] == 1 and {row[0] for row in numbers.tolist()} <= {WIN, LOSS, TIE}
        ):
            hint = "if two columns give each play's score, add --scores" * (numbers.shape[1] > 1)
            raise InputError(
                f"--symmetric and --prior are for wins and losses, and {name} holds other numbers", hint=hint
            )
        return numbers
