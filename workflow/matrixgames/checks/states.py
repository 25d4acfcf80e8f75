"""The check of bounds on the value of every state. docs/methods.md gives the argument.

In every state and against every action, one step of the first player's mix must be worth at least the lower
bound, when the next states count as their lower bounds. The same goes for the second player and the upper
bounds. That proves the bounds if play is discounted, or if each mix is sure to end the game.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from matrixgames.core.errors import CheckError
from matrixgames.games.states.graph import END, Graph, Transitions, owners
from matrixgames.games.states.structure import States, shown

WIDEST = Fraction(1, 10**9)  # of the gap between a state's bounds, times the largest value if that is over 1
ROUNDING = 2.0**-53  # the relative error of one operation on floats
LARGEST_FLOAT = 1e100  # for the bounds and rewards of a proof in floats, so that nothing overflows
UNDERFLOW = 1e-200  # more than one operation can then lose to numbers that are too small for floats


@dataclass(frozen=True, eq=False)
class Proof:
    """Bounds and the mixes that secure them, for each player. The numbers are all floats or all rationals."""

    bounds: tuple[np.ndarray, np.ndarray]  # the lower and the upper bound of each state
    mixes: tuple[np.ndarray, np.ndarray]
    # Without a discount: ranks of the states, such that each mix may always step to a lower one or end play.
    ranks: tuple[np.ndarray, np.ndarray] | None

    def as_evidence(self) -> dict[str, object]:
        """Give the arrays for a candidate. Rationals become text, and exact values are given once."""
        bounds = self.bounds[:1] if self.is_exact else self.bounds
        written = (lambda own: own) if self.is_in_floats else (lambda own: list(map(str, own)))
        return {"bounds": [*map(written, bounds)], "mixes": [*map(written, self.mixes)], "ranks": self.ranks}

    @staticmethod
    def of_evidence(evidence: Mapping[str, Any]) -> "Proof":
        bounds, mixes = ([_numbers(own) for own in evidence[key]] for key in ("bounds", "mixes"))
        ranks = evidence["ranks"] and tuple(np.asarray(own, dtype=np.int64) for own in evidence["ranks"])
        return Proof((bounds[0], bounds[-1]), (mixes[0], mixes[1]), ranks)

    @property
    def is_in_floats(self) -> bool:
        return self.bounds[0].dtype != object

    @property
    def is_exact(self) -> bool:
        return not self.is_in_floats and bool((self.bounds[0] == self.bounds[1]).all())

    @property
    def is_tight(self) -> bool:
        """Whether the bounds of every state lie as close together as is promised."""
        lower, upper = self.bounds
        largest = max(1, lower.max(), -upper.min())
        return bool((upper - lower).max() * WIDEST.denominator <= largest)


def _numbers(written: Sequence[str] | Sequence[float]) -> np.ndarray:
    if not isinstance(written[0], str):
        return np.asarray(written, dtype=float)
    from flint import fmpq

    read = cache(fmpq)  # most probabilities are 0 or 1
    return np.array([read(text) for text in written])


def check(game: States, proof: Proof) -> None:
    """Raise CheckError unless each state's value lies between its bounds, which the mixes secure."""
    transitions = game.in_floats if proof.is_in_floats else game.in_rationals
    _check_numbers(transitions, proof)
    for player, (bound, mix) in enumerate(zip(proof.bounds, proof.mixes)):
        strategy = f"the strategy of {game.players[player]}"
        faults = {
            f"{strategy} is no set of probabilities": _improper_states(game.graph, player, mix),
            f"{strategy} does not secure the value": _short_states(transitions, player, mix, bound),
        }
        if not transitions.is_discounted:
            if proof.ranks is None or proof.ranks[player].shape != bound.shape:
                raise CheckError(f"there is no discount, and no proof that {strategy} ends the game")
            stalling = _stalling_states(game.graph, player, mix, proof.ranks[player])
            faults[f"{strategy} is not shown to end the game"] = stalling
        for cause, states in faults.items():
            if len(states):
                raise CheckError(f"state {shown(game.states[states[0]])}: {cause}")


def _check_numbers(game: Transitions, proof: Proof) -> None:
    arrays = (*proof.bounds, *proof.mixes)
    sizes = (len(game.graph), len(game.graph), *game.graph.shapes.sum(axis=0))
    if [(own.shape, own.dtype) for own in arrays] != [((size,), game.rewards.dtype) for size in sizes]:
        raise CheckError("the values and strategies do not fit the game's states and actions")
    if proof.is_in_floats and not all(abs(own).max() <= LARGEST_FLOAT for own in (*arrays, game.rewards)):
        raise CheckError("the numbers are too large for a proof in floats")


def _improper_states(graph: Graph, player: int, mix: np.ndarray) -> np.ndarray:
    """Return the states where the mix is no distribution. Floats stand for their shares of their sum."""
    starts = graph.action_starts[player][:-1]
    slack = 0 if mix.dtype == object else 4 * ROUNDING * graph.shapes[:, player]
    is_wrong = np.logical_or.reduceat(mix < 0, starts) | (abs(np.add.reduceat(mix, starts) - 1) > slack)
    return np.flatnonzero(is_wrong)


def _short_states(game: Transitions, player: int, mix: np.ndarray, bound: np.ndarray) -> np.ndarray:
    """Return the states where, against some action, a step of the mix is not surely worth the bound."""
    surplus = _by_reply(game.graph, player, mix, game.cell_values(bound) - bound[game.graph.cell_states])
    is_secured = (-surplus if player else surplus) >= rounding_error(game, player, mix, bound)
    return owners(game.graph.action_starts[1 - player])[~is_secured]


def rounding_error(game: Transitions, player: int, mix: np.ndarray, bound: np.ndarray) -> np.ndarray | int:
    """Bound, for each action of the other player, the error in the surplus that `_short_states` computes."""
    if mix.dtype == object:
        return 0
    graph = game.graph
    sizes = replace(game, rewards=abs(game.rewards)).cell_values(abs(bound)) + abs(bound)[graph.cell_states]
    branches = np.maximum.reduceat(np.diff(graph.branch_starts), graph.cell_starts[:-1])
    roundings = np.repeat(branches + graph.shapes[:, player] + 4, graph.shapes[:, 1 - player])
    return 1.01 * roundings * ROUNDING * _by_reply(graph, player, mix, sizes) + UNDERFLOW


def _by_reply(graph: Graph, player: int, mix: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """Weigh an amount for each cell by the player's mix, and add up for each action of the other."""
    totals = np.zeros(graph.action_starts[1 - player][-1], dtype=amounts.dtype)
    np.add.at(totals, graph.cell_actions[1 - player], mix[graph.cell_actions[player]] * amounts)
    return totals


def _stalling_states(graph: Graph, player: int, mix: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return the states where some action leaves the mix no chance to end play or reach a lower rank."""
    own_ranks = np.repeat(ranks[graph.cell_states], np.diff(graph.branch_starts))
    descends = (graph.targets == END) | (ranks[graph.targets] < own_ranks)
    may_descend = np.logical_or.reduceat(descends, graph.branch_starts[:-1])
    is_answered = np.zeros(graph.action_starts[1 - player][-1], bool)
    is_answered[graph.cell_actions[1 - player][may_descend & (mix > 0)[graph.cell_actions[player]]]] = True
    return owners(graph.action_starts[1 - player])[~is_answered]
