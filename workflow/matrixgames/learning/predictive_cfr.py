"""Predictive CFR+ (Farina, Kroer and Sandholm, 2021): CFR+ that expects the last regrets to come again.

They give the prediction the weight 1, and iteration t the weight t^2. The defaults of `Run` converge faster.
"""

import numpy as np

from matrixgames.games.forms import ExplicitGame
from matrixgames.games.trees.tree import GameTree
from matrixgames.learning.dynamic import Dynamic
from matrixgames.learning.loops.predictive import PredictivePlay
from matrixgames.learning.loops.self_play import Learning, SelfPlay
from matrixgames.learning.loops.sides import Side
from matrixgames.learning.run import Run


def rule(side: Side, run: Run) -> Learning:
    regrets, prediction = np.zeros(side.actions), float(run.prediction)
    feedback = yield regrets
    while True:
        regrets = side.positive_part(regrets + feedback.regrets)
        feedback = yield side.positive_part(regrets + prediction * feedback.regrets)


def begin(game: ExplicitGame, run: Run) -> SelfPlay:
    if isinstance(game, GameTree):
        return PredictivePlay(game, run, rule)
    return SelfPlay(game, run, rule, float(run.power), alternating=True)


DYNAMIC = Dynamic("predictive CFR+", begin, ("prediction", "power"))
