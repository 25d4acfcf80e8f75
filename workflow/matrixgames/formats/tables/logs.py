"""Logs with a line for each play, and lists with the counts of each pair: which columns say what."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain

import numpy as np

from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import cells, lists, margins, payoffs, records
from matrixgames.formats.tables.cells import Kind
from matrixgames.formats.tables.grid import Grid, label_of, words
from matrixgames.formats.tables.lists import IF_NO_LIST, PAYOFF, TRUTHS, USECOLS, WEIGHT, Keys, Listing
from matrixgames.formats.tables.matrix import Table
from matrixgames.formats.tables.records import LOSS, TIE, WIN, Pair, Results, Tally
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.matrices.records import Plays, RecordedGame

_WORDS = dict.fromkeys(("w", "win", "won", "1-0"), WIN) | dict.fromkeys(("t", "d"), TIE)
_WORDS |= dict.fromkeys(("l", "loss", "lose", "lost", "0-1"), LOSS)
_TIE = re.compile(r"(?i)tie.*|draw.*|(1/2|0\.5) *[-:] *\1")
_COUNTS = ("wins|won|w", "losses|lost|l", "ties|tied|draws|drawn|t|d")  # as headings
_WINNER, _LOSER = r".*\bwinn(er|ing)\b.*", r".*\blos(er|ing)\b.*"
_OUTCOMES = "say what each result gives the row player, as in --outcomes H=1,D=1/2,A=0"
_AS_COUNTS = "if columns count wins and losses, name them with --counts WINS,LOSSES[,TIES]"


def game(grid: Grid, options: ReadOptions, players: Sequence[str]) -> tuple[RecordedGame, Results]:
    """Read a log, or else a chart of records. `players` are names that the user gave, if any."""
    if grid.names:
        raise InputError("records are numbers, and take no parameters")
    listing = None if options.layout == "matrix" else lists.find(grid)
    is_asked = options.layout or options.usecols or options.counts or options.outcomes or grid.bulk
    if listing and (is_asked or _is_log(listing)):
        try:
            results = _Log(listing, options).results()
        except InputError as error:
            has_readings = not is_asked and re.search("--(usecols|outcomes|scores)", error.hint)
            raise error.hinting(IF_NO_LIST if has_readings else "") from None
    elif not grid.bulk and any(cells.record(cell) for row in grid.rows.values() for cell in row):
        results = records.of_chart(grid, options)
    else:
        cause = "--records needs a chart of cells like 13-7, or a log of a row, a column and a result"
        raise InputError(cause, hint=f"standings are not enough; if it is a log, {USECOLS}")
    results = results if players == PLAYERS else replace(results, players=players)
    return records.game(results, options), results


def _is_log(listing: Listing) -> bool:
    """Tell whether each line names two strategies, where a chart's has one name and perhaps a remark."""
    keys, top = listing.keys(listing.spare()), listing.header or listing.lines[0]
    side = listing.grid.labels([line for line in listing.lines[:500] if line > top], listing.columns[0])
    if not keys or side == [listing.grid.label(top, column) for column in listing.columns[1:]]:
        return False
    are_names = listing.has_names(keys.row) and listing.has_names(keys.column)
    with_records = sum(any(map(cells.record, listing.cells(column))) for column in listing.columns)
    # Both strategies and the result may look like records, as 4-4-2 does, but a chart's labels do not recur.
    may_be_strategies = are_names or with_records <= (3 if listing.header else 0)
    return (are_names and with_records < 2) or (may_be_strategies and lists.recur(listing.pairs(keys)))


def _headed_counts(listing: Listing) -> list[int]:
    """Find the columns headed wins, losses and perhaps ties, unless another one may count the ties."""
    headed = [[k for k in listing.headed(heading) if not listing.has_names(k)][:1] for heading in _COUNTS]
    others = listing.spare([*chain(*headed), *listing.headed(f"{WEIGHT}|total")])[2:]
    may_be_ties = not headed[2] and any("".join(listing.cells(k)).isdecimal() for k in others)
    return list(chain(*headed)) if all(headed[:2]) and not may_be_ties else []


