"""A template as both players' sequences of own moves, and the outcomes in which pairs of them end.

Sequence 0 is the empty one, and sequence k + 1 ends in the action at place k of a strategy. So in a matrix
game the sequences from 1 are the rows, or the columns.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from typing import NamedTuple

from matrixgames import limits
from matrixgames.games import builder
from matrixgames.games.choices import Infoset, action_count, numbered
from matrixgames.games.forms import Game
from matrixgames.games.formula import Term
from matrixgames.games.normal_form import normal_form, pure_strategies
from matrixgames.games.sequence_form import has_perfect_recall
from matrixgames.games.template import MatrixTemplate, Template, TreeTemplate, Values
from matrixgames.games.tree import Chance, GameTree, Leaf

MOST_NODES = 100_000
MOST_CELLS = 100_000
MOST_ACTIONS = 2_000

Moves = tuple[tuple[int, int], ...]  # each an information set or a lottery, and the action taken there


class Fork(NamedTuple):
    """An information set."""

    parent: int  # the sequence that leads here
    sequences: range


class Ending(NamedTuple):
    sequences: tuple[int, int]
    draws: Moves  # what chance does on the way
    outcome: int


@dataclass(frozen=True, eq=False)
class ParametricForm:
    template: Template  # of a tree that shares no nodes
    infosets: tuple[tuple[Infoset, ...], tuple[Infoset, ...]]
    forks: tuple[list[Fork], list[Fork]]  # each after the fork of its parent
    endings: list[Ending]
    is_matrix: bool

    @property
    def players(self) -> tuple[str, str]:
        return self._described.players

    @property
    def title(self) -> str:
        return self._described.title

    @property
    def outcomes(self) -> Sequence[tuple[Term, ...]]:
        return self._described.outcomes

    @property
    def _described(self) -> MatrixTemplate | GameTree:
        return self.template.tree if isinstance(self.template, TreeTemplate) else self.template

    def size(self, player: int) -> int:
        return 1 + action_count(self.infosets[player])

    def at(self, values: Values) -> Game:
        game = self.template.at(values)
        return normal_form(game) if self.is_matrix else game

    def reached(self, player: int, played: Sequence[bool]) -> set[int]:
        """The sequences that a strategy follows, given which of its actions have any probability."""
        found = {0}
        for parent, sequences in self.forks[player]:
            if parent in found:
                found.update(sequence for sequence in sequences if played[sequence - 1])
        return found

    @cached_property
    def pure_strategies(self) -> list[list[Moves]]:
        """Of a tree, in the order of its normal form."""
        assert isinstance(self.template, TreeTemplate)
        return [pure_strategies(self.template.skeleton, player) for player in (0, 1)]

    @cached_property
    def normal(self) -> "ParametricForm":
        return self if self.is_matrix else parametric_form(self.template, normal=True)


def parametric_form(template: Template, normal: bool = False) -> ParametricForm:
    """A tree is put in its reduced normal form if `normal`, or if it has imperfect recall."""
    if isinstance(template, MatrixTemplate):
        m, n = template.cells.shape
        limits.require("cells for formulas", m * n, MOST_CELLS)
        cells = zip(product(range(1, m + 1), range(1, n + 1)), template.cells.ravel().tolist())
        labels = template.row_labels or numbered(m), template.column_labels or numbered(n)
        return _matrix_form(template, *labels, [Ending(cell, (), outcome) for cell, outcome in cells])
    limits.require("nodes in the tree for formulas", builder.unfolded_size(template.tree), MOST_NODES)
    template = TreeTemplate(builder.unfold(template.tree))
    if normal or not has_perfect_recall(template.skeleton):
        return _normal_form(template)
    return _sequence_form(template)


def _matrix_form(
    template: Template, rows: tuple[str, ...], columns: tuple[str, ...], endings: list[Ending]
) -> ParametricForm:
    first, second = ([Fork(0, range(1, len(labels) + 1))] for labels in (rows, columns))
    infosets = (Infoset("", rows),), (Infoset("", columns),)
    return ParametricForm(template, infosets, (first, second), endings, is_matrix=True)


def _normal_form(template: TreeTemplate) -> ParametricForm:
    matrix = normal_form(template.skeleton)
    limits.require("cells in the normal form for formulas", matrix.shape[0] * matrix.shape[1], MOST_CELLS)
    strategies = [[set(pure) for pure in pure_strategies(template.skeleton, player)] for player in (0, 1)]
    endings = []
    for moves, draws, outcome in _plays(template.tree):
        rows, columns = (
            [k for k, pure in enumerate(strategies[player], 1) if pure.issuperset(moves[player])]
            for player in (0, 1)
        )
        endings += [Ending(cell, draws, outcome) for cell in product(rows, columns)]
    return _matrix_form(template, matrix.rows, matrix.columns, endings)


def _sequence_form(template: TreeTemplate) -> ParametricForm:
    infosets = template.tree.infosets
    limits.require("actions of a player for formulas", max(map(action_count, infosets)), MOST_ACTIONS)
    firsts = list(map(first_sequences, infosets))
    forks: list[dict[int, Fork]] = [{}, {}]
    endings = []
    for moves, draws, outcome in _plays(template.tree):
        last = [0, 0]
        for player, first in enumerate(firsts):
            for infoset, action in moves[player]:
                forks[player][infoset] = Fork(last[player], range(first[infoset], first[infoset + 1]))
                last[player] = first[infoset] + action
        endings.append(Ending((last[0], last[1]), draws, outcome))
    return ParametricForm(template, infosets, ([*forks[0].values()], [*forks[1].values()]), endings, False)


def first_sequences(infosets: Sequence[Infoset]) -> list[int]:
    """The sequence that ends in each information set's first action, and the number of sequences."""
    return list(accumulate((len(infoset.actions) for infoset in infosets), initial=1))


def _plays(tree: GameTree) -> Iterator[tuple[Sequence[Moves], Moves, int]]:
    """For each leaf: the players' moves on the way to it, chance's, and its outcome."""
    stack: list[tuple[int, list[Moves]]] = [(0, [(), (), ()])]
    while stack:
        index, moves = stack.pop()
        node, entry = tree.nodes[index], tree.entries.item(index)
        if isinstance(node, Leaf):
            yield moves[:2], moves[2], entry
            continue
        mover = 2 if isinstance(node, Chance) else node.player
        for action, child in reversed(list(enumerate(node.children))):
            stack.append((child, [*moves[:mover], (*moves[mover], (entry, action)), *moves[mover + 1 :]]))
