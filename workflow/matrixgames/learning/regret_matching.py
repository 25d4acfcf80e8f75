"""Regret matching+ (Tammelin, 2014): regrets stop at 0, the players alternate, and iteration t weighs t."""

from functools import partial

import numpy as np

from matrixgames.learning.dynamic import Dynamic
from matrixgames.learning.loops.self_play import Learning, SelfPlay, first_weights
from matrixgames.learning.loops.sides import Side
from matrixgames.learning.run import Run


def rule(side: Side, run: Run) -> Learning:
    regrets = np.zeros(side.actions)
    feedback = yield first_weights(side, run)
    while True:
        regrets = side.positive_part(regrets + feedback.regrets)
        feedback = yield regrets


DYNAMIC = Dynamic(
    "regret matching+", partial(SelfPlay, rule=rule, power=1, alternating=True), ("start",), normal_form=True
)
