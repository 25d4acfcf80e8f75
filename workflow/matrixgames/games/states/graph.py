"""Which states lead to which, in flat arrays.

A state is a matrix, in which a player who does not choose has one action. Its cells are numbered row by row,
after those of the state before. A cell has one branch or more, each of which leads to a state or ends the
game. A player's actions in all states are numbered in the same way, so a strategy is one array, called a mix.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from matrixgames.games.trees.structure import offsets

if TYPE_CHECKING:
    from scipy.sparse import csr_array


END = -1  # the target of a branch that ends the game


class Components(NamedTuple):
    """The sets of states that all lead to each other. Each comes after those that it leads to."""

    states: np.ndarray  # component k is states[starts[k] : starts[k + 1]]
    starts: np.ndarray
    is_cyclic: np.ndarray


@dataclass(frozen=True, eq=False)
class Graph:
    shapes: np.ndarray  # for each state, its numbers of rows and of columns
    branch_starts: np.ndarray  # cell k's branches are those from branch_starts[k] up to branch_starts[k + 1]
    targets: np.ndarray  # for each branch, a state or END

    def __len__(self) -> int:
        return len(self.shapes)

    @cached_property
    def cell_starts(self) -> np.ndarray:
        return offsets(self.shapes.prod(axis=1))

    @cached_property
    def action_starts(self) -> tuple[np.ndarray, np.ndarray]:
        return offsets(self.shapes[:, 0]), offsets(self.shapes[:, 1])

    @cached_property
    def cell_states(self) -> np.ndarray:
        return owners(self.cell_starts)

    @cached_property
    def cell_actions(self) -> tuple[np.ndarray, np.ndarray]:
        """For each player, the action that each cell belongs to."""
        states = self.cell_states
        rows, columns = np.divmod(np.arange(len(states)) - self.cell_starts[states], self.shapes[states, 1])
        rows += self.action_starts[0][states]
        columns += self.action_starts[1][states]
        return rows.astype(np.int32), columns.astype(np.int32)

    @cached_property
    def arrivals(self) -> tuple[np.ndarray, np.ndarray]:
        """The cells that lead to END, then to state 0 and so on, and where each of these runs starts."""
        cells = owners(self.branch_starts)[np.argsort(self.targets, kind="stable")]
        return cells, offsets(np.bincount(self.targets - END, minlength=len(self) + 1))

    @cached_property
    def components(self) -> Components:
        from scipy.sparse.csgraph import connected_components

        links = self._links()
        # SciPy numbers the components in the order in which its depth-first search leaves them.
        labels = connected_components(links, connection="strong")[1]
        is_cyclic = np.bincount(labels) > 1
        is_cyclic[labels[links.diagonal()]] = True
        # Values flow from the states that were found later to those that were found earlier.
        states = np.lexsort((-np.arange(len(self)), labels))
        return Components(states, offsets(np.bincount(labels)), is_cyclic)

    @cached_property
    def is_on_cycle(self) -> np.ndarray:
        states, starts, is_cyclic = self.components
        flags = np.empty(len(self), bool)
        flags[states] = np.repeat(is_cyclic, np.diff(starts))
        return flags

    def played_cells(self, mixes: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """Flag the cells whose row and column are both played."""
        return (mixes[0] > 0)[self.cell_actions[0]] & (mixes[1] > 0)[self.cell_actions[1]]

    def reached(self, mixes: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """Flag the states to which this play may come from the start."""
        from scipy.sparse.csgraph import breadth_first_order

        links = self._links(np.repeat(self.played_cells(mixes), np.diff(self.branch_starts)))
        flags = np.zeros(len(self), bool)
        flags[breadth_first_order(links, 0, return_predecessors=False)] = True
        return flags

    def cycle(self, is_visited: np.ndarray, is_chosen: np.ndarray | None = None) -> list[int]:
        """Return a cycle of the flagged states. Each must lead to another, by a flagged cell if some are."""
        visits: dict[int, int] = {}
        state = int(np.argmax(is_visited))
        while state not in visits:
            visits[state] = len(visits)
            cells = (cell for cell in self.cells(state) if is_chosen is None or is_chosen[cell])
            targets = (target for cell in cells for target in self.cell_targets(cell))
            state = next(target for target in targets if target != END and is_visited[target])
        return list(visits)[visits[state] :]

    def cells(self, state: int) -> range:
        return range(self.cell_starts[state], self.cell_starts[state + 1])

    def cell_targets(self, cell: int) -> list[int]:
        return self.targets[self.branch_starts[cell] : self.branch_starts[cell + 1]].tolist()

    def actions(self, player: int, state: int) -> slice:
        """Return the part of the player's mix that is for this state."""
        return slice(*self.action_starts[player][state : state + 2])

    def _links(self, is_taken: np.ndarray | bool = True) -> "csr_array":
        """Return the states' adjacency matrix, by the flagged branches."""
        from scipy.sparse import csr_array

        goes_on = is_taken & (self.targets != END)
        ends = self.cell_states[owners(self.branch_starts)[goes_on]], self.targets[goes_on]
        return csr_array((np.ones(len(ends[0]), bool), ends), shape=(len(self), len(self)))


