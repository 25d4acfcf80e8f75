"""A game of states without cycles, written out as a tree with a node for each way to reach a state."""

import itertools
from fractions import Fraction
from typing import NamedTuple

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, LimitError
from matrixgames.games.states.graph import END
from matrixgames.games.states.structure import States
from matrixgames.games.trees.builder import TreeBuilder
from matrixgames.games.trees.tree import GameTree


class _Step(NamedTuple):
    """A state or a cell that is still to be added, below a node of the tree."""

    parent: int | None
    paid: Fraction  # on the way to it
    weight: Fraction  # of its own payoffs
    state: int = END
    cell: int | None = None


def unfolded(game: States) -> GameTree:
    """Write the game as a tree. Where both choose at once, the second player follows without seeing."""
    graph = game.written_graph
    if graph.is_on_cycle.any():
        cycle = game.cycle_name(graph.cycle(graph.is_on_cycle))
        raise InputError(f"this needs the game as a tree, and it is none, since it has the cycle {cycle}")
    if _is_too_large(game):
        raise LimitError(f"this needs the game as a tree, which would have over {limits.TREE_NODES:,} nodes")
    tree, visits = TreeBuilder(), itertools.count()
    stack = [_Step(None, exact.ZERO, exact.ONE, state=0)]
    while stack:
        step = stack.pop()
        if step.cell is not None:
            stack += reversed(_add_cell(game, tree, step, step.cell))
        elif step.state != END:
            stack += reversed(_add_state(game, tree, step, next(visits)))
        else:
            _attached(tree, step.parent, tree.leaf([step.paid, -step.paid]))
    return tree.finish(game.players, game.title)


def _add_state(game: States, tree: TreeBuilder, step: _Step, visit: int) -> list[_Step]:
    """Add the players' moves in one visit to a state, and return the steps to its cells."""
    name, parents = str(game.states[step.state]), [step.parent]
    for player, actions in enumerate(game.menu(step.state)):
        if actions:
            infoset = tree.infoset(player, visit, name, actions)
            nodes = [_attached(tree, parent, tree.decision(player, infoset)) for parent in parents]
            parents = [node for node in nodes for _ in actions]
    cells = game.written_graph.cells(step.state)
    return [_Step(parent, step.paid, step.weight, cell=cell) for parent, cell in zip(parents, cells)]


def _add_cell(game: States, tree: TreeBuilder, step: _Step, cell: int) -> list[_Step]:
    """Add the cell's chance move, if it has one, and return the steps along its branches."""
    actions, probabilities, rewards = game.lottery(cell)
    parent = _attached(tree, step.parent, tree.chance(actions, probabilities)) if actions else step.parent
    return [
        _Step(parent, step.paid + step.weight * reward, step.weight * game.discount, state=target)
        for target, reward in zip(game.written_graph.cell_targets(cell), rewards)
    ]


def _attached(tree: TreeBuilder, parent: int | None, node: int) -> int:
    if parent is not None:
        tree.attach(parent, node)
    return node


def _is_too_large(game: States) -> bool:
    graph, sizes = game.written_graph, {END: 1}
    for state in graph.components.states.tolist():
        rows, columns = game.menu(state)
        size = (1 if rows else 0) + ((len(rows) or 1) if columns else 0)
        for cell in graph.cells(state):
            size += bool(game.lottery(cell).actions) + sum(map(sizes.__getitem__, graph.cell_targets(cell)))
        if size > limits.TREE_NODES:
            return True
        sizes[state] = size
    return False
