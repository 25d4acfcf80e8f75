"""Regret matching, and the variants of counterfactual regret minimisation (CFR).

Let r be the regrets of the last iteration: how much more each action would have gained than the player's own
mixture. A rule keeps cumulative regrets R, and plays in proportion to their positive part [R]+.

    plain        R <- R + r                   Hart and Mas-Colell (2000)
    plus         R <- [R + r]+                Tammelin (2014)
    discounted   R <- (R + r) t^e / (t^e + 1) Brown and Sandholm (2019); e is ALPHA if R + r > 0, else BETA
    predictive   R <- [R + r]+, but it plays in proportion to [R + prediction r]+
                                              Farina, Kroer and Sandholm (2021), whose prediction is 1

CFR (Zinkevich and others, 2007) applies a rule at every information set, to counterfactual payoffs.
"""

from itertools import count

import numpy as np

from matrixgames.games.forms import ExplicitGame
from matrixgames.games.trees.tree import GameTree
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import Learning, SelfPlay, first_weights
from matrixgames.learning.sequences import PlayerView, follow, roll_back, sparse_product

# The exponents that Brown and Sandholm recommend, for positive regrets, negative regrets and the average.
ALPHA, BETA, GAMMA = 1.5, 0, 2


def plain_rule(view: PlayerView, run: Run) -> Learning:
    """Play in proportion to the positive cumulative regrets."""
    regrets = np.zeros(view.actions)
    feedback = yield first_weights(view, run)
    while True:
        regrets += feedback.regrets
        feedback = yield view.positive_part(regrets)


def plus_rule(view: PlayerView, run: Run) -> Learning:
    """Play in proportion to cumulative regrets that never fall below 0."""
    regrets = np.zeros(view.actions)
    feedback = yield first_weights(view, run)
    while True:
        regrets = view.positive_part(regrets + feedback.regrets)
        feedback = yield regrets


def discounted_rule(view: PlayerView, run: Run) -> Learning:
    """Play in proportion to the positive cumulative regrets, in which early iterations count less."""
    regrets = np.zeros(view.actions)
    for t in count(1):
        feedback = yield view.positive_part(regrets)
        regrets += feedback.regrets
        regrets *= np.where(regrets > 0, t**ALPHA / (t**ALPHA + 1), t**BETA / (t**BETA + 1))


def predictive_rule(view: PlayerView, run: Run) -> Learning:
    """Play as `plus_rule` would if a share of the last regrets came again."""
    regrets, prediction = np.zeros(view.actions), float(run.prediction)
    feedback = yield regrets
    while True:
        regrets = view.positive_part(regrets + feedback.regrets)
        feedback = yield view.positive_part(regrets + prediction * feedback.regrets)


def begin_predictive(game: ExplicitGame, run: Run) -> SelfPlay:
    """Begin a run of `predictive_rule`, in which the players alternate."""
    if isinstance(game, GameTree):
        return _PredictiveTreePlay(game, run)
    return SelfPlay(game, run, predictive_rule, float(run.power), alternating=True)


class _PredictiveTreePlay(SelfPlay):
    """`predictive_rule` as one loop that can be compiled, with the same result to the last bit.

    The rule returns to Python at each step, which in Leduc poker takes as long as the arithmetic.
    """

    def __init__(self, tree: GameTree, run: Run) -> None:
        super().__init__(tree, run, predictive_rule, float(run.power), alternating=True)
        self._prediction = float(run.prediction)
        self._loop = self._learners[0].view.prepared(_play, _learn, sparse_product, roll_back, follow)
        self._states = [learner.arrays() for learner in self._learners]

    def _iterate(self, weights: list[float]) -> None:
        self._loop(*self._states, np.array(weights), self._prediction)


def _play(first: tuple, second: tuple, weights: np.ndarray, prediction: float) -> None:
    first_plan, second_plan = first[0], second[0]
    for weight in weights:
        _learn(first, second_plan, weight, prediction)
        _learn(second, first_plan, weight, prediction)


def _learn(state: tuple, opponent_plan: np.ndarray, weight: float, prediction: float) -> None:
    plan, played, plan_sum, mix, regrets, decision_points, (starts, columns, entries) = state
    for sequence in range(len(plan)):
        plan_sum[sequence] += weight * plan[sequence]
        played[sequence] = plan[sequence]
    latest, predicted = np.empty(len(regrets)), np.empty(len(regrets))
    roll_back(decision_points, mix, sparse_product(starts, columns, entries, opponent_plan), latest)
    for action in range(len(regrets)):
        regrets[action] = max(regrets[action] + latest[action], 0.0)
        predicted[action] = max(regrets[action] + prediction * latest[action], 0.0)
    follow(decision_points, predicted, mix, plan)