def _columns(listing: Listing, counts: list[int], options: ReadOptions) -> tuple[Keys, list[int]]:
    """Find the strategies' columns and the result's. Headings must settle it, if there are any to spare."""
    if options.usecols:
        row, column, *results = listing.named(options.usecols)
        return Keys(row, column), results or counts
    winners, losers = listing.headed(_WINNER), listing.headed(_LOSER)
    outcomes = {outcome.casefold() for outcome in options.outcomes or ()}
    listed = [k for k in listing.spare() if {*map(str.casefold, listing.cells(k))} <= outcomes][-1:]
    results = counts or winners or losers or listing.headed("result|outcome|won|win") or listed
    if results[1:] and not counts:
        raise InputError(f"{len(results)} columns may hold the result", hint=f"{USECOLS}; {_AS_COUNTS}")
    spare = listing.spare([*results, *losers])
    named = list(filter(listing.has_names, spare))
    if not results and len(named) == 3 == len(spare):
        results, named = named[2:], named[:2]
    sides = [k for k in named if results and _wins_somewhere(listing, k, results[0])]
    if results == winners and len(winners) == len(losers) == 1 and not sides:
        if not options.symmetric:
            raise InputError("a list of winners and losers has no sides", hint="add --symmetric")
        return Keys(winners[0], losers[0]), winners
    candidates = sides if len(sides) == 2 else named if named[1:] else spare
    keys = listing.keys(candidates)
    is_open = candidates[2:] and (results or named[2:]) and not listing.headed(r"row\b.*")
    if not keys or (is_open and not keys.pattern):
        raise InputError(f"{len(candidates)} columns may name the two strategies", hint=USECOLS)
    spare = listing.spare([keys.row, keys.column])
    scores = [k for k in spare if any(map(cells.record, listing.cells(k)))]
    if (weights := [k for k in listing.headed(WEIGHT) if k in spare]) and not (counts or scores):
        raise InputError(f"{listing.name(weights[0])} may count plays", hint=f"{USECOLS}; {_AS_COUNTS}")
    return keys, results or listing.payoffs(keys, scores if len(scores) == 1 else spare, _AS_COUNTS)


def _wins_somewhere(listing: Listing, column: int, result: int) -> bool:
    """Tell whether some line's result is this column's cell, or its heading."""
    heading, lines = set(words(listing.heading(column))), zip(listing.cells(result), listing.cells(column))
    return any(winner == name or set() < set(words(winner)) <= heading for winner, name in lines)


