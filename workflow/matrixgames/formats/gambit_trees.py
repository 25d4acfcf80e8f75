"""Read Gambit's .efg files, which list a tree's nodes in prefix order.

A file may have millions of nodes. So one pattern matches a whole node, nodes are kept as columns of numbers,
and each distinct information set or outcome is parsed once. Outcomes add up along a path.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.formats.gambit import GAP, INSIDE_QUOTES, Tokens, read_header, unquoted
from matrixgames.games.choices import Infoset, Pair, distinct, named_apart
from matrixgames.games.trees.structure import CHANCE, LEAF, Lottery, OnDemand, offsets, validated
from matrixgames.games.trees.tree import GameTree

BATCH, NOT_GIVEN = 128, -1
_INTEGER = r'[0-9]{1,18}+(?![^\s,{}"])'
_TEXT = rf'"{INSIDE_QUOTES}"'
_NODE = re.compile(
    rf"""{GAP} (?: (?P<leaf>t) | (?P<personal>p) | c ) {GAP} "(?P<label>{INSIDE_QUOTES})" {GAP}
    (?(leaf)|(?P<choice>
        (?(personal) {_INTEGER} {GAP}) {_INTEGER} {GAP} (?: {_TEXT} {GAP} )?+
        (?: \{{ [^{{}}"]*+ (?: {_TEXT} [^{{}}"]*+ )*+ \}} )?+ ) {GAP})
    (?P<outcome>{_INTEGER}) {GAP} (?: {_TEXT} {GAP} )?+ (?P<payoffs> \{{ [^{{}}"]*+ \}} | (?![{{"]))
    """,
    re.VERBOSE,
)
ROUNDING = Fraction(1, 10**9)
_PARTS = re.compile(rf'(?:(\d++){GAP})?(\d++){GAP}(?:"({INSIDE_QUOTES})"{GAP})?(.*)', re.DOTALL)
Choice = tuple[int, int, int]  # a mover, an index into its table, and the number of actions


def read_efg(text: str) -> GameTree:
    """Read a game in extensive form."""
    tokens = Tokens(text)
    title, players = read_header(tokens, "EFG", "2")
    tokens.optional_text()
    nodes = Nodes(tokens)
    movers, entries, widths = (
        column[np.asarray(nodes.choice_of)] for column in np.array(nodes.choices.distinct, dtype=np.int32).T
    )
    nodes.check_end(widths)
    starts = offsets(widths)
    children = _children(widths, starts)
    outcomes, paid = _accumulated(nodes, starts, children)
    used, entries[movers == LEAF] = np.unique(paid[movers == LEAF], return_inverse=True)
    tree = GameTree(
        movers=movers.astype(np.int8),
        entries=entries,
        starts=starts,
        children=children,
        labels=nodes.labels(),
        infosets=(named_apart(nodes.choices.infosets[0]), named_apart(nodes.choices.infosets[1])),
        lotteries=tuple(nodes.choices.lotteries),
        outcomes=tuple(outcomes[index] for index in used.tolist()),
        players=players,
        title=title,
    )
    for depth, level in enumerate(tree.levels()):
        if depth > limits.TREE_DEPTH:
            raise nodes.error(level[0], f"the tree is past the limit of {limits.TREE_DEPTH:,} levels")
    return validated(tree)


def _children(widths: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Give the child at the end of each move, for nodes in prefix order.

    Picture a stack of open moves: a node takes the top one, then adds its own with the first on top. At one
    height moves are added and taken in turn, so the k-th added there leads to the k-th node that takes there.
    """
    heights = offsets(widths - 1)[:-1].astype(np.int32)  # from which each node takes
    added = np.repeat((heights + starts[1:] - 1).astype(np.int32), widths) - np.arange(
        starts[-1], dtype=np.int32
    )
    children = np.empty(len(added), dtype=np.int32)
    children[np.argsort(added, kind="stable")] = np.argsort(heights[1:], kind="stable") + 1
    return children


def _accumulated(nodes: "Nodes", starts: np.ndarray, children: np.ndarray) -> tuple[list[Pair], np.ndarray]:
    """Give the distinct sums of outcomes from the root to a node, and each node's index into them."""
    outcomes, paid = list(nodes.outcomes), nodes.outcome_of()
    if not paid[np.diff(starts) > 0].any():
        return outcomes, paid
    indices = dict(nodes.outcomes)

    @cache
    def added(above: int, paid_here: int) -> int:
        total = outcomes[above][0] + outcomes[paid_here][0], outcomes[above][1] + outcomes[paid_here][1]
        if indices.setdefault(total, len(outcomes)) == len(outcomes):
            outcomes.append(total)
        return indices[total]

    sums = paid.tolist()
    for parent, child in zip(np.repeat(np.arange(len(sums)), np.diff(starts)).tolist(), children.tolist()):
        sums[child] = added(sums[parent], sums[child])
    return outcomes, np.array(sums)


class Nodes:
    """What the file says of each node, up to the first text that is no node."""

    def __init__(self, tokens: Tokens) -> None:
        self.choices = Choices(tokens)
        self.outcomes: dict[Pair, int] = {(exact.ZERO, exact.ZERO): 0}
        self.choice_of = array("i")  # for each node, an index into `choices.distinct`
        self._labels: list[str] = []  # those of a batch are joined
        self._label_lengths = array("i")
        self._tokens, self._start, self._end = tokens, tokens.ahead_at, tokens.ahead_at
        self._numbers, self._given = array("q"), array("i")  # each node's outcome, and its payoffs if stated
        self._payoffs = {"": NOT_GIVEN}
        matches = self._matches()
        while batch := list(islice(matches, BATCH)):
            self._take(batch)

    def error(self, node: int, cause: str) -> InputError:
        match = next(islice(self._matches(), node, None))
        return self._tokens.error(cause, match.end() - len(match[0].lstrip()))

    def labels(self) -> Sequence[str]:
        return OnDemand(len(self.choice_of), partial(_label, self._labels, self._label_lengths))

    def check_end(self, widths: np.ndarray) -> None:
        """Require that the last node completes the tree, and ends the file."""
        complete = np.flatnonzero(np.cumsum(widths - 1) < 0)
        tokens = self._tokens.seek(self._end)
        if not len(complete):
            raise _fault(tokens)
        if complete[0] + 1 < len(widths):
            raise self.error(complete[0] + 1, "the tree is complete, but the file goes on")
        if tokens.ahead:
            raise tokens.error("the tree is complete, but the file goes on", tokens.ahead_at)

    def outcome_of(self) -> np.ndarray:
        """Give each node's index into `outcomes`. A number means what it did at its first use."""
        numbers, given = np.asarray(self._numbers), np.asarray(self._given)
        users = np.flatnonzero((numbers != 0) | (given != NOT_GIVEN))
        known, first, which = np.unique(numbers[users], return_index=True, return_inverse=True)
        meant = np.zeros(len(numbers), dtype=np.int32)
        meant[users] = np.where(known == 0, 0, given[users[first]])[which]
        for node in np.flatnonzero(meant == NOT_GIVEN)[:1]:
            hint = "; is the file cut off?" if node == len(numbers) - 1 else ""
            raise self.error(node, f"outcome {numbers[node]} is used before it is defined{hint}")
        for node in np.flatnonzero((given != NOT_GIVEN) & (given != meant))[:1]:
            cause = "had other payoffs before" if numbers[node] else "pays nothing"
            raise self.error(node, f"outcome {numbers[node]} {cause}")
        return meant

    def _matches(self) -> Iterator[re.Match[str]]:
        source, end = self._tokens.source, self._start
        while match := _NODE.match(source, end):
            yield match
            end = match.end()

    def _take(self, batch: list[re.Match[str]]) -> None:
        _, _, labels, choices, numbers, payoffs = zip(*map(re.Match.groups, batch))
        self._labels.append("".join(labels))
        self._label_lengths.fromlist(list(map(len, labels)))
        self._numbers.fromlist(list(map(int, numbers)))
        known = self.choices.by_text
        self.choice_of.fromlist(
            [
                known[text] if text in known else self.choices.add(text, match.end("choice"))
                for text, match in zip(choices, batch)
            ]
        )
        for text in [text for text in dict.fromkeys(payoffs) if text not in self._payoffs]:
            pair = self._tokens.seek(batch[payoffs.index(text)].start("payoffs") + 1).payoffs()
            self._payoffs[text] = self.outcomes.setdefault(pair, len(self.outcomes))
        self._given.fromlist(list(map(self._payoffs.__getitem__, payoffs)))
        self._end = batch[-1].end()
        if len(self.choice_of) > limits.TREE_NODES:
            raise self._tokens.error(f"the tree is past the limit of {limits.TREE_NODES:,} nodes", self._end)


def _label(batches: list[str], lengths: Sequence[int], node: int) -> str:
    start = sum(lengths[node - node % BATCH : node])
    return unquoted(batches[node // BATCH][start : start + lengths[node]])


def _fault(tokens: Tokens) -> InputError:
    """Find the token at which the text stops being a node."""
    kind = tokens.expect("p", "c", "t")
    tokens.text("the node's label")
    if kind == "p":
        tokens.integer("a player's number")
    if kind != "t":
        tokens.integer("an information set's number")
        tokens.optional_text()
    if kind == "p" and tokens.ahead == "{":
        tokens.texts("an action's label")
    if kind == "c" and tokens.ahead == "{":
        read_lottery(tokens)
    tokens.integer("an outcome's number")
    tokens.optional_text()
    if tokens.skip("{"):
        tokens.payoffs()
    return tokens.error(f"expected the next node, but found {quoted(tokens.ahead)}", tokens.ahead_at)


class Choices:
    """What stands between a node's label and its outcome. Each distinct text is parsed once."""

    def __init__(self, tokens: Tokens) -> None:
        self.distinct: list[Choice] = [(LEAF, 0, 0)]
        self.by_text: dict[str | None, int] = {None: 0}  # indices into `distinct`
        self.infosets: tuple[list[Infoset], list[Infoset]] = ([], [])
        self.lotteries: list[Lottery] = []
        self._tokens = tokens
        self._by_number: tuple[dict[int, Choice], ...] = ({}, {}, {})  # for each mover
        self._actions: dict[str, tuple[str, ...]] = {}
        self._draws: dict[str, int] = {}
        self._mended_any = False

    def add(self, text: str, end: int) -> int:
        """Parse a new text that ends at `end` in the file, and give its index in `distinct`."""
        parts = _PARTS.match(text)
        assert parts is not None
        player, number, name, actions = parts.groups()
        if player and int(player) not in (1, 2):
            raise self._tokens.error(f"there is no player {player}", end - len(text))
        mover, number = int(player) - 1 if player else CHANCE, int(number)
        if actions and mover == CHANCE:
            choice = self._draw(number, actions, end - len(actions))
        elif actions:
            choice = self._move(mover, number, name, actions, end - len(actions))
        elif number in self._by_number[mover]:
            choice = self._by_number[mover][number]
        else:
            what = "information set" if player else "chance's information set"
            raise self._tokens.error(f"{what} {number} is used before it is defined", end - len(text))
        self.distinct.append(choice)
        return self.by_text.setdefault(text, len(self.distinct) - 1)

    def _move(self, player: int, number: int, name: str | None, text: str, start: int) -> Choice:
        if text not in self._actions:
            self._actions[text] = distinct(self._tokens.seek(start).texts("an action's label"))
        if not (actions := self._actions[text]):
            raise self._tokens.error("this node has no actions", start)
        infosets = self.infosets[player]
        choice = self._by_number[player].setdefault(number, (player, len(infosets), len(actions)))
        if choice[1] == len(infosets):
            infosets.append(Infoset(unquoted(name) if name else str(number), actions))
        elif infosets[choice[1]].actions != actions:
            raise self._tokens.error(f"information set {number} had other actions before", start)
        return choice

    def _draw(self, number: int, text: str, start: int) -> Choice:
        if text not in self._draws:
            self._draws[text] = len(self.lotteries)
            self.lotteries.append(self._exact(read_lottery(self._tokens.seek(start)), start))
        lottery = self.lotteries[self._draws[text]]
        choice = CHANCE, self._draws[text], len(lottery.actions)
        first = self._by_number[CHANCE].setdefault(number, choice)
        if self.lotteries[first[1]].probabilities != lottery.probabilities:
            cause = f"chance's information set {number} had other probabilities before"
            raise self._tokens.error(cause, start)
        return choice

    def _exact(self, lottery: Lottery, start: int) -> Lottery:
        if sum(lottery.probabilities) == 1:
            return lottery
        if not self._mended_any:
            message = "rounded chance probabilities, here and below, are read as simple fractions"
            notice(f"{self._tokens.place(start)}: {message}")
        self._mended_any = True
        return Lottery(lottery.actions, _mended(lottery.probabilities))


def read_lottery(tokens: Tokens) -> Lottery:
    """Read a chance move's actions and their probabilities, between braces."""
    tokens.expect("{")
    start, actions, probabilities = tokens.at, [], []
    while not tokens.skip("}"):
        actions.append(tokens.text("an action's label"))
        probabilities.append(tokens.number("a probability"))
        if probabilities[-1] < 0:
            raise tokens.error("a probability is negative")
    total = sum(probabilities, exact.ZERO)
    if abs(total - 1) > ROUNDING:
        raise tokens.error(f"the probabilities add up to {exact.shortened(total)}, not 1", start)
    return Lottery(distinct(actions), tuple(probabilities))


def _mended(probabilities: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    """Find the simplest nearby fractions that add up to 1; failing that, rescale the given ones."""
    for digits in range(1, 10):
        simple = tuple(p.limit_denominator(10**digits) for p in probabilities)
        close = (
            abs(new - old) <= ROUNDING and bool(new) == bool(old) for new, old in zip(simple, probabilities)
        )
        if sum(simple) == 1 and all(close):
            return simple
    return exact.normalised(probabilities)
