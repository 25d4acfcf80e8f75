"""Which information sets play comes to."""

from collections.abc import Sequence

import numpy as np

from matrixgames.games.choices import Strategy, action_count
from matrixgames.games.trees.normal_form import pure_strategies
from matrixgames.games.trees.structure import CHANCE, LEAF, Tree, offsets


def reached(tree: Tree, played: Sequence[Sequence[object]]) -> list[np.ndarray]:
    """Give each player a flag for each information set. `played` flags the actions that may be taken."""
    chance = [p for lottery in tree.lotteries for p in lottery.probabilities]
    possible = np.array([bool(p) for own in (*played, chance) for p in own], dtype=bool)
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
