"""Replicator dynamics (Taylor and Jonker, 1978): the logarithm of a share grows at the rate of its regret.

An iteration is one step of time by the two-step Adams-Bashforth method. Taken in logarithms it never leaves
the simplex, and it follows the closed orbits of a zero-sum game, from which plain Euler steps spiral out.
"""

import math
from fractions import Fraction
from functools import partial
from itertools import count

import numpy as np

from matrixgames.core.errors import notice
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import Dynamic, Learning, SelfPlay, first_weights
from matrixgames.learning.sequences import Side

# What the dynamics with a step share: they play in proportion to the exponentials of scores.

LONGEST_STEP = Fraction(10**100)  # it plays best replies alone, and no score overflows


def step_size(side: Side, run: Run, default: float) -> float:
    """Scale the step to the side's floats. The run's is for the payoffs, and `default` for a range of 1."""
    return default / side.span if run.step is None else float(min(run.step * side.unit, LONGEST_STEP))


def first_scores(side: Side, run: Run) -> np.ndarray:
    if not (weights := first_weights(side, run)).all():
        notice(f"in {run.method}, a strategy that starts at 0 is never played")
    with np.errstate(divide="ignore"):
        return np.log(weights)


def exponentials(scores: np.ndarray) -> np.ndarray:
    """Return the exponentials of the scores, over a common factor that keeps them finite."""
    return np.exp(scores - scores[scores.argmax()])


# Multiplicative weights, or Hedge (Freund and Schapire, 1999): exponentials of the cumulative payoffs.


def multiplicative_weights(side: Side, run: Run) -> Learning:
    start, totals = first_scores(side, run), np.zeros(side.actions)
    step = step_size(side, run, math.sqrt(8 * math.log(side.actions)))
    for t in count(1):
        # The default step shrinks, for with a fixed one the average stays some way from equilibrium.
        feedback = yield exponentials(start + (step if run.step else step / math.sqrt(t)) * totals)
        totals += feedback.regrets  # they differ from the payoffs by the same amount for every strategy


MULTIPLICATIVE = Dynamic(
    "multiplicative weights",
    partial(SelfPlay, rule=multiplicative_weights),
    ("start", "alternating", "step"),
    normal_form=True,
)


# Optimistic multiplicative weights (Rakhlin and Sridharan, 2013): the last payoffs count twice.


def optimistic_weights(side: Side, run: Run) -> Learning:
    scores, step = first_scores(side, run), step_size(side, run, 1)
    feedback = yield exponentials(scores)
    while True:
        gained = step * feedback.regrets
        scores += gained
        feedback = yield exponentials(scores + gained)


OPTIMISTIC = Dynamic(
    "optimistic weights", partial(SelfPlay, rule=optimistic_weights), ("start", "step"), normal_form=True
)


def replicator_rule(side: Side, run: Run) -> Learning:
    logarithms, step = first_scores(side, run), step_size(side, run, 1 / 4)
    feedback = yield exponentials(logarithms)
    before = feedback.regrets.copy()
    while True:
        logarithms += step * (1.5 * feedback.regrets - 0.5 * before)
        before = feedback.regrets.copy()
        feedback = yield exponentials(logarithms)


REPLICATOR = Dynamic(
    "replicator dynamics", partial(SelfPlay, rule=replicator_rule), ("start", "step"), normal_form=True
)
