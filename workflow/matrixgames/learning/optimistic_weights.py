"""Optimistic multiplicative weights (Rakhlin and Sridharan, 2013): the last payoffs count twice."""

from functools import partial

from matrixgames.learning.dynamic import Dynamic
from matrixgames.learning.loops.exponential import exponentials, first_scores, step_size
from matrixgames.learning.loops.self_play import Learning, SelfPlay
from matrixgames.learning.loops.sides import Side
from matrixgames.learning.run import Run


def rule(side: Side, run: Run) -> Learning:
    scores, step = first_scores(side, run), step_size(side, run, 1)
    feedback = yield exponentials(scores)
    while True:
        gained = step * feedback.regrets
        scores += gained
        feedback = yield exponentials(scores + gained)


DYNAMIC = Dynamic("optimistic weights", partial(SelfPlay, rule=rule), ("start", "step"), normal_form=True)
