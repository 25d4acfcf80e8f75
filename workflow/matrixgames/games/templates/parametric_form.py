"""A template as both players' sequences of own moves, and the outcomes in which pairs of them end.

Sequence 0 is the empty one, and sequence k + 1 ends in the action at place k of a strategy. So in a matrix
game the sequences from 1 are the rows, or the columns.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.games.choices import Infoset, action_count, numbered
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.templates.template import ExplicitTemplate, MatrixTemplate, TreeTemplate, Values
from matrixgames.games.trees.normal_form import followers, normal_form, pure_strategies, unreached_infosets
from matrixgames.games.trees.sequence_form import (
    DecisionPoint,
    has_perfect_recall,
    node_sequences,
    sequence_form,
)
from matrixgames.games.trees.signalling import SignallingGame, signalling_game
from matrixgames.games.trees.structure import Chance, Leaf, unfold, unfolded_size
from matrixgames.games.trees.tree import GameTree

MOST_NODES = 100_000
MOST_CELLS = 100_000
MOST_ACTIONS = 2_000

Moves = tuple[tuple[int, int], ...]  # each an information set or a lottery, and the action taken there


class Ending(NamedTuple):
    """A way in which play can end: both players' sequences, chance's moves, and the outcome's index."""

    sequences: tuple[int, int]
    draws: Moves  # what chance does on the way
    outcome: int


@dataclass(frozen=True, eq=False)
class ParametricForm:
    """The sequence form of a template, in which matrices and trees are treated alike."""

    template: ExplicitTemplate  # of a tree that shares no nodes
    infosets: tuple[tuple[Infoset, ...], tuple[Infoset, ...]]
    decision_points: tuple[list[DecisionPoint], list[DecisionPoint]]  # each after that of its parent
    endings: list[Ending]
    is_matrix: bool

    @property
    def players(self) -> tuple[str, str]:
        return self.template.players

    @property
    def title(self) -> str:
        return self.template.title

    def size(self, player: int) -> int:
        """Count a player's sequences, with the empty one."""
        return 1 + action_count(self.infosets[player])

    def at(self, values: Values) -> ExplicitGame:
        """Make the game at these values of the parameters."""
        game = self.template.at(values)
        return normal_form(game) if self.is_matrix else game

    def reached(self, player: int, played: Sequence[bool]) -> set[int]:
        """Find the sequences that a strategy follows, given which of its actions have any probability."""
        followed = {0}
        for _, parent, sequences, _ in self.decision_points[player]:
            if parent in followed:
                followed.update(sequence for sequence in sequences if played[sequence - 1])
        return followed

    def unreached(self, played: Sequence[Sequence[bool]]) -> tuple[tuple[str, ...], ...]:
        """Name each player's information sets to which play never comes, given the actions in use."""
        if self.is_matrix:
            return (), ()
        assert isinstance(self.template, TreeTemplate)
        return unreached_infosets(self.template.skeleton, played)

    @cached_property
    def signalling(self) -> SignallingGame | None:
        """Its moves as those of a signalling game, if it is one."""
        if self.is_matrix or not isinstance(self.template, TreeTemplate):
            return None
        try:
            game = signalling_game(self.template.skeleton)
        except InputError:
            return None
        return game if len(game.types) > 1 else None

    @cached_property
    def pure_strategies(self) -> list[list[Moves]]:
        """Each player's pure strategies of a tree, in the order of its normal form."""
        assert isinstance(self.template, TreeTemplate)
        return [pure_strategies(self.template.skeleton, player) for player in (0, 1)]

    @cached_property
    def normal(self) -> "ParametricForm":
        """The same game in its reduced normal form."""
        return self if self.is_matrix else parametric_form(self.template, normal=True)


def parametric_form(template: ExplicitTemplate, normal: bool = False) -> ParametricForm:
    """Return a template's sequence form. A tree becomes a matrix if `normal`, or for imperfect recall."""
    require_size(template)
    if isinstance(template, MatrixTemplate):
        m, n = template.shape
        cells = zip(product(range(1, m + 1), range(1, n + 1)), template.cells.ravel().tolist())
        labels = template.row_labels or numbered(m), template.column_labels or numbered(n)
        return _matrix_form(template, *labels, [Ending(cell, (), outcome) for cell, outcome in cells])
    template = TreeTemplate(unfold(template.tree))
    if normal or not has_perfect_recall(template.skeleton):
        return _normal_form(template)
    return _sequence_form(template)


def require_size(template: ExplicitTemplate) -> None:
    """Refuse a game that is too large for formulas in any form. This takes no time to speak of."""
    if isinstance(template, MatrixTemplate):
        limits.require("cells for formulas", template.cells.size, MOST_CELLS)
    else:
        nodes = unfolded_size(template.tree) if template.tree.shares_nodes else len(template.tree.movers)
        limits.require("nodes in the tree for formulas", nodes, MOST_NODES)


def _matrix_form(
    template: ExplicitTemplate, rows: tuple[str, ...], columns: tuple[str, ...], endings: list[Ending]
) -> ParametricForm:
    first, second = ([DecisionPoint.of_matrix(len(labels))] for labels in (rows, columns))
    infosets = (Infoset("", rows),), (Infoset("", columns),)
    return ParametricForm(template, infosets, (first, second), endings, is_matrix=True)


def _normal_form(template: TreeTemplate) -> ParametricForm:
    skeleton = template.skeleton
    matrix = normal_form(skeleton)
    limits.require("cells in the normal form for formulas", matrix.shape[0] * matrix.shape[1], MOST_CELLS)
    rows, columns = (
        [(1 + np.flatnonzero(flags)).tolist() for flags in followers(sequence_form(skeleton), player, pure)]
        for player, pure in enumerate(pure_strategies(skeleton, k) for k in (0, 1))
    )
    endings = [
        Ending(cell, draws, outcome)
        for (first, second), draws, outcome in _leaves(skeleton)
        for cell in product(rows[first], columns[second])
    ]
    return _matrix_form(template, matrix.rows, matrix.columns, endings)


def _sequence_form(template: TreeTemplate) -> ParametricForm:
    tree = template.skeleton
    limits.require("actions of a player for formulas", max(map(action_count, tree.infosets)), MOST_ACTIONS)
    (first, rows), (second, columns) = map(_renumbered, sequence_form(tree).decision_points)
    endings = [Ending((rows[i], columns[j]), draws, outcome) for (i, j), draws, outcome in _leaves(tree)]
    return ParametricForm(template, tree.infosets, (first, second), endings, is_matrix=False)


def _renumbered(decision_points: Sequence[DecisionPoint]) -> tuple[list[DecisionPoint], list[int]]:
    """Number the sequences as a strategy does. Return the decision points, and the new numbers."""
    numbers = [0, *(action + 1 for decision in decision_points for action in decision.actions)]
    renumbered = [
        DecisionPoint(infoset, numbers[parent], range(actions.start + 1, actions.stop + 1), actions)
        for infoset, parent, _, actions in decision_points
    ]
    return renumbered, numbers


def _leaves(tree: GameTree) -> Iterator[Ending]:
    """Yield the tree's endings, with the sequences numbered as `sequence_form` does."""
    rows, columns = (node_sequences(tree, player)[1].tolist() for player in (0, 1))
    draws: dict[int, Moves] = {0: ()}
    for index, node in enumerate(tree.nodes):
        entry, before = tree.entries.item(index), draws.pop(index)
        if isinstance(node, Leaf):
            yield Ending((rows[index], columns[index]), before, entry)
        for action, child in enumerate(node.children):
            draws[child] = (*before, (entry, action)) if isinstance(node, Chance) else before
