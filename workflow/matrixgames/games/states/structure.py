"""The structure of a game of states: its names, its graph and its numbers. State 0 is the start."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, cut, shortened_path
from matrixgames.core.formula import Formula, names_in
from matrixgames.games.states.graph import BLOCK, Graph, Mixes, Transitions, spans
from matrixgames.games.trees.structure import PLAYERS, offsets

MOST_IN_A_DICT = 2_000_000
LONGEST_NAME = 80  # of a state, in a message
# Each player's actions in a state. A player who does not choose there has none.
Menu = tuple[tuple[str, ...], tuple[str, ...]]


class Branches(NamedTuple):
    """A cell's lottery, apart from where it leads. Without a chance move it has one branch and no actions."""

    actions: tuple[str, ...]
    probabilities: tuple[Fraction, ...]
    rewards: tuple[Fraction, ...]


@dataclass(frozen=True, eq=False, repr=False)
class States:
    """The states and their branches, whose numbers may be formulas. `StateGame` makes them a `Game`."""

    states: Sequence[Hashable]
    menus: Sequence[Menu]
    lotteries: Sequence[Branches]
    state_menus: np.ndarray  # for each state, an index into `menus`
    cell_lotteries: np.ndarray  # for each cell, an index into `lotteries`
    targets: np.ndarray  # for each branch, a state or END
    discount: Fraction = exact.ONE
    players: tuple[str, str] = PLAYERS
    title: str = ""

    @cached_property
    def written_graph(self) -> Graph:
        """Every branch, even one of probability 0."""
        shapes = np.array([[len(actions) or 1 for actions in menu] for menu in self.menus], dtype=np.int32)
        counts = np.diff(self._lottery_starts)[self.cell_lotteries]
        return Graph(shapes.reshape(-1, 2)[self.state_menus], offsets(counts), self.targets)

    @cached_property
    def graph(self) -> Graph:
        """The branches that can be taken."""
        whole = self.written_graph
        if all(all(lottery.probabilities) for lottery in self.lotteries):
            return whole
        is_possible = self._by_branch(bool, bool)
        return Graph(whole.shapes, offsets(is_possible)[whole.branch_starts], whole.targets[is_possible])

    @property
    def names(self) -> frozenset[str]:
        """The parameters that it depends on, which only the structure of a template has."""
        terms = (term for lottery in self.lotteries for term in (*lottery.probabilities, *lottery.rewards))
        return names_in([self.discount, *terms])

    @cached_property
    def numbers(self) -> dict[Hashable, int]:
        """Each state's number."""
        return {state: number for number, state in enumerate(self.states)}

    def number(self, state: Hashable) -> int:
        """Return a state's number, or raise KeyError."""
        # A vectorized listing's table finds one more slowly than a dict does, but takes no further memory.
        if len(self.states) > MOST_IN_A_DICT and hasattr(self.states, "number"):
            return self.states.number(state)
        return self.numbers[state]

    @cached_property
    def state_names(self) -> list[str]:
        """The states as JSON and tables name them. Two states with one name are refused."""
        named: dict[str, Hashable] = {}
        for state in self.states:
            if (namesake := named.setdefault(str(state), state)) is not state:
                both = " and ".join(cut(repr(each), LONGEST_NAME) for each in (namesake, state))
                raise InputError(
                    f"two states have the name {shown(state)}: {both}",
                    hint="JSON and tables name a state by str(), so make those differ",
                )
        return list(named)

    @cached_property
    def expected_rewards(self) -> list[Fraction]:
        """What each lottery pays at once, on average."""
        return [
            sum(map(Fraction.__mul__, chances, rewards), exact.ZERO) if actions else rewards[0]
            for actions, chances, rewards in self.lotteries
        ]

    @cached_property
    def in_floats(self) -> Transitions:
        """The transitions in floats, each of which is its exact number rounded once."""
        return self._transitions(exact.to_float, float)

    @cached_property
    def in_rationals(self) -> Transitions:
        """The transitions in flint's exact rationals."""
        from flint import fmpq

        return self._transitions(lambda number: fmpq(number.numerator, number.denominator), object)

    def zero_sum(self, player: int, sign: int = 1) -> Self:
        """Return the game in which the first player receives `sign` times this player's payoff."""
        factor = -sign if player else sign
        scaled = [
            lottery._replace(rewards=tuple(factor * reward for reward in lottery.rewards))
            for lottery in self.lotteries
        ]
        return replace(self, lotteries=scaled)

    def committed(self, mixes: Mixes) -> Self:
        """Return the game in which a player who chooses alone has just the action of a pure mix."""
        graph = self.written_graph
        is_kept = graph.played_cells(mixes) | graph.is_simultaneous[graph.cell_states]
        return replace(
            self,
            menus=[*self.menus, ((), ())],
            state_menus=np.where(graph.is_simultaneous, self.state_menus, len(self.menus)),
            cell_lotteries=self.cell_lotteries[is_kept],
            targets=self.targets[np.repeat(is_kept, np.diff(graph.branch_starts))],
        )

    def menu(self, state: int) -> Menu:
        """Return each player's actions in a state."""
        return self.menus[self.state_menus[state]]

    def lottery(self, cell: int) -> Branches:
        """Return the probabilities and rewards of a cell's branches."""
        return self.lotteries[self.cell_lotteries[cell]]

    def cell_actions(self, cell: int) -> list[str | None]:
        """Return each player's action in this cell, or None for one who does not choose in its state."""
        graph = self.written_graph
        state = graph.cell_states[cell]
        position = divmod(cell - graph.cell_starts[state], graph.shapes[state, 1])
        return [actions[k] if actions else None for actions, k in zip(self.menu(state), position)]

    def cell_name(self, cell: int) -> str:
        """Name a cell by the actions that lead to it."""
        return ", ".join(filter(None, self.cell_actions(cell)))

    def lottery_place(self, lottery: int) -> str:
        """Name the first cell that has this lottery, as a place in a message."""
        cell = int(np.argmax(self.cell_lotteries == lottery))
        place, actions = self.place(self.written_graph.cell_states[cell]), self.cell_name(cell)
        return f"{place}: at {actions}" if actions else place

    def place(self, state: int) -> str:
        """Name a state and the shortest path to it, as a place in a message."""
        graph, name, path = self.written_graph, shown(self.states[state]), []
        targets, first_branches = np.unique(self.targets, return_index=True)
        while state:
            branch = first_branches[np.searchsorted(targets, state)]
            cell = int(np.searchsorted(graph.branch_starts, branch, "right")) - 1
            draws = self.lottery(cell).actions
            path += [draws[branch - graph.branch_starts[cell]] if draws else "", self.cell_name(cell)]
            state = graph.cell_states[cell]
        actions = [action for action in reversed(path) if action]
        reached = f" (reached by {shortened_path(actions).removeprefix('at ')})" if actions else ""
        return f"state {name}{reached}"

    def cycle_name(self, cycle: list[int]) -> str:
        """Write a cycle of states for a message."""
        names = [shown(self.states[state]) for state in (*cycle, cycle[0])]
        return " -> ".join(names if len(names) <= 8 else [*names[:4], "...", *names[-3:]])

    @cached_property
    def _lottery_starts(self) -> np.ndarray:
        return offsets(np.array([len(lottery.rewards) for lottery in self.lotteries], dtype=np.int64))

    def _transitions(self, convert: Callable[[Fraction], object], kind: type) -> Transitions:
        rewards: np.ndarray = np.array([convert(reward) for reward in self.expected_rewards], dtype=kind)
        weights = self._by_branch(lambda probability: convert(probability * self.discount), kind)
        if self.graph is not self.written_graph:
            weights = weights[self._by_branch(bool, bool)]
        return Transitions(self.graph, rewards[self.cell_lotteries], weights, self.discount < 1)

    def _by_branch(self, function: Callable[[Fraction], object], kind: type) -> np.ndarray:
        """Apply a function to the probability of each written branch."""
        probabilities = (p for lottery in self.lotteries for p in lottery.probabilities)
        table: np.ndarray = np.array([*map(function, probabilities)], dtype=kind)
        results, branch_starts = np.empty(len(self.targets), table.dtype), self.written_graph.branch_starts
        for cell in range(0, len(self.cell_lotteries), BLOCK):
            branches = spans(self._lottery_starts, self.cell_lotteries[cell : cell + BLOCK])[0]
            results[branch_starts[cell] : branch_starts[cell] + len(branches)] = table[branches]
        return results


def require_discount(discount: Fraction | Formula) -> None:
    """Refuse a discount that does not lie between 0 and 1."""
    if not (isinstance(discount, Formula) or 0 <= discount <= 1):
        raise InputError(f"must lie between 0 and 1, not {exact.as_typed(discount)}", place=["discount"])


def shown(state: Hashable) -> str:
    """Return a state's name for a message."""
    try:
        return cut(repr(state) if isinstance(state, str) else str(state), LONGEST_NAME)
    except (ValueError, RecursionError, MemoryError):  # as for a number of thousands of digits
        return f"<a long {type(state).__name__}>"
