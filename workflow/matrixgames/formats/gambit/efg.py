"""Gambit's extensive-form files. Nodes come in prefix order, and outcomes add up along a path."""

import warnings
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from matrixgames import exact, limits
from matrixgames.errors import Notice
from matrixgames.formats.gambit.tokens import Tokens, braced, quote, read_header
from matrixgames.games.builder import TreeBuilder, unfold
from matrixgames.games.choices import Infoset, Pair, distinct
from matrixgames.games.tree import Chance, Decision, GameTree, Leaf, Node

ROUNDING = Fraction(1, 10**9)
_NOTHING = (exact.ZERO, exact.ZERO)


@dataclass
class _Seen:
    """What later nodes may refer to by number alone."""

    infosets: tuple[dict[int, tuple[int, Infoset]], ...] = field(default_factory=lambda: ({}, {}))
    lotteries: dict[int, tuple[tuple[str, ...], tuple[Fraction, ...]]] = field(default_factory=dict)
    outcomes: dict[int, Pair] = field(default_factory=lambda: {0: _NOTHING})
    rounded: list[int] = field(default_factory=list)  # where probabilities had to be mended


def read(text: str) -> GameTree:
    tokens, seen = Tokens(text), _Seen()
    title, players = read_header(tokens, "EFG", "2")
    tokens.optional_text()
    nodes: list[Node] = []
    children: list[list[int]] = []
    # The nodes still to come: where each is to be listed, its depth, and the payoffs on the way to it.
    awaited: list[tuple[list[int], int, Pair]] = [([], 0, _NOTHING)]
    while awaited:
        siblings, depth, above = awaited.pop()
        node, width = _node(tokens, seen)
        if depth > limits.TREE_DEPTH or len(nodes) + len(awaited) + width >= limits.TREE_NODES:
            raise tokens.error(
                f"the tree is past the limit of {limits.TREE_DEPTH:,} levels or {limits.TREE_NODES:,} nodes"
            )
        paid = _outcome(tokens, seen)
        if above is not _NOTHING:
            paid = above[0] + paid[0], above[1] + paid[1]
        siblings.append(len(nodes))
        nodes.append(node if width else Leaf(node.label, paid))
        children.append([])
        awaited.extend([(children[-1], depth + 1, paid)] * width)
    if tokens.ahead:
        tokens.take("")
        raise tokens.error("the tree is complete, but the file goes on")
    if seen.rounded:
        message = (
            f"{tokens.place(seen.rounded[0])}: rounded chance probabilities are read as simple fractions"
        )
        warnings.warn(f"{message} (at {len(seen.rounded)} of the chance moves)", Notice, stacklevel=2)
    tree = TreeBuilder()
    for player, known in enumerate(seen.infosets):
        for number, (_, infoset) in known.items():
            tree.infoset(player, number, infoset.name or str(number), infoset.actions)
    for index, (node, own) in enumerate(zip(nodes, children)):
        if isinstance(node, Leaf):
            tree.leaf(node.payoffs, node.label)
        elif isinstance(node, Chance):
            tree.chance(node.actions, node.probabilities, node.label)
        else:
            tree.decision(node.player, node.infoset, node.label)
        for child in own:
            tree.attach(index, child)
    return tree.finish(players, title)


def _node(tokens: Tokens, seen: _Seen) -> tuple[Node, int]:
    """The next node, as yet without children or payoffs, and its number of children."""
    kind, label = tokens.expect("p", "c", "t"), tokens.text("the node's label")
    if kind == "t":
        return Leaf(label, _NOTHING), 0
    if kind == "c":
        actions, probabilities = _lottery(tokens, seen)
        return Chance(label, actions, probabilities, ()), len(actions)
    if (player := tokens.integer("a player's number") - 1) not in (0, 1):
        raise tokens.error(f"there is no player {player + 1}")
    number, name = tokens.integer("an information set's number"), tokens.optional_text()
    known = seen.infosets[player]
    if tokens.ahead == "{":
        if not (actions := distinct(tokens.texts("an action's label"))):
            raise tokens.error("this node has no actions")
        first = known.setdefault(number, (len(known), Infoset(name, actions)))[1]
        if first.actions != actions:
            raise tokens.error(f"information set {number} had other actions before")
    index, infoset = _recalled(tokens, known, number, "information set")
    return Decision(label, player, index, ()), len(infoset.actions)


