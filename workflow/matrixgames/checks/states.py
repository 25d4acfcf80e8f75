"""The check of bounds on the value of every state. docs/methods/states.md gives the argument.

The first player's mix x secures the lower bounds l if, in every state s and against every column j,

    surplus(s, j) = sum over i of x[i] * (reward[i, j] + sum of weight * l[next state] - l[s]) >= 0.

Without a discount, a column whose surplus is 0 must also leave a chance to end the game or to reach a state
of lower rank. The second player's mix and the upper bounds are checked in the same way.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from matrixgames.core.errors import CheckError
from matrixgames.games.states.graph import END, Graph, Mixes, Transitions, owners
from matrixgames.games.states.structure import States, shown

ACCURACY = 10**9  # a state's bounds lie within 1 / ACCURACY, times the size of its value if that is over 1
ROUNDING = 2.0**-53  # the relative error of one operation on floats
LARGEST_FLOAT = 1e100  # for the bounds and rewards of a proof in floats, so that nothing overflows
UNDERFLOW = 1e-200  # more than one operation can then lose to numbers that are too small for floats


@dataclass(frozen=True, eq=False)
class Proof:
    """Bounds and the mixes that secure them, for each player. The numbers are all floats or all rationals."""

    bounds: tuple[np.ndarray, np.ndarray]  # the lower and the upper bound of each state
    mixes: Mixes
    ranks: tuple[np.ndarray, np.ndarray] | None = None  # of the states, for each mix that needs them
    # Formats 1 to 3 measured the gap in every state against the largest value of any.
    is_scaled_by_state: bool = True

    def as_evidence(self) -> dict[str, object]:
        """Give the arrays for a candidate. Rationals become text, and exact values are given once."""
        bounds = self.bounds[:1] if self.is_exact else self.bounds
        return {
            "bounds": [*map(_written, bounds)],
            "mixes": [*map(_written, self.mixes)],
            "ranks": self.ranks,
            "scaled_by_state": self.is_scaled_by_state,
        }

    @staticmethod
    def of_evidence(evidence: Mapping[str, Any]) -> "Proof":
        """Read what `as_evidence` gave."""
        bounds, mixes = ([*map(_read, evidence[key])] for key in ("bounds", "mixes"))
        ranks = evidence["ranks"] and tuple(np.asarray(each, dtype=np.int64) for each in evidence["ranks"])
        is_scaled_by_state = evidence.get("scaled_by_state", False)
        return Proof((bounds[0], bounds[-1]), (mixes[0], mixes[1]), ranks, is_scaled_by_state)

    @property
    def is_in_floats(self) -> bool:
        """Whether its numbers are floats, and not rationals."""
        return self.bounds[0].dtype != object

    @property
    def is_exact(self) -> bool:
        """Whether the two bounds of every state are one rational number."""
        return not self.is_in_floats and bool((self.bounds[0] == self.bounds[1]).all())

    @property
    def is_tight(self) -> bool:
        """Whether the bounds of every state lie as close together as ACCURACY promises."""
        lower, upper = self.bounds
        sizes = np.maximum(np.maximum(lower, -upper), 1)
        return bool(((upper - lower) * ACCURACY <= (sizes if self.is_scaled_by_state else sizes.max())).all())


def _written(numbers: np.ndarray) -> np.ndarray | list[str]:
    return list(map(str, numbers)) if numbers.dtype == object else numbers


def _read(written: Sequence[str] | Sequence[float]) -> np.ndarray:
    if not isinstance(written[0], str):
        return np.asarray(written, dtype=float)
    from flint import fmpq

    read = cache(fmpq)  # most probabilities are 0 or 1
    return np.array([read(text) for text in written])


def check(game: States, proof: Proof) -> None:
    """Raise CheckError unless each state's value lies between its bounds, which the mixes secure."""
    transitions = game.in_floats if proof.is_in_floats else game.in_rationals
    _check_numbers(transitions, proof)
    for states, block in transitions.blocks():
        for player, starts in enumerate(game.graph.action_starts):
            mix = proof.mixes[player][starts[states.start] : starts[states.stop]]
            for cause, faulty in _faults(block, states, player, mix, proof):
                if len(faulty):
                    state = shown(game.states[states.start + faulty[0]])
                    raise CheckError(f"state {state}: the strategy of {game.players[player]} {cause}")


def _check_numbers(game: Transitions, proof: Proof) -> None:
    graph, numbers = game.graph, (*proof.bounds, *proof.mixes)
    sizes = (len(graph), len(graph), *(starts[-1] for starts in graph.action_starts))
    fits = [(array.shape, array.dtype) for array in numbers] == [((n,), game.rewards.dtype) for n in sizes]
    if not fits or any(ranks.shape != (len(graph),) for ranks in proof.ranks or ()):
        raise CheckError("the values and strategies do not fit the game's states and actions")
    if proof.is_in_floats and not all(
        abs(array).max() <= LARGEST_FLOAT for array in (*numbers, game.rewards)
    ):
        raise CheckError("the numbers are too large for a proof in floats")


def _faults(
    block: Transitions, states: slice, player: int, mix: np.ndarray, proof: Proof
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each thing that may be wrong with the player's mix in a block, and the states where it is."""
    graph, bounds = block.graph, proof.bounds[player]
    yield "is no set of probabilities", _without_distribution(graph, player, mix)

    bound_here = bounds[states][graph.cell_states]
    gains = block.cell_values(bounds) - bound_here
    surplus = graph.against_each_action(player, mix, -gains if player else gains)
    error: np.ndarray | int = 0
    if proof.is_in_floats:
        errors = 1.01 * relative_errors(graph, player) * (block.cell_sizes(bounds) + abs(bound_here))
        error = graph.against_each_action(player, mix, errors) + UNDERFLOW
    state_of_response = owners(graph.action_starts[1 - player])
    yield "does not secure the value", state_of_response[~(surplus >= error)]

    if not block.is_discounted and (is_free := surplus == 0).any():
        descends = graph.targets == END
        if proof.ranks:
            ranks = proof.ranks[player]
            rank_here = np.repeat(ranks[states][graph.cell_states], np.diff(graph.branch_starts))
            descends |= ranks[graph.targets] < rank_here
        may_descend = np.logical_or.reduceat(descends, graph.branch_starts[:-1])
        has_exit = graph.against_each_action(player, mix > 0, may_descend)
        yield "is not shown to end the game", state_of_response[is_free & ~has_exit]


def relative_errors(graph: Graph, player: int) -> np.ndarray:
    """Bound the rounding of each cell's term of a surplus in floats, as a share of the term's size."""
    return ROUNDING * (np.diff(graph.branch_starts) + graph.shapes[graph.cell_states, player] + 4)


def _without_distribution(graph: Graph, player: int, mix: np.ndarray) -> np.ndarray:
    """Return the states where the mix is no distribution. Floats stand for their shares of their sum."""
    starts = graph.action_starts[player][:-1]
    tolerance = 0 if mix.dtype == object else 4 * ROUNDING * graph.shapes[:, player]
    is_wrong = np.logical_or.reduceat(mix < 0, starts) | (abs(np.add.reduceat(mix, starts) - 1) > tolerance)
    return np.flatnonzero(is_wrong)
