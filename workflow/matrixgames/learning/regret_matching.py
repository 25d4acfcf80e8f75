"""Regret matching+ (Tammelin, 2014): regrets stop at 0, the players alternate, and iteration t weighs t."""

from functools import partial
from itertools import count

import numpy as np

from matrixgames.games.forms import ExplicitGame
from matrixgames.games.trees.tree import GameTree
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import Dynamic, Learning, Rule, SelfPlay, first_weights
from matrixgames.learning.sequences import Side, follow, roll_back, sparse_product

# Regret matching (Hart and Mas-Colell, 2000): play in proportion to the positive cumulative regrets.


def plain_rule(side: Side, run: Run) -> Learning:
    regrets = np.zeros(side.actions)
    feedback = yield first_weights(side, run)
    while True:
        regrets += feedback.regrets
        feedback = yield side.positive_part(regrets)


PLAIN = Dynamic(
    "regret matching", partial(SelfPlay, rule=plain_rule), ("start", "alternating"), normal_form=True
)


def plus_rule(side: Side, run: Run) -> Learning:
    regrets = np.zeros(side.actions)
    feedback = yield first_weights(side, run)
    while True:
        regrets = side.positive_part(regrets + feedback.regrets)
        feedback = yield regrets


PLUS = Dynamic(
    "regret matching+",
    partial(SelfPlay, rule=plus_rule, power=1, alternating=True),
    ("start",),
    normal_form=True,
)


# CFR (Zinkevich and others, 2007): regret matching at every information set, on counterfactual payoffs.

PLAIN_CFR = Dynamic("CFR", PLAIN.begin, ("alternating",))


# CFR+ (Tammelin, 2014): regret matching+ at every information set, on counterfactual payoffs.

CFR_PLUS = Dynamic("CFR+", PLUS.begin)


# Discounted CFR (Brown and Sandholm, 2019), with the exponents that they recommend.

ALPHA, BETA, GAMMA = 1.5, 0, 2  # for positive regrets, negative regrets, and the average


def discounted_rule(side: Side, run: Run) -> Learning:
    regrets = np.zeros(side.actions)
    for t in count(1):
        feedback = yield side.positive_part(regrets)
        regrets += feedback.regrets
        regrets *= np.where(regrets > 0, t**ALPHA / (t**ALPHA + 1), t**BETA / (t**BETA + 1))


DISCOUNTED = Dynamic("discounted CFR", partial(SelfPlay, rule=discounted_rule, power=GAMMA, alternating=True))


# Predictive CFR+ on a tree as one loop, which may be compiled.
#
# It gives the very bits of the rule in predictive_cfr.py. That goes back to Python at each step, which in a
# tree of the size of Leduc poker takes as long as the arithmetic.


class PredictivePlay(SelfPlay):
    def __init__(self, tree: GameTree, run: Run, rule: Rule) -> None:
        """Begin a run in which the rule gives only the first strategies."""
        super().__init__(tree, run, rule, float(run.power), alternating=True)
        self._prediction = float(run.prediction)
        self._loop = self._learners[0].side.prepared(_play, _learn, sparse_product, roll_back, follow)
        self._states = [
            (own.side.matrix, own.side.decision_points, own.mix, own.plan, own.played, own.sum, own.regrets)
            for own in self._learners
        ]

    def _iterate(self, weights: list[float]) -> None:
        self._loop(*self._states, np.array(weights), self._prediction)


def _play(first: tuple, second: tuple, weights: np.ndarray, prediction: float) -> None:
    first_plan, second_plan = first[3], second[3]
    for weight in weights:
        _learn(first, second_plan, weight, prediction)
        _learn(second, first_plan, weight, prediction)


def _learn(state: tuple, other_plan: np.ndarray, weight: float, prediction: float) -> None:
    (starts, columns, entries), decision_points, mix, plan, played, plan_sum, regrets = state
    for sequence in range(len(plan)):
        plan_sum[sequence] += weight * plan[sequence]
        played[sequence] = plan[sequence]
    latest, expected = np.empty(len(regrets)), np.empty(len(regrets))
    roll_back(decision_points, mix, sparse_product(starts, columns, entries, other_plan), latest)
    for action in range(len(regrets)):
        regrets[action] = max(regrets[action] + latest[action], 0.0)
        expected[action] = max(regrets[action] + prediction * latest[action], 0.0)
    follow(decision_points, expected, mix, plan)


# Predictive CFR+ (Farina, Kroer and Sandholm, 2021): CFR+ that expects the last regrets to come again.
#
# They give the prediction the weight 1, and iteration t the weight t^2. The defaults of `Run` converge faster.


def predictive_rule(side: Side, run: Run) -> Learning:
    regrets, prediction = np.zeros(side.actions), float(run.prediction)
    feedback = yield regrets
    while True:
        regrets = side.positive_part(regrets + feedback.regrets)
        feedback = yield side.positive_part(regrets + prediction * feedback.regrets)


def begin_predictive(game: ExplicitGame, run: Run) -> SelfPlay:
    if isinstance(game, GameTree):
        return PredictivePlay(game, run, predictive_rule)
    return SelfPlay(game, run, predictive_rule, float(run.power), alternating=True)


PREDICTIVE = Dynamic("predictive CFR+", begin_predictive, ("prediction", "power"))
