"""A game of states in flat arrays: which states lead to which, and with what probabilities and rewards.

A state is a matrix, in which a player who does not choose has one action. Its cells are numbered row by row,
after those of the state before. A cell has one branch or more, each of which leads to a state or ends the
game. A player's actions in all states are numbered in the same way, so a stationary strategy is one array of
probabilities, called a mix.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from matrixgames.games.trees.structure import offsets

if TYPE_CHECKING:
    from scipy.sparse import csr_array

END = -1  # the target of a branch that ends the game
BLOCK = 200_000  # branches that are worked on at once, so that temporary arrays stay small
Mixes = tuple[np.ndarray, np.ndarray]  # one for each player


class Components(NamedTuple):
    """The strongly connected components. Each comes after those that it leads to."""

    states: np.ndarray  # component k is states[starts[k] : starts[k + 1]]
    starts: np.ndarray
    is_cyclic: np.ndarray


@dataclass(frozen=True, eq=False)
class Graph:
    """The states' matrices, the branches of their cells, and where those lead."""

    shapes: np.ndarray  # for each state, its numbers of rows and of columns
    branch_starts: np.ndarray  # cell k's branches are those from branch_starts[k] up to branch_starts[k + 1]
    targets: np.ndarray  # for each branch, a state or END

    def __len__(self) -> int:
        return len(self.shapes)

    @cached_property
    def cell_starts(self) -> np.ndarray:
        """Where each state's cells start."""
        return offsets(self.shapes[:, 0] * self.shapes[:, 1])

    @cached_property
    def action_starts(self) -> tuple[np.ndarray, np.ndarray]:
        """For each player, where each state's actions start in a mix."""
        return offsets(self.shapes[:, 0]), offsets(self.shapes[:, 1])

    @cached_property
    def cell_states(self) -> np.ndarray:
        """The state that each cell belongs to."""
        return owners(self.cell_starts)

    @cached_property
    def cell_actions(self) -> tuple[np.ndarray, np.ndarray]:
        """For each player, the action that each cell belongs to."""
        widths = np.repeat(self.shapes[:, 1], self.shapes[:, 0])
        row_starts = offsets(widths)
        shifts = np.repeat(self.action_starts[1][:-1], self.shapes[:, 0]) - row_starts[:-1]
        columns = np.arange(row_starts[-1], dtype=np.int32) + np.repeat(shifts.astype(np.int32), widths)
        return owners(row_starts), columns

    @cached_property
    def is_simultaneous(self) -> np.ndarray:
        """Flag the states in which both players have a choice."""
        return (self.shapes[:, 0] > 1) & (self.shapes[:, 1] > 1)

    @cached_property
    def states_by_shape(self) -> list[tuple[int, int, np.ndarray]]:
        """Each shape of matrix that occurs, as its numbers of rows and columns, with its states."""
        order = np.lexsort(self.shapes.T)
        changes = np.flatnonzero(np.diff(self.shapes[order], axis=0).any(axis=1)) + 1
        groups = np.split(order, changes)
        return [(self.shapes.item(states[0], 0), self.shapes.item(states[0], 1), states) for states in groups]

    @cached_property
    def components(self) -> Components:
        """The strongly connected components, in the order in which they can be solved."""
        from scipy.sparse.csgraph import connected_components

        adjacency = self._adjacency()
        # SciPy numbers the components in the order in which its depth-first search leaves them.
        labels = connected_components(adjacency, connection="strong")[1]
        sizes = np.bincount(labels)
        is_cyclic = sizes > 1
        is_cyclic[labels[adjacency.diagonal()]] = True
        # Within a component, values flow from the states that were listed later to the earlier ones.
        states = len(self) - 1 - np.argsort(labels[::-1], kind="stable").astype(np.int32)
        return Components(states, offsets(sizes), is_cyclic)

    @cached_property
    def is_on_cycle(self) -> np.ndarray:
        """Flag the states to which play can return."""
        states, starts, is_cyclic = self.components
        flags = np.empty(len(self), bool)
        flags[states] = np.repeat(is_cyclic, np.diff(starts))
        return flags

    def played_cells(self, mixes: Mixes) -> np.ndarray:
        """Flag the cells whose row and column are both played."""
        return (mixes[0] > 0)[self.cell_actions[0]] & (mixes[1] > 0)[self.cell_actions[1]]

    def reached(self, mixes: Mixes) -> np.ndarray:
        """Flag the states to which this play may come from the start."""
        is_taken = np.repeat(self.played_cells(mixes), np.diff(self.branch_starts))
        return _reachable(self._adjacency(is_taken), 0)

    def can_end(self) -> np.ndarray:
        """Flag the states from which some path ends the game."""
        from scipy.sparse import csr_array

        end = len(self)
        sources = owners(self.branch_starts[self.cell_starts])
        targets = np.where(self.targets == END, end, self.targets)
        backwards = csr_array((np.ones(len(sources)), (targets, sources)), shape=(end + 1, end + 1))
        return _reachable(backwards, end)[:end]

    def cycle(self, is_visited: np.ndarray, is_chosen: np.ndarray | None = None) -> list[int]:
        """Return a cycle of visited states. Each must lead to one, by a chosen cell if those are given."""
        visits: dict[int, int] = {}
        state = int(np.argmax(is_visited))
        while state not in visits:
            visits[state] = len(visits)
            cells = (cell for cell in self.cells(state) if is_chosen is None or is_chosen[cell])
            targets = (target for cell in cells for target in self.cell_targets(cell))
            state = next(target for target in targets if target != END and is_visited[target])
        return list(visits)[visits[state] :]

    def cells(self, state: int) -> range:
        """Return the numbers of a state's cells."""
        return range(self.cell_starts[state], self.cell_starts[state + 1])

    def cell_targets(self, cell: int) -> list[int]:
        """Return where each branch of a cell leads."""
        return self.targets[self.branch_starts[cell] : self.branch_starts[cell + 1]].tolist()

    def actions(self, player: int, state: int) -> slice:
        """Return the part of the player's mix that is for this state."""
        return slice(*self.action_starts[player][state : state + 2])

    def against_each_action(self, player: int, mix: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """Weigh an amount for each cell by the player's mix, and add up for each action of the opponent."""
        totals = np.zeros(self.action_starts[1 - player][-1], dtype=amounts.dtype)
        np.add.at(totals, self.cell_actions[1 - player], mix[self.cell_actions[player]] * amounts)
        return totals

    def _adjacency(self, is_taken: np.ndarray | bool = True) -> "csr_array":
        """Return the states' adjacency matrix, by the flagged branches."""
        from scipy.sparse import csr_array

        row_starts = self.branch_starts[self.cell_starts].astype(np.int32)
        entries = is_taken & (self.targets != END), np.maximum(self.targets, 0), row_starts
        adjacency = csr_array(entries, shape=(len(self), len(self)))
        adjacency.eliminate_zeros()
        adjacency.sum_duplicates()
        return adjacency


@dataclass(frozen=True, eq=False)
class Transitions:
    """A graph with the numbers to compute with: floats, or flint's rationals in arrays of objects."""

    graph: Graph
    rewards: np.ndarray  # for each cell, what the first player expects to receive at once
    weights: np.ndarray  # for each branch, its probability times the discount
    is_discounted: bool

    def cell_values(self, values: np.ndarray) -> np.ndarray:
        """Return each cell's reward plus the weighted `values` of the states that it leads to."""
        return self.rewards + np.add.reduceat(self._weighted(values), self.graph.branch_starts[:-1])

    def cell_sizes(self, values: np.ndarray) -> np.ndarray:
        """Return the sums of `cell_values` with each term's absolute value, which bound their rounding."""
        return abs(self.rewards) + np.add.reduceat(abs(self._weighted(values)), self.graph.branch_starts[:-1])

    def against(self, player: int, mix: np.ndarray) -> "Transitions":
        """Return the game that is left for the opponent, once this player's mix is fixed."""
        graph = self.graph
        chances = mix[graph.cell_actions[player]]
        played = np.flatnonzero(chances > 0)
        responses = graph.cell_actions[1 - player][played]
        cells, cell_starts = played[np.argsort(responses, kind="stable")], offsets(np.bincount(responses))
        branches, branch_starts = spans(graph.branch_starts, cells)
        shapes = graph.shapes.copy()
        shapes[:, player] = 1
        return replace(
            self,
            graph=Graph(shapes, branch_starts[cell_starts], graph.targets[branches]),
            rewards=np.add.reduceat(chances[cells] * self.rewards[cells], cell_starts[:-1]),
            weights=self.weights[branches] * np.repeat(chances[cells], np.diff(branch_starts)),
        )

    def leaving(self, states: np.ndarray) -> "Transitions":
        """Return the matrices of these states alone. Their targets still number the whole game's states."""
        graph = self.graph
        cells = spans(graph.cell_starts, states)[0]
        branches, branch_starts = spans(graph.branch_starts, cells)
        part = Graph(graph.shapes[states], branch_starts, graph.targets[branches])
        return replace(self, graph=part, rewards=self.rewards[cells], weights=self.weights[branches])

    def closed(self, states: np.ndarray, values: np.ndarray) -> "Transitions":
        """Make a game of what `leaving(states)` gave: a step to any other state pays its value and ends."""
        graph = self.graph
        by_number = np.argsort(states)
        positions = by_number[np.searchsorted(states, graph.targets, sorter=by_number) % len(states)]
        stays = states[positions] == graph.targets
        paid = np.add.reduceat(np.where(stays, 0, self._weighted(values)), graph.branch_starts[:-1])
        targets = np.where(stays, positions, END).astype(np.int32)
        return replace(self, graph=replace(graph, targets=targets), rewards=self.rewards + paid)

    def blocks(self) -> Iterator[tuple[slice, "Transitions"]]:
        """Cut the states into runs of about BLOCK branches. Yield each with what `leaving` gives for it."""
        graph = self.graph
        step = max(1, BLOCK * len(graph) // len(graph.targets))
        for first, stop in pairwise([*range(0, len(graph), step), len(graph)]):
            cells = slice(graph.cell_starts[first], graph.cell_starts[stop])
            starts = graph.branch_starts[cells.start : cells.stop + 1]
            branches = slice(starts[0], starts[-1])
            part = Graph(graph.shapes[first:stop], starts - starts[0], graph.targets[branches])
            block = replace(self, graph=part, rewards=self.rewards[cells], weights=self.weights[branches])
            yield slice(first, stop), block

    def _weighted(self, values: np.ndarray) -> np.ndarray:
        ahead = values.take(self.graph.targets)
        ahead[self.graph.targets == END] = 0
        return self.weights * ahead


def _reachable(adjacency: "csr_array", start: int) -> np.ndarray:
    from scipy.sparse.csgraph import breadth_first_order

    flags = np.zeros(adjacency.shape[0], bool)
    flags[breadth_first_order(adjacency, start, return_predecessors=False)] = True
    return flags


def owners(starts: np.ndarray) -> np.ndarray:
    """Return, for each item, the number of the run that it lies in."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def spans(starts: np.ndarray, runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the items of these runs, laid end to end, and where each run starts among them."""
    counts = starts[runs + 1] - starts[runs]
    new_starts = offsets(counts)
    return np.arange(new_starts[-1]) + np.repeat(starts[runs] - new_starts[:-1], counts), new_starts
