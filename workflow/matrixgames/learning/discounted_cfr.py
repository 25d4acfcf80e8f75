"""Discounted CFR (Brown and Sandholm, 2019), with the exponents that they recommend."""

from functools import partial
from itertools import count

import numpy as np

from matrixgames.learning.dynamic import Dynamic
from matrixgames.learning.loops.self_play import Learning, SelfPlay
from matrixgames.learning.loops.sides import Side
from matrixgames.learning.run import Run

ALPHA, BETA, GAMMA = 1.5, 0, 2  # for positive regrets, negative regrets, and the average


def rule(side: Side, run: Run) -> Learning:
    regrets = np.zeros(side.actions)
    for t in count(1):
        feedback = yield side.positive_part(regrets)
        regrets += feedback.regrets
        regrets *= np.where(regrets > 0, t**ALPHA / (t**ALPHA + 1), t**BETA / (t**BETA + 1))


DYNAMIC = Dynamic("discounted CFR", partial(SelfPlay, rule=rule, power=GAMMA, alternating=True))
