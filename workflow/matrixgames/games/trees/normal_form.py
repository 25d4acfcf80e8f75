"""The reduced normal form of a tree, and which information sets a strategy reaches.

A pure strategy of the reduced normal form chooses only where its own earlier moves can lead. The payoffs come
from the sequence form: a pair of strategies gets the sum of the cells whose sequences both of them follow.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from matrixgames.core import limits
from matrixgames.games.choices import (
    Infoset,
    Profile,
    Strategy,
    action_count,
    distinct,
    strategy_from_weights,
)
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.sequence_form import DecisionPoint, SequenceForm, sequence_form
from matrixgames.games.trees.structure import CHANCE, LEAF, Tree, offsets, unfold

# A pure strategy: (information set, action) for each set that it can reach, in the sets' order.
PureStrategy = tuple[tuple[int, int], ...]


def normal_form(game: MatrixGame | Tree) -> MatrixGame:
    """Return a tree's reduced normal form, or refuse one that is too large. A matrix is its own."""
    if isinstance(game, MatrixGame):
        return game
    tree = unfold(game)
    form = sequence_form(tree)
    if form.perfect_recall:
        require_shape([strategy_count(form, player) for player in (0, 1)])
    rows, columns = pure_strategies(tree, 0), pure_strategies(tree, 1)
    require_shape([len(rows), len(columns)])
    follows = followers(form, 0, rows), followers(form, 1, columns)
    return MatrixGame(
        _payoffs(form, 0, follows),
        None if tree.total == 0 else _payoffs(form, 1, follows[::-1]).T,
        distinct(_label(tree.infosets[0], strategy) for strategy in rows),
        distinct(_label(tree.infosets[1], strategy) for strategy in columns),
        tree.players,
        tree.title,
    )


def require_shape(shape: Sequence[int]) -> None:
    """Refuse a normal form that is too large to write out."""
    limits.require("strategies in the normal form", max(shape), limits.STRATEGIES)
    limits.require("cells in the normal form", math.prod(shape), limits.CELLS)


def pure_strategies(tree: Tree, player: int) -> list[PureStrategy]:
    """List the player's strategies in the normal form's order, where the first choice runs fastest."""
    strategies, moves = [], 0
    for strategy in _each_strategy(sequence_form(tree).decision_points[player]):
        strategies.append(strategy)
        moves += len(strategy)
        limits.require("strategies in the normal form", len(strategies), limits.STRATEGIES)
        limits.require("moves in the normal form's strategies", moves, limits.CELLS)
    return strategies


def _each_strategy(decision_points: Sequence[DecisionPoint]) -> Iterator[PureStrategy]:
    after = defaultdict(list)
    for decision in decision_points:
        after[decision.parent].append(decision)
    stack: list[tuple[dict[int, int], list[DecisionPoint]]] = [({}, list(after[0]))]
    while stack:
        chosen, pending = stack.pop()
        while pending:
            decision = pending.pop()
            # Without perfect recall a set is met again, and the choice made there stands.
            if decision.infoset not in chosen:
                for action, sequence in reversed(list(enumerate(decision.sequences))[1:]):
                    stack.append(({**chosen, decision.infoset: action}, pending + after[sequence]))
                chosen[decision.infoset] = 0
            pending.extend(after[decision.sequences[chosen[decision.infoset]]])
        yield tuple(sorted(chosen.items()))


def behaviour_of(tree: Tree, strategies: Sequence[Sequence[PureStrategy]], mixed: Profile) -> Profile:
    """Find the behaviour that plays like mixtures of these pure strategies, as Kuhn's theorem promises."""
    first, second = map(_behaviour, tree.infosets, strategies, mixed)
    return first, second


def _behaviour(infosets: Sequence[Infoset], strategies: Sequence[PureStrategy], mixed: Strategy) -> Strategy:
    weights: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for strategy, p in zip(strategies, mixed):
        for move in strategy:
            weights[move] += p
    moves = ((k, action) for k, infoset in enumerate(infosets) for action in range(len(infoset.actions)))
    return strategy_from_weights(infosets, [weights[move] for move in moves])


