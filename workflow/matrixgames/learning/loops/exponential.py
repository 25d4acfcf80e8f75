"""What the dynamics with a step share: they play in proportion to the exponentials of scores."""

from fractions import Fraction

import numpy as np

from matrixgames.core.errors import notice
from matrixgames.learning.loops.self_play import first_weights
from matrixgames.learning.loops.sides import Side
from matrixgames.learning.run import Run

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
