"""Regret matching (Hart and Mas-Colell, 2000): play in proportion to the positive cumulative regrets."""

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
        regrets += feedback.regrets
        feedback = yield side.positive_part(regrets)


DYNAMIC = Dynamic("regret matching", partial(SelfPlay, rule=rule), ("start", "alternating"), normal_form=True)
