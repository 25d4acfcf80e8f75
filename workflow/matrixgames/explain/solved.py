"""Checked equilibria, as the strategies that the steps and pictures work with."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from matrixgames.checks.nash import certify_equilibrium
from matrixgames.concepts import solving
from matrixgames.concepts.result import Request
from matrixgames.concepts.solution import Solution
from matrixgames.core.errors import InputError
from matrixgames.games.choices import Profile, Strategy, strategy_from_weights
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.normal_form import PureStrategy, pure_strategies
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.tree import GameTree


def solution_of(game: Game, time_limit: float | None = None) -> Solution:
    return solving.solve(game, Request(time_limit=time_limit, security=False)).solutions[0]


def equilibrium(game: Game, concept: str = "nash") -> Profile:
    """Return the one that `solve` gives. A tree must be unfolded, and it gets behaviour."""
    if isinstance(game, GameTree) and not has_perfect_recall(game):
        raise InputError(
            "this game has imperfect recall, so its equilibrium mixes whole strategies and cannot be "
            "drawn on the tree",
            hint="convert it to .nfg, and draw that",
        )
    result = solving.solve(game, Request(concept, security=False))
    (profile,) = result.candidate.profiles or [result.solutions[0].profile]
    if isinstance(game, GameTree) and isinstance(result.game, MatrixGame):
        return as_behaviour(game, [pure_strategies(game, player) for player in (0, 1)], profile)
    return profile


def as_behaviour(tree: GameTree, strategies: Sequence[Sequence[PureStrategy]], mixed: Profile) -> Profile:
    """Kuhn's theorem: the behaviour that plays like an equilibrium in mixtures of these pure strategies."""
    first, second = (_behaviour(tree, player, strategies[player], mixed[player]) for player in (0, 1))
    certify_equilibrium(tree, (first, second))
    return first, second


def _behaviour(tree: GameTree, player: int, strategies: Sequence[PureStrategy], mixed: Strategy) -> Strategy:
    weights: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for strategy, p in zip(strategies, mixed):
        for move in strategy:
            weights[move] += p
    infosets = tree.infosets[player]
    moves = ((k, action) for k, infoset in enumerate(infosets) for action in range(len(infoset.actions)))
    return strategy_from_weights(infosets, [weights[move] for move in moves])
