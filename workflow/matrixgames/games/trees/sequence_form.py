"""The sequence form of a tree (von Stengel, "Efficient Computation of Behavior Strategies", 1996).

A player's sequence is the list of that player's own moves on the way to a node. A realisation plan gives each
sequence the product of its moves' probabilities. With plans x and y, a player's expected payoff is x A y,
where A[s, t] adds up the payoffs of the leaves that the sequences s and t lead to, weighted by chance. So the
form is no larger than the tree, while the normal form may be exponentially larger.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.payoffs import MACHINE_LIMIT
from matrixgames.games.trees.structure import CHANCE, LEAF, Tree, offsets


class DecisionPoint(NamedTuple):
    """An information set as it is met after one sequence of own moves."""

    infoset: int
    parent: int  # the sequence that leads here; 0 is the empty one
    sequences: range  # the parent extended by each action
    actions: range  # where those actions stand in a strategy

    @staticmethod
    def of_matrix(strategies: int) -> "DecisionPoint":
        """Make a player's only decision point in a matrix game."""
        return DecisionPoint(0, 0, range(1, strategies + 1), range(strategies))


@dataclass(frozen=True, eq=False)
class SequenceForm:
    """The payoff matrix is kept as its cells: the pairs of sequences that lead to a leaf."""

    decision_points: tuple[list[DecisionPoint], list[DecisionPoint]]  # each after that of its parent
    cells: tuple[np.ndarray, np.ndarray]  # each player's sequence in each cell
    # Each player's payoff in each cell, weighted by chance, times `denominator`. Machine integers if even
    # their sum fits one, else Python's.
    payoffs: tuple[np.ndarray, np.ndarray]
    reach: np.ndarray  # chance's weight alone, scaled alike
    denominator: int
    perfect_recall: bool

    def size(self, player: int) -> int:
        """Count the player's sequences, the empty one included."""
        return self.decision_points[player][-1].sequences.stop if self.decision_points[player] else 1

    def realisation(self, player: int, strategy: Strategy) -> list[Fraction]:
        """Give the probability that the player's own moves follow each sequence."""
        plan = [exact.ONE] * self.size(player)
        for decision in self.decision_points[player]:
            reached = plan[decision.parent]
            for sequence, action in zip(decision.sequences, decision.actions):
                p = strategy[action]
                # Most probabilities are 0 or 1, and multiplying Fractions is slow.
                plan[sequence] = reached if p == 1 else p and reached and reached * p
        return plan

    def action_weights(self, player: int, plan: Sequence[Any]) -> list[Any]:
        """Put weights on sequences in the order of a strategy. This needs perfect recall."""
        return [
            plan[sequence]
            for decision in sorted(self.decision_points[player])
            for sequence in decision.sequences
        ]

    def gains(self, player: int, opponents_plan: Sequence[int]) -> list[int]:
        """Add up what the leaves at the end of each sequence pay against the opponent's weights."""
        weights, sequences, opposing = (
            np.array(opponents_plan, dtype=object),
            self.cells[player],
            self.cells[1 - player],
        )
        met = np.flatnonzero(weights.astype(bool)[opposing])
        gains = np.zeros(self.size(player), dtype=object)
        np.add.at(gains, sequences[met], self.payoffs[player][met].astype(object) * weights[opposing[met]])
        return gains.tolist()

    def rolled_back(self, player: int, gains: Sequence[int]) -> list[int]:
        """Add to each sequence's gain that of the best play after it. This needs perfect recall."""
        values = list(gains)
        for _, parent, sequences, _ in reversed(self.decision_points[player]):
            values[parent] += max(values[sequences.start : sequences.stop])
        return values


_FORMS: WeakKeyDictionary[Tree, SequenceForm] = WeakKeyDictionary()


def sequence_form(tree: Tree) -> SequenceForm:
    """Return the sequence form of a tree that shares no nodes. It is kept as long as the tree is."""
    if tree not in _FORMS:
        _FORMS[tree] = _sequence_form(tree)
    return _FORMS[tree]


def has_perfect_recall(tree: Tree) -> bool:
    """Tell whether the nodes of each information set share their player's sequence of earlier moves."""
    return tree.perfect_information or sequence_form(tree).perfect_recall


