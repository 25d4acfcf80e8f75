"""The check of strategies that are given as integer weights on the actions, as a trace keeps them."""

from collections.abc import Sequence

from matrixgames.checks.nash import Certificate, certify, certify_mixes, certify_plans
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import action_count, strategy_from_weights
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.sequence_form import SequenceForm, sequence_form
from matrixgames.games.trees.tree import GameTree


def certify_weights(game: ExplicitGame, weights: Sequence[list[int]]) -> Certificate:
    """Certify the play of each information set in proportion to its weights, or uniformly if all are 0."""
    for player, infosets, own in zip(game.players, game.infosets, weights):
        if len(own) != action_count(infosets) or min(own, default=0) < 0:
            raise CheckError(f"the weights of {player} do not fit the game")
    if isinstance(game, MatrixGame) and all(map(any, weights)):
        return certify_mixes(game, weights)
    if isinstance(game, GameTree) and not game.shares_nodes and (form := sequence_form(game)).perfect_recall:
        plans = [_plan(form, player, weights[player]) for player in (0, 1)]
        if plans[0] and plans[1]:
            return certify_plans(game, plans)
    row, column = map(strategy_from_weights, game.infosets, weights)
    return certify(game, (row, column))


def _plan(form: SequenceForm, player: int, weights: list[int]) -> list[int]:
    """Order the weights by sequence if each set's add up to that of the move before it, or else return [].

    They are then the sequences' probabilities over one denominator, so that no fraction need be formed.
    """
    decision_points = form.decision_points[player]
    plan = [sum(weights[action] for action in decision_points[0].actions) if decision_points else 1]
    for decision in decision_points:
        own = weights[decision.actions.start : decision.actions.stop]
        if sum(own) != plan[decision.parent]:
            return []
        plan += own
    return plan if plan[0] else []