def _lottery(tokens: Tokens, seen: _Seen) -> tuple[tuple[str, ...], tuple[Fraction, ...]]:
    number = tokens.integer("an information set's number")
    tokens.optional_text()
    if tokens.skip("{"):
        start, actions, probabilities = tokens.at, [], []
        while not tokens.skip("}"):
            actions.append(tokens.text("an action's label"))
            probabilities.append(tokens.number("a probability"))
            if probabilities[-1] < 0:
                raise tokens.error("a probability is negative")
        total = sum(probabilities, exact.ZERO)
        if abs(total - 1) > ROUNDING:
            raise tokens.error(f"the probabilities add up to {exact.shortened(total)}, not 1", start)
        if total != 1:
            seen.rounded.append(start)
            probabilities = list(_mended(probabilities))
        lottery = distinct(actions), tuple(probabilities)
        if seen.lotteries.setdefault(number, lottery)[1] != lottery[1]:
            raise tokens.error(f"chance's information set {number} had other probabilities before", start)
        return lottery
    return _recalled(tokens, seen.lotteries, number, "chance's information set")


def _mended(probabilities: list[Fraction]) -> tuple[Fraction, ...]:
    """The simplest nearby fractions that add up to 1; failing that, the given ones rescaled."""
    for digits in range(1, 10):
        simple = tuple(p.limit_denominator(10**digits) for p in probabilities)
        close = (
            abs(new - old) <= ROUNDING and bool(new) == bool(old) for new, old in zip(simple, probabilities)
        )
        if sum(simple) == 1 and all(close):
            return simple
    return exact.normalised(probabilities)


def _outcome(tokens: Tokens, seen: _Seen) -> Pair:
    number = tokens.integer("an outcome's number")
    tokens.optional_text()
    if tokens.skip("{"):
        payoffs = tokens.payoffs()
        if seen.outcomes.setdefault(number, payoffs) != payoffs:
            raise tokens.error(
                f"outcome {number} " + ("had other payoffs before" if number else "pays nothing")
            )
    return _recalled(tokens, seen.outcomes, number, "outcome")


def _recalled(tokens: Tokens, known: dict[int, Any], number: int, what: str) -> Any:
    if number not in known:
        hint = "" if tokens.ahead else "; is the file cut off?"
        raise tokens.error(f"{what} {number} is used before it is defined{hint}")
    return known[number]


def write(tree: GameTree) -> str:
    tree = unfold(tree)
    lines = [f"EFG 2 R {quote(tree.title)} {braced(tree.players)}", '""', ""]
    stack, lotteries, outcomes = [0], 0, 0
    while stack:
        node = tree.nodes[stack.pop()]
        stack.extend(reversed(node.children))
        if isinstance(node, Leaf):
            outcomes += 1
            payoffs = ", ".join(map(exact.to_text, node.payoffs))
            lines.append(f't {quote(node.label)} {outcomes} "" {{ {payoffs} }}')
        elif isinstance(node, Chance):
            lotteries += 1
            moves = " ".join(
                f"{quote(a)} {exact.to_text(p)}" for a, p in zip(node.actions, node.probabilities)
            )
            lines.append(f'c {quote(node.label)} {lotteries} "" {{ {moves} }} 0')
        else:
            infoset = tree.infosets[node.player][node.infoset]
            where = f"{node.player + 1} {node.infoset + 1} {quote(infoset.name)}"
            lines.append(f"p {quote(node.label)} {where} {braced(infoset.actions)} 0")
    return "\n".join([*lines, ""])