def _sequence_form(tree: Tree) -> SequenceForm:
    leaves = np.flatnonzero(tree.movers == LEAF)
    (first, rows), (second, columns) = (node_sequences(tree, player) for player in (0, 1))
    rows, columns = rows[leaves], columns[leaves]
    cell_of_leaf, first_leaves = numbered_by_appearance(
        rows.astype(np.int64) * (int(columns.max()) + 1) + columns
    )

    chances, chance_of_node = _node_chances(tree)
    used, chance_of_leaf = np.unique(chance_of_node[leaves], return_inverse=True)
    weights, chance_scale = exact.over_common_denominator([chances[k] for k in used.tolist()])
    amounts, payoff_scale = exact.over_common_denominator([x for pair in tree.outcomes for x in pair])
    fits = max(weights) * max(payoff_scale, *map(abs, amounts)) * len(leaves) < MACHINE_LIMIT
    dtype = np.int64 if fits else object
    leaf_weights = np.array(weights, dtype=dtype)[chance_of_leaf]

    def by_cell(by_outcome: list[int]) -> np.ndarray:
        sums = np.zeros(len(first_leaves), dtype=dtype)
        np.add.at(sums, cell_of_leaf, leaf_weights * np.array(by_outcome, dtype=dtype)[tree.entries[leaves]])
        return sums

    return SequenceForm(
        decision_points=(first, second),
        cells=(rows[first_leaves], columns[first_leaves]),
        payoffs=(by_cell(amounts[::2]), by_cell(amounts[1::2])),
        reach=by_cell([payoff_scale] * len(tree.outcomes)),
        denominator=chance_scale * payoff_scale,
        perfect_recall=(len(first), len(second)) == tuple(map(len, tree.infosets)),
    )


def node_sequences(tree: Tree, player: int) -> tuple[list[DecisionPoint], np.ndarray]:
    """Find the player's decision points, in the order of their first nodes, and each node's sequence."""
    widths = np.array([len(infoset.actions) for infoset in tree.infosets[player]], dtype=np.int64)
    met, decision_of_node, action_of_node = _histories(tree, player)
    decisions = np.flatnonzero(tree.movers == player)
    # A decision point is known by any child of one of its nodes.
    in_node_order = decision_of_node[tree.children[tree.starts[decisions]]]
    ranked = in_node_order[numbered_by_appearance(in_node_order)[1]]
    infosets, parent_decision_points, parent_actions = (
        np.array(met, dtype=np.int64).reshape(-1, 3)[ranked - 1].T
    )
    first_sequences = np.zeros(len(met) + 1, dtype=np.int32)
    first_sequences[ranked] = 1 + offsets(widths[infosets])[:-1]
    columns = (infosets, first_sequences[parent_decision_points] + parent_actions, first_sequences[ranked])
    decision_points = [
        DecisionPoint(infoset, parent, range(sequence, sequence + width), range(action, action + width))
        for infoset, parent, sequence, action, width in zip(
            *(column.tolist() for column in (*columns, offsets(widths)[infosets], widths[infosets]))
        )
    ]
    return decision_points, first_sequences[decision_of_node] + action_of_node


def _histories(tree: Tree, mover: int) -> tuple[list[tuple[int, int, int]], np.ndarray, np.ndarray]:
    """List the mover's choices as they are met, from 1, and give each node's last choice and action.

    A choice is (information set or lottery, the choice before it, the action taken there). 0 is no choice.
    """
    choices, actions = np.zeros((2, len(tree.movers)), dtype=np.int32)
    met: dict[tuple[int, int, int], int] = {}
    for level in tree.levels():
        moving = tree.movers[level] == mover
        nodes, passed_on = level[moving], choices[level]
        histories = numbered_by_appearance(choices[nodes].astype(np.int64) << 32 | actions[nodes])[0]
        kinds, firsts = numbered_by_appearance(histories << 32 | tree.entries[nodes])
        keys = zip(*(column[nodes[firsts]].tolist() for column in (tree.entries, choices, actions)))
        passed_on[moving] = np.array([met.setdefault(key, len(met) + 1) for key in keys], dtype=int)[kinds]
        sources, taken, children = tree.edges(level)
        choices[children] = passed_on[sources]
        actions[children] = np.where(moving[sources], taken, actions[level][sources])
    return list(met), choices, actions


def _node_chances(tree: Tree) -> tuple[list[Fraction], np.ndarray]:
    """List the distinct probabilities with which chance alone leads to a node, and index each node's."""
    met, choices, actions = _histories(tree, CHANCE)
    chances, known = [exact.ONE], {(1, 1): 0}
    after = [[0]]  # for each choice and action, an index into `chances`
    products: dict[tuple[int, int, int], int] = {}
    for lottery, choice, action in met:
        before = after[choice][action]
        after.append([])
        for p in tree.lotteries[lottery].probabilities:
            if (key := (before, *p.as_integer_ratio())) not in products:
                product = chances[before] * p
                if (ratio := product.as_integer_ratio()) not in known:
                    known[ratio] = len(chances)
                    chances.append(product)
                products[key] = known[ratio]
            after[-1].append(products[key])
    flat = np.array([index for indices in after for index in indices], dtype=np.int32)
    return chances, flat[offsets(np.array([len(indices) for indices in after]))[choices] + actions]


def numbered_by_appearance(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct keys as they first appear. Return the numbers, and where each first stands."""
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse], np.sort(firsts)