def strategy_count(form: SequenceForm, player: int) -> int:
    """Count the player's reduced pure strategies without listing them. This needs perfect recall."""
    counts = [1] * form.size(player)
    for decision in reversed(form.decision_points[player]):
        counts[decision.parent] *= sum(counts[sequence] for sequence in decision.sequences)
    return counts[0]


def followers(form: SequenceForm, player: int, strategies: Sequence[PureStrategy]) -> np.ndarray:
    """Flag the strategies (columns) that play each sequence (rows)."""
    actions = np.full((len(form.decision_points[player]), len(strategies)), -1, dtype=np.int32)
    for column, strategy in enumerate(strategies):
        for infoset, action in strategy:
            actions[infoset, column] = action
    follows = np.ones((form.size(player), len(strategies)), dtype=bool)
    for decision in form.decision_points[player]:
        for action, sequence in enumerate(decision.sequences):
            follows[sequence] = follows[decision.parent] & (actions[decision.infoset] == action)
    return follows


def _payoffs(form: SequenceForm, player: int, follows: Sequence[np.ndarray]) -> Payoffs:
    """Work out the player's payoffs, with that player's strategies as rows."""
    row_follows, column_follows = follows
    dtype = form.payoffs[player].dtype
    entries = zip(form.cells[player].tolist(), form.cells[1 - player].tolist(), form.payoffs[player].tolist())
    gains: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(column_follows.shape[1], dtype=dtype))
    for sequence, opponents_sequence, payoff in entries:
        gains[sequence][column_follows[opponents_sequence]] += payoff
    matrix = np.zeros((row_follows.shape[1], column_follows.shape[1]), dtype=dtype)
    for sequence, gain in gains.items():
        matrix[row_follows[sequence]] += gain
    return Payoffs.of_integers(matrix, form.denominator)


def _label(infosets: Sequence[Infoset], strategy: PureStrategy) -> str:
    moves = [infosets[infoset].actions[action] for infoset, action in strategy]
    return " ".join(moves) if all(" " not in move for move in moves) else " / ".join(moves)


# Which information sets play comes to.


def reached(tree: Tree, played: Sequence[Sequence[object]]) -> list[np.ndarray]:
    """Give each player a flag for each information set. `played` flags the actions that may be taken."""
    chance = [p for lottery in tree.lotteries for p in lottery.probabilities]
    possible = np.array([bool(p) for flags in (*played, chance) for p in flags], dtype=bool)
    tables = (*tree.infosets, tree.lotteries)
    first_actions = offsets(np.array([len(choice.actions) for table in tables for choice in table]))
    first_choices = offsets(np.array([len(table) for table in tables]))
    seen = np.zeros(len(tree.movers), dtype=bool)
    level = np.zeros(1, dtype=np.int64)
    while len(level := level[(tree.movers[level] != LEAF) & ~seen[level]]):
        seen[level] = True
        sources, actions, children = tree.edges(level)
        choices = first_choices[tree.movers[level]] + tree.entries[level]
        level = np.unique(children[possible[first_actions[choices][sources] + actions]])
    return [
        np.bincount(tree.entries[seen & (tree.movers == player)], minlength=len(tree.infosets[player])) > 0
        for player in range(CHANCE)
    ]


def unreached_infosets(tree: Tree, played: Sequence[Sequence[object]]) -> tuple[tuple[str, ...], ...]:
    """For each player, name the information sets to which play never comes."""
    return tuple(
        tuple(infoset.name for infoset, flag in zip(infosets, flags) if not flag)
        for infosets, flags in zip(tree.infosets, reached(tree, played))
    )


def actions_played(tree: Tree, player: int, mixed: Strategy) -> list[bool]:
    """Flag the actions that a mixed strategy of the reduced normal form may take."""
    starts = offsets(np.array([len(infoset.actions) for infoset in tree.infosets[player]]))
    used = (strategy for strategy, p in zip(pure_strategies(tree, player), mixed) if p)
    taken = {starts[infoset] + action for strategy in used for infoset, action in strategy}
    return [action in taken for action in range(action_count(tree.infosets[player]))]