class _Log:
    """The groups of equal lines in a log, and their cases.

    The lines of one *case* have the same result, which stands in the same relation to their strategies. So
    each case is read once, from its first line, however many pairs of strategies there are.
    """

    def __init__(self, listing: Listing, options: ReadOptions) -> None:
        self.listing, self.options = listing, options
        self.counts = listing.named(options.counts or (), "--counts")
        if not (options.counts or options.outcomes or options.scores or options.usecols):
            self.counts = _headed_counts(listing)
        self.keys, self.sources = keys, _ = _columns(listing, self.counts, options)
        groups = listing.grouped([keys.row, keys.column, *self.sources])
        names = [[keys.pair(text, text)[side] for text in groups.texts[side]] for side in (0, 1)]
        self.omitted = margins.omitted(options, names[0] + names[1])
        for side in (0, 1):
            is_kept = np.array([name not in self.omitted for name in names[side]])
            groups = groups.only(is_kept[groups.codes[side]])
        self.groups = groups._replace(texts=[*names, *groups.texts[2:]])
        (rows, i), (columns, j) = self._strategies(0), self._strategies(1)
        self.rows, self.columns, row_of, column_of = records.numbered_strategies(rows, columns, options)
        self.spots = row_of[i], column_of[j]
        firsts, self.cases = _distinct(*groups.codes[2:], self._relations())
        self.examples = self.groups.only(firsts)
        self.cells = np.array(
            [
                np.array(texts, object)[codes]
                for texts, codes in zip(groups.texts[2:], self.examples.codes[2:])
            ]
        ).T

    def _strategies(self, side: int) -> tuple[list[str], np.ndarray]:
        """Give a side's names as they first appear, and each group's index into them."""
        firsts, indices = _distinct(self.groups.codes[side])
        names = [self.groups.texts[side][code] for code in self.groups.codes[side, firsts]]
        grid, column = self.listing.grid, self.keys.column if side else self.keys.row
        for name, line in zip(names, self.groups.lines[firsts].tolist()):
            if not name:
                raise grid.error(line, column, "the strategy is missing")
            if re.match(r"# |//", name) and not (side or self.options.keep_all):
                hint = f"add --omit {quoted(name)} if it is one, or --keep-all if it is a strategy"
                raise grid.error(line, column, "this starts like a comment", hint)
        return names, indices

    def _relations(self) -> np.ndarray:
        """Tell in four bits whether a result names the row or the column, as typed or in another case."""
        rows, columns, results = self.groups.texts[:3]
        relations = np.zeros(len(self.groups.lines), dtype=int)
        for fold in (str, str.casefold) if self._has_winners else ():
            index: dict[str, int] = {}
            row, column, result = (
                np.array([index.setdefault(fold(label_of(text)), len(index)) for text in texts])[codes]
                for texts, codes in zip((rows, columns, results), self.groups.codes)
            )
            relations = 4 * relations + 2 * (result == row) + (result == column)
        return relations

    def place(self, case: int, result: int = 0) -> str:
        return self.listing.grid.place(self.examples.lines[case], self.sources[result])

    def _place_of_pair(self, i: int, j: int) -> str:
        lines = self.groups.lines[(self.spots[0] == i) & (self.spots[1] == j)]
        return self.listing.grid.place(lines[0], self.sources[0])

    def is_headed(self, pattern: str) -> bool:
        return self.sources[0] in self.listing.headed(pattern)

    def results(self) -> Results:
        """Count the plays, and say where they come from."""
        used = [self.keys.row, self.keys.column, *self.sources]
        row, column, *sources = map(self.listing.name, used)
        left_out = [self.listing.name(k) for k in self.listing.columns if k not in used]
        left_out += sorted(self.omitted)
        remarks = [] if self.keys.pattern else [f"The rows come from {row}, and the columns from {column}"]
        return Results("a log of plays", self._plays(), self.rows, self.columns, left_out, sources, remarks)

    def _plays(self) -> Plays:
        """Read the results as winners, as counts, as scores or as payoffs."""
        options = self.options
        if self._has_winners:
            tallies = self._winners()
        elif self.counts:
            counts = self._numbers().tolist()
            for index in (k for k, row in enumerate(counts) if any(x < 0 or x.denominator > 1 for x in row)):
                raise InputError("a count must be a whole number, 0 or more", place=[self.place(index)])
            tallies = [records.tally_of(map(int, row)) for row in counts]
        elif options.scores:
            tallies = [records.tally_of_score(score) for score in self._numbers().tolist()]
        elif options.symmetric or options.prior_plays:
            tallies = list(map(Counter, self._payoffs().tolist()))
            if not all(tally.total() == 1 and tally.keys() <= {WIN, LOSS, TIE} for tally in tallies):
                cause = "--symmetric and --prior are for wins and losses, and this column holds other numbers"
                raise InputError(cause, place=[self.place(0)], hint="if two are a play's score, add --scores")
        else:
            numbers = self._payoffs()
            outcomes = Payoffs(numbers.numerators[self.cases], numbers.denominator)
            return Plays(*self.spots, outcomes, self.groups.counts)
        shape = len(self.rows), len(self.columns)
        played = records.added_up(shape, self.spots, tallies, self.cases, self.groups.counts)
        # Totals may stand twice, and so may plays that are told from each side's view.
        is_view = self.keys.column in self.listing.headed(r"(opp|opponent|versus|vs|against)\b.*")
        are_totals = any(tally.total() > 1 for tally in tallies)
        may_repeat = self.rows == self.columns and (are_totals or (is_view and played.all_mirror()))
        return records.shares(played, options, self._place_of_pair, may_repeat)

    @cached_property
    def _has_winners(self) -> bool:
        """Whether the results are names, scores or records. Under `winner`, a number is a name too."""
        if self.sources[1:] or self.options.outcomes or self.options.scores:
            return not self.sources[1:]
        texts = [text for text in self.listing.cells(self.sources[0]) if text]
        others = [text for text in texts if self.listing.grid.kind(text) is not Kind.PAYOFF]
        if all(text.lower() in TRUTHS for text in texts):
            return self.is_headed("winner|loser")
        is_few = len(set(texts)) <= 3 and (others or self.is_headed(f"{_WINNER}|{_LOSER}"))
        return (bool(is_few) and all(" " not in text for text in others)) or 2 * len(others) > len(texts)

    def _winners(self) -> list[Tally]:
        """Read each result as --outcomes or --scores says, or as a winner, or as a record such as 13-7."""
        options, texts = self.options, list(map(label_of, self.cells[:, 0]))
        names, said = {name.casefold() for name in self.rows + self.columns}, set(map(str.casefold, texts))
        given = {outcome.casefold(): Fraction(share) for outcome, share in (options.outcomes or {}).items()}
        if not given and said <= _WORDS.keys() and WIN in map(_WORDS.get, said - names):
            given = _WORDS  # in a column of W and L, the L is a loss even if a strategy is called so
        sides = [set(words(self.listing.heading(k))) for k in (self.keys.row, self.keys.column)]
        names_loser, tallies = not given and self.is_headed(_LOSER), list[Tally]()
        # 3-1 is four plays in a list of records, which has each pair once, and one play in a list of matches.
        do_pairs_repeat = self.groups.counts.max() > 1 or len(_distinct(*self.spots)[0]) < len(self.cases)
        may_be_goals = do_pairs_repeat or self.is_headed(".*(score|goals|result|ft)")
        may_be_goals = may_be_goals or bool(self.listing.headed("home.*"))
        may_be_goals = may_be_goals and options.layout != "long" and not self.is_headed("record|w l")
        order = records.order_in(self.listing.heading(self.sources[0]))
        for index, text in enumerate(texts):
            row, column, _ = self.examples.cells(index)
            pair = row, column
            share = given.get(text.casefold()) if given else _share(text, pair, sides, names)
            is_open = given or (may_be_goals and cells.score(text))
            if share is not None:
                tallies.append(Counter([1 - share if names_loser else share]))
            elif options.scores and (score := cells.score(text)):
                tallies.append(records.tally_of_score(score))
            elif not is_open and (record := cells.record(text, order)):
                tallies.append(records.tally_of(record))
            else:
                raise self._unknown_result(text, pair).within(self.place(index))
        return tallies

    def _unknown_result(self, text: str, pair: Pair) -> InputError:
        if not text:
            return InputError("the result is missing")
        if self.options.outcomes:
            return InputError(f"--outcomes does not list {quoted(text)}")
        if cells.score(text):
            hint = "add --scores if it is the score of one play, or --layout long for wins and losses"
            return InputError(f"{quoted(text)} is ambiguous", hint=hint)
        cause = f"the winner {quoted(text)} is neither {quoted(pair[0])} nor {quoted(pair[1])}, nor a tie"
        is_date = self.listing.grid.kind(text) is Kind.DATE
        return InputError(cause, hint=cells.DATE_HINT if is_date else _OUTCOMES)

    def _numbers(self) -> Payoffs:
        """Read the results as the numbers of any table are read."""
        grid, texts = replace(self.listing.grid, entries=(Kind.PAYOFF,)), self.cells
        if numbers := payoffs.in_bulk(grid, Table(texts, self.place), self.options.comma):
            return numbers
        texts = np.frompyfunc(lambda text: TRUTHS.get(text.lower(), text), 1, 1)(texts)
        outcomes = payoffs.read(grid, [Table(texts, self.place, self.rows)], self.options)
        rows = [[number for text in row for number in outcomes[text]] for row in texts]
        if len(rows[0]) > texts.shape[1] > 1:
            raise InputError("this is a pair, where each result has a column", place=[self.place(0)])
        return Payoffs.of_fractions(rows)

    def _payoffs(self) -> Payoffs:
        """Read one payoff or two for each play, unless whole numbers may count wins or name the winner."""
        numbers = self._numbers()
        low, high, hint = numbers.numerators.min(), numbers.numerators.max(), ""
        may_name = self.is_headed("result|outcome") if low == 0 else low == 1 and not self.is_headed(PAYOFF)
        if high > 1 and self.is_headed(r".*\b(wins?|won)\b.*"):
            hint = _AS_COUNTS
        elif self.sources[1:]:
            hint = "if they are a score, add --scores" if self.is_headed(".*goals.*|home score") else ""
        elif (high == 2 and may_name) or (high == 1 and self.is_headed("lost|loss")):
            hint = _OUTCOMES
        if hint and numbers.denominator == 1 and not self.options.usecols:
            hint += f"; if they are payoffs, {USECOLS}"
            raise InputError("the numbers in this column may be no payoffs", place=[self.place(0)], hint=hint)
        return numbers


