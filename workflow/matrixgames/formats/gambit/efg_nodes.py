"""The nodes of an .efg file, as columns. One pattern matches a whole node, and nodes are taken in batches."""

import re
from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.gambit.efg_choices import Choices, read_lottery
from matrixgames.formats.gambit.tokens import GAP, INSIDE_QUOTES, Tokens, unquoted
from matrixgames.games.choices import Pair
from matrixgames.games.trees.structure import OnDemand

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


class Nodes:
    """What the file says of each node, up to the first text that is no node."""

    def __init__(self, tokens: Tokens) -> None:
        self.choices = Choices(tokens)
        self.outcomes: dict[Pair, int] = {(exact.ZERO, exact.ZERO): 0}
        self.choice_of = array("i")  # for each node, an index into `choices.found`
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
