"""A tree as each player's sequences of own moves, with a sparse payoff matrix between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from matrixgames import exact
from matrixgames.games.choices import Strategy
from matrixgames.games.tree import Chance, Decision, GameTree


class Fork(NamedTuple):
    """An information set as it is met after one sequence of own moves."""

    infoset: int
    parent: int  # the sequence that leads here; 0 is the empty one
    sequences: range  # the parent extended by each action
    actions: range  # where those actions stand in a strategy


@dataclass(frozen=True, eq=False)
class SequenceForm:
    forks: tuple[list[Fork], list[Fork]]  # each after the fork of its parent
    # For each player: (own sequence, other's sequence, own payoff weighted by chance, times `denominator`).
    entries: tuple[list[tuple[int, int, int]], list[tuple[int, int, int]]]
    denominator: int
    reach: list[tuple[int, int, int]]  # (first's sequence, second's sequence, chance alone), scaled alike
    perfect_recall: bool

    def size(self, player: int) -> int:
        return self.forks[player][-1].sequences.stop if self.forks[player] else 1

    def realisation(self, player: int, strategy: Strategy) -> list[Fraction]:
        """The probability that the player's own moves follow each sequence."""
        plan = [exact.ONE] * self.size(player)
        for fork in self.forks[player]:
            reached = plan[fork.parent]
            for sequence, action in zip(fork.sequences, fork.actions):
                p = strategy[action]
                # Most probabilities are 0 or 1, and multiplying Fractions is slow.
                plan[sequence] = reached if p == 1 else p and reached and reached * p
        return plan

    def action_weights(self, player: int, plan: Sequence[Any]) -> list[Any]:
        """Weights on sequences, put in the order of a strategy. Needs perfect recall."""
        return [plan[sequence] for fork in sorted(self.forks[player]) for sequence in fork.sequences]

    def gains(self, player: int, other_plan: Sequence[int]) -> list[int]:
        """What the leaves at the end of each sequence pay against the other player's weights."""
        gains = [0] * self.size(player)
        for own, other, payoff in self.entries[player]:
            if other_plan[other]:
                gains[own] += payoff * other_plan[other]
        return gains

    def rolled_back(self, player: int, gains: Sequence[int]) -> list[int]:
        """Each sequence's gain with the best play after it included. Needs perfect recall."""
        values = list(gains)
        for _, parent, sequences, _ in reversed(self.forks[player]):
            values[parent] += max(values[sequences.start : sequences.stop])
        return values


@lru_cache(maxsize=2)
def sequence_form(tree: GameTree) -> SequenceForm:
    """Of a tree that shares no nodes."""
    starts = [[0, *accumulate(len(infoset.actions) for infoset in own)] for own in tree.infosets]
    forks: tuple[dict[tuple[int, int], Fork], dict[tuple[int, int], Fork]] = ({}, {})
    sizes = [1, 1]
    paths, chances = [], []
    payoffs: list[Fraction] = []
    states = {0: (0, 0, exact.ONE)}
    for index, node in enumerate(tree.nodes):
        first, second, chance = states.pop(index)
        if isinstance(node, Decision):
            player = node.player
            key = node.infoset, second if player else first
            if key not in forks[player]:
                sequences = range(sizes[player], sizes[player] + len(node.children))
                actions = range(starts[player][node.infoset], starts[player][node.infoset + 1])
                forks[player][key] = Fork(*key, sequences, actions)
                sizes[player] = sequences.stop
            for child, sequence in zip(node.children, forks[player][key].sequences):
                states[child] = (first, sequence, chance) if player else (sequence, second, chance)
        elif isinstance(node, Chance):
            for child, probability in zip(node.children, node.probabilities):
                states[child] = first, second, chance * probability
        else:
            paths.append((first, second))
            chances.append(chance)
            payoffs.extend(node.payoffs)

    weights, chance_scale = exact.over_common_denominator(chances)
    amounts, payoff_scale = exact.over_common_denominator(payoffs)
    cells: dict[tuple[int, int], tuple[int, int, int]] = {}
    for path, weight, a, b in zip(paths, weights, amounts[::2], amounts[1::2]):
        old = cells.get(path, (0, 0, 0))
        cells[path] = old[0] + weight * a, old[1] + weight * b, old[2] + weight * payoff_scale
    return SequenceForm(
        forks=(list(forks[0].values()), list(forks[1].values())),
        entries=(
            [(s, t, cell[0]) for (s, t), cell in cells.items()],
            [(t, s, cell[1]) for (s, t), cell in cells.items()],
        ),
        denominator=chance_scale * payoff_scale,
        reach=[(s, t, cell[2]) for (s, t), cell in cells.items()],
        perfect_recall=all(len(met) == len(own) for met, own in zip(forks, tree.infosets)),
    )


def has_perfect_recall(tree: GameTree) -> bool:
    return tree.perfect_information or sequence_form(tree).perfect_recall
