"""A tree read as a signalling game: a type is drawn, the sender sends a message, and the receiver acts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import mul

from matrixgames.core import limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.polyhedra import vertices
from matrixgames.games.choices import Profile, by_infoset, in_order
from matrixgames.games.trees.structure import Chance, Decision, Leaf
from matrixgames.games.trees.tree import GameTree

MOST_CHOICES, MOST_ENDS = 16, 100  # the choices are the types times the messages
Mix = tuple[Fraction, ...]
Table = list[list[Fraction]]  # a row for each type, and a column for each action


@dataclass(frozen=True)
class Assessment:
    """Both players' behaviour, and what the receiver believes."""

    sends: tuple[Mix, ...]  # for each type, over the messages
    responses: tuple[Mix, ...]  # for each message, over its actions
    beliefs: tuple[Mix, ...]  # for each message, over the types

    @staticmethod
    def of(*parts: Sequence[Sequence[Fraction]]) -> "Assessment":
        """Make one from lists, as evidence is stored."""
        return Assessment(*(tuple(map(tuple, part)) for part in parts))

    @property
    def outcome(self) -> Mix:
        """The probability of each end of the tree, given its type."""
        return outcome(self.sends, self.responses)


def outcome(sends: Sequence[Mix], responses: Sequence[Mix]) -> Mix:
    """Give each end of the tree its probability, given its type."""
    return tuple(p * q for mix in sends for p, response in zip(mix, responses) for q in response)


@dataclass(frozen=True, eq=False)
class SignallingGame:
    """Types, messages and actions are known by their positions, which are called t, m and a."""

    tree: GameTree
    sender: int  # 0 or 1
    types: tuple[str, ...]
    prior: Mix
    messages: tuple[str, ...]
    nodes: list[list[int]]  # for each message and type, where the receiver moves
    to_sender: list[Table]  # the payoffs after each message
    to_receiver: list[Table]

    @property
    def players(self) -> tuple[str, str]:
        """The names of the sender and the receiver."""
        return self.tree.players[self.sender], self.tree.players[1 - self.sender]

    def actions(self, m: int) -> tuple[str, ...]:
        """Return the receiver's actions after message m."""
        return self.tree.actions(self.nodes[m][0])

    def sender_payoffs(self, m: int, response: Mix) -> Mix:
        """Compute what each type gets from this message and the response to it."""
        return tuple(_mean(row, response) for row in self.to_sender[m])

    def receiver_payoffs(self, m: int, belief: Mix) -> Mix:
        """Compute what the receiver expects from each action after this message."""
        return tuple(_mean(column, belief) for column in zip(*self.to_receiver[m]))

    def type_payoffs(self, sends: Sequence[Mix], responses: Sequence[Mix]) -> Mix:
        """Compute what each type of sender expects under this behaviour."""
        by_message = [self.sender_payoffs(m, response) for m, response in enumerate(responses)]
        return tuple(map(_mean, zip(*by_message), sends))

    def best_responses(self, m: int, belief: Mix) -> list[int]:
        """List the receiver's pure best responses to message m, under this belief about the type."""
        payoffs = self.receiver_payoffs(m, belief)
        best = max(payoffs)
        return [a for a, payoff in enumerate(payoffs) if payoff == best]

    def posterior(self, m: int, sends: Sequence[Mix]) -> Mix | None:
        """Apply Bayes' rule, which says nothing of a message that is never sent."""
        weights = [p * mix[m] for p, mix in zip(self.prior, sends)]
        total = sum(weights)
        return tuple(weight / total for weight in weights) if total else None

    @cached_property
    def critical_beliefs(self) -> list[dict[Mix, list[int]]]:
        """For each message, the corners of the regions of belief where an action is best, with the responses.

        A best response to some belief is also one to a corner whose support lies within that belief's.
        """
        return [
            {belief: self.best_responses(m, belief) for belief in _corners(table)}
            for m, table in enumerate(self.to_receiver)
        ]

    def credible_responses(self, m: int, excluded: Collection[int] = ()) -> list[int]:
        """List the pure best responses to message m, for beliefs that give the excluded types no weight."""
        corners = self.critical_beliefs[m].items()
        return sorted({a for belief, best in corners if not any(belief[t] for t in excluded) for a in best})

    def behaviour(self, profile: Profile) -> tuple[tuple[Mix, ...], tuple[Mix, ...]]:
        """Rearrange the tree's strategies as what each type sends, and the response to each message."""
        tree = self.tree
        of_sender, of_receiver = (
            list(by_infoset(tree.infosets[k], profile[k])) for k in (self.sender, 1 - self.sender)
        )
        by_type = (of_sender[tree.entries[node]] for node in tree.nodes[0].children)
        sends = tuple(
            tuple(mix[infoset.actions.index(message)] for message in self.messages)
            for infoset, mix in by_type
        )
        return sends, tuple(tuple(of_receiver[tree.entries[nodes[0]]][1]) for nodes in self.nodes)

    def profile(self, assessment: Assessment) -> Profile:
        """Rearrange an assessment's behaviour as the tree's strategies."""
        tree = self.tree
        sends = {
            tree.entries[node]: [mix[self.messages.index(message)] for message in tree.actions(node)]
            for node, mix in zip(tree.nodes[0].children, assessment.sends)
        }
        responses = {
            tree.entries[nodes[0]]: response for nodes, response in zip(self.nodes, assessment.responses)
        }
        of_sender, of_receiver = (
            tuple(p for k in sorted(mixes) for p in mixes[k]) for mixes in (sends, responses)
        )
        return in_order(self.sender, of_sender, of_receiver)