def _distinct(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct rows of integer columns in order. Give their first places, and the numbers."""
    keys = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        keys = keys * (column.max(initial=0) + 1) + column
        if keys.max(initial=0) > len(keys):  # too scattered to index an array
            keys = np.unique(keys, return_inverse=True)[1]
    first_of_key = np.full(len(keys) + 1, len(keys))
    np.minimum.at(first_of_key, keys, places := np.arange(len(keys)))
    is_first = first_of_key[keys] == places
    return places[is_first], (np.cumsum(is_first) - 1)[first_of_key[keys]]


def _share(winner: str, pair: Pair, sides: list[set[str]], names: set[str]) -> Fraction | None:
    """Give the row player's share. `sides` are the words of the two headings, and `names` all strategies.

    The winner is a strategy of the pair, the heading of a side's column, a tie, or a word such as `loss`.
    """
    folded, (first, second) = winner.casefold(), sides
    for text, (row, column) in ((winner, pair), (folded, map(str.casefold, pair))):
        if text in (row, column):
            return TIE if row == column else WIN if text == row else LOSS
    said = set() if cells.score(winner) else set(words(winner))
    if folded in names and folded not in ("tie", "draw") and said not in sides:
        return None  # a strategy that did not play here
    if said and first != second and said in (first, second, first - second, second - first):
        return WIN if said in (first, first - second) else LOSS
    return TIE if _TIE.fullmatch(cells.plain(winner)) else _WORDS.get(cells.plain(folded))
