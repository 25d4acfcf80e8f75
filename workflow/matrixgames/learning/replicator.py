"""Replicator dynamics (Taylor and Jonker, 1978): the logarithm of a share grows at the rate of its regret.

An iteration is one step of time by the two-step Adams-Bashforth method. Taken in logarithms it never leaves
the simplex, and it follows the closed orbits of a zero-sum game, from which plain Euler steps spiral out.
"""

from functools import partial

from matrixgames.learning.dynamic import Dynamic
from matrixgames.learning.loops.exponential import exponentials, first_scores, step_size
from matrixgames.learning.loops.self_play import Learning, SelfPlay
from matrixgames.learning.loops.sides import Side
from matrixgames.learning.run import Run


def rule(side: Side, run: Run) -> Learning:
    logarithms, step = first_scores(side, run), step_size(side, run, 1 / 4)
    feedback = yield exponentials(logarithms)
    before = feedback.regrets.copy()
    while True:
        logarithms += step * (1.5 * feedback.regrets - 0.5 * before)
        before = feedback.regrets.copy()
        feedback = yield exponentials(logarithms)


DYNAMIC = Dynamic("replicator dynamics", partial(SelfPlay, rule=rule), ("start", "step"), normal_form=True)
