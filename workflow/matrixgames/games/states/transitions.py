"""A game of states as numbers to compute with: floats, or flint's rationals in arrays of objects."""

from dataclasses import dataclass, replace

import numpy as np

from matrixgames.games.states.graph import END, Graph, spans
from matrixgames.games.trees.structure import offsets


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