def owners(starts: np.ndarray) -> np.ndarray:
    """Return, for each item, the number of the run that it lies in."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def spans(starts: np.ndarray, runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the items of these runs, laid end to end, and where each run starts among them."""
    counts = starts[runs + 1] - starts[runs]
    new_starts = offsets(counts)
    return np.arange(new_starts[-1]) + np.repeat(starts[runs] - new_starts[:-1], counts), new_starts


# A game of states as numbers to compute with: floats, or flint's rationals in arrays of objects.


@dataclass(frozen=True, eq=False)
class Transitions:
    graph: Graph
    rewards: np.ndarray  # for each cell, what the first player expects to receive at once
    weights: np.ndarray  # for each branch, its probability times the discount
    is_discounted: bool

    def cell_values(self, values: np.ndarray) -> np.ndarray:
        """Return what each cell is worth, if the states are worth `values`."""
        ahead = np.append(values, 0)[self.graph.targets]  # END is the last index
        return self.rewards + np.add.reduceat(self.weights * ahead, self.graph.branch_starts[:-1])

    def against(self, player: int, mix: np.ndarray) -> "Transitions":
        """Return the game that is left for the other player, once this one's mix is fixed."""
        graph = self.graph
        chances = mix[graph.cell_actions[player]]
        played = np.flatnonzero(chances > 0)
        replies = graph.cell_actions[1 - player][played]
        cells, cell_starts = played[np.argsort(replies, kind="stable")], offsets(np.bincount(replies))
        branches, branch_starts = spans(graph.branch_starts, cells)
        shapes = graph.shapes.copy()
        shapes[:, player] = 1
        return replace(
            self,
            graph=Graph(shapes, branch_starts[cell_starts], graph.targets[branches]),
            rewards=np.add.reduceat(chances[cells] * self.rewards[cells], cell_starts[:-1]),
            weights=self.weights[branches] * np.repeat(chances[cells], np.diff(branch_starts)),
        )

    def committed(self, mixes: tuple[np.ndarray, np.ndarray]) -> "Transitions":
        """Return the game in which a player who chooses alone has just the action of a pure mix."""
        graph = self.graph
        is_shared = graph.shapes.min(axis=1) > 1
        cells = np.flatnonzero(graph.played_cells(mixes) | is_shared[graph.cell_states])
        branches, branch_starts = spans(graph.branch_starts, cells)
        left = Graph(np.where(is_shared[:, None], graph.shapes, 1), branch_starts, graph.targets[branches])
        return replace(self, graph=left, rewards=self.rewards[cells], weights=self.weights[branches])

    def within(self, states: np.ndarray, values: np.ndarray) -> "Transitions":
        """Return the game on these states alone, where a step to any other pays its value and ends play."""
        graph = self.graph
        cells = spans(graph.cell_starts, states)[0]
        branches, branch_starts = spans(graph.branch_starts, cells)
        targets, weights = graph.targets[branches], self.weights[branches]
        by_number = np.argsort(states)
        positions = by_number[np.searchsorted(states, targets, sorter=by_number) % len(states)]
        stays = states[positions] == targets
        paid = np.where(stays | (targets == END), 0, values[targets])
        inner_targets = np.where(stays, positions, END).astype(np.int32)
        return replace(
            self,
            graph=Graph(graph.shapes[states], branch_starts, inner_targets),
            rewards=self.rewards[cells] + np.add.reduceat(weights * paid, branch_starts[:-1]),
            weights=weights,
        )