def _mean(payoffs: Sequence[Fraction], mix: Mix) -> Fraction:
    return sum(map(mul, payoffs, mix), Fraction())


def _corners(table: Table) -> list[Mix]:
    """Find the beliefs under the vertices of the upper envelope of the receiver's payoffs."""
    lowest, count = min(map(min, table)), len(table)
    envelope = [([*(payoff - lowest for payoff in column), -1], 0) for column in zip(*table)]
    return [point[:count] for point in vertices(count + 1, [([1] * count + [0], 1)], envelope)]


def signalling_game(tree: GameTree) -> SignallingGame:
    """Read a tree as a signalling game, or raise an InputError that says why it is none."""
    root = tree.nodes[0]
    if not isinstance(root, Chance):
        raise _refusal("it does not begin with chance, which draws the sender's type")
    senders = [tree.nodes[child] for child in root.children]
    sender = _sender(root, senders)
    messages = tree.actions(root.children[0])
    for name, child in zip(root.actions, root.children):
        if set(tree.actions(child)) != set(messages):
            raise _refusal(f"the types {quoted(root.actions[0])} and {quoted(name)} have different messages")
    limits.require("types times messages for signalling", len(senders) * len(messages), MOST_CHOICES)
    after = [dict(zip(tree.actions(child), node.children)) for child, node in zip(root.children, senders)]
    nodes = [[by_message[message] for by_message in after] for message in messages]
    _require_receiver(tree, 1 - sender, dict(zip(messages, nodes)))
    limits.require(
        "ends for signalling", sum(len(tree.actions(k)) for by_type in nodes for k in by_type), MOST_ENDS
    )
    to_sender, to_receiver = (
        [[_payoffs(tree, node, player) for node in by_type] for by_type in nodes]
        for player in (sender, 1 - sender)
    )
    if missing := [name for name, p in zip(root.actions, root.probabilities) if not p]:
        raise InputError(
            f"the type {quoted(missing[0])} has probability 0; signalling needs every type to occur"
        )
    return SignallingGame(
        tree, sender, root.actions, root.probabilities, messages, nodes, to_sender, to_receiver
    )


def _refusal(cause: str) -> InputError:
    return InputError(
        f"this tree is no signalling game: {cause}", hint="the concept sequential is for other trees"
    )


def _sender(root: Chance, children: Sequence[object]) -> int:
    """Find the player who moves after each type, and who tells them all apart."""
    decisions = [node for node in children if isinstance(node, Decision)]
    if len(decisions) < len(children) or len({node.player for node in decisions}) > 1:
        raise _refusal("one player, the sender, must move after each of chance's branches")
    if len({node.infoset for node in decisions}) < len(root.actions):
        raise _refusal("the sender does not see the type, since two types share an information set")
    return decisions[0].player


def _require_receiver(tree: GameTree, receiver: int, nodes: dict[str, list[int]]) -> None:
    """Require that the receiver moves after each message, and sees the message and nothing else."""
    name, seen = tree.players[receiver], dict[int, str]()
    for message, by_type in nodes.items():
        if idle := [node for node in by_type if tree.movers[node] != receiver]:
            raise _refusal(f"{name} does not move {tree.place(idle[0])}, and needs at least one action there")
        infoset, *others = set(tree.entries[by_type].tolist())
        if others:
            raise _refusal(f"{name} sees the type, since the nodes after {quoted(message)} share no infoset")
        if seen.setdefault(infoset, message) != message:
            raise _refusal(f"{name} cannot tell the message {quoted(message)} from {quoted(seen[infoset])}")


def _payoffs(tree: GameTree, node: int, player: int) -> list[Fraction]:
    payoffs = []
    for child in tree.nodes[node].children:
        if not isinstance(end := tree.nodes[child], Leaf):
            raise _refusal(f"play goes on after the receiver's action, {tree.place(child)}")
        payoffs.append(end.payoffs[player])
    return payoffs
