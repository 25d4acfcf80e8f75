"""Predictive CFR+ on a tree as one loop, which may be compiled.

It gives the very bits of the rule in predictive_cfr.py. That goes back to Python at each step, which in a
tree of the size of Leduc poker takes as long as the arithmetic.
"""

import numpy as np

from matrixgames.games.trees.tree import GameTree
from matrixgames.learning.loops.passes import follow, roll_back, sparse_product
from matrixgames.learning.loops.self_play import Rule, SelfPlay
from matrixgames.learning.run import Run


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
