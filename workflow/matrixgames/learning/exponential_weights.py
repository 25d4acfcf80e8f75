"""Multiplicative weights, its optimistic variant, and the replicator dynamics.

Each plays a strategy in proportion to exp(score). With a step h, and the regrets r(t) of iteration t:

    multiplicative weights   score = h (r(1) + ... + r(t))            Freund and Schapire (1999)
    optimistic weights       score = h (r(1) + ... + r(t) + r(t))     Rakhlin and Sridharan (2013)
    replicator dynamics      d score / d time = r                     Taylor and Jonker (1978)

Regrets stand in for payoffs, from which they differ by the same amount for every strategy.
"""

import math
from fractions import Fraction
from itertools import count

import numpy as np

from matrixgames.core.errors import notice
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import Learning, first_weights
from matrixgames.learning.sequences import PlayerView

LONGEST_STEP = Fraction(10**100)  # it plays best responses alone, and no score overflows


def multiplicative_weights(view: PlayerView, run: Run) -> Learning:
    """Play Hedge. Its default step shrinks, since a fixed one keeps the average away from equilibrium."""
    start, totals = _first_scores(view, run), np.zeros(view.actions)
    step = _step_size(view, run, math.sqrt(8 * math.log(view.actions)))
    for t in count(1):
        feedback = yield _exponentials(start + (step if run.step else step / math.sqrt(t)) * totals)
        totals += feedback.regrets


def optimistic_weights(view: PlayerView, run: Run) -> Learning:
    """Play multiplicative weights in which the last payoffs count twice."""
    scores, step = _first_scores(view, run), _step_size(view, run, 1)
    feedback = yield _exponentials(scores)
    while True:
        gained = step * feedback.regrets
        scores += gained
        feedback = yield _exponentials(scores + gained)


def replicator(view: PlayerView, run: Run) -> Learning:
    """Take steps of time by the two-step Adams-Bashforth method, in the logarithms of the shares.

    That never leaves the simplex, and it follows the closed orbits of a zero-sum game, from which Euler's
    method spirals out.
    """
    scores, step = _first_scores(view, run), _step_size(view, run, 1 / 4)
    feedback = yield _exponentials(scores)
    before = feedback.regrets.copy()
    while True:
        scores += step * (1.5 * feedback.regrets - 0.5 * before)
        before = feedback.regrets.copy()
        feedback = yield _exponentials(scores)


def _step_size(view: PlayerView, run: Run, default: float) -> float:
    """Scale the step to the view's floats. The run's is for the payoffs, and `default` for a range of 1."""
    return default / view.span if run.step is None else float(min(run.step * view.unit, LONGEST_STEP))


def _first_scores(view: PlayerView, run: Run) -> np.ndarray:
    if not (weights := first_weights(view, run)).all():
        notice(f"in {run.method}, a strategy that starts at 0 is never played")
    with np.errstate(divide="ignore"):
        return np.log(weights)


def _exponentials(scores: np.ndarray) -> np.ndarray:
    """Return the exponentials of the scores, over a common factor that keeps them finite."""
    return np.exp(scores - scores[scores.argmax()])
