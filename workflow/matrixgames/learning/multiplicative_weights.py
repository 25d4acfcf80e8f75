"""Multiplicative weights, or Hedge (Freund and Schapire, 1999): exponentials of the cumulative payoffs."""

import math
from functools import partial
from itertools import count

import numpy as np

from matrixgames.learning.dynamic import Dynamic
from matrixgames.learning.loops.exponential import exponentials, first_scores, step_size
from matrixgames.learning.loops.self_play import Learning, SelfPlay
from matrixgames.learning.loops.sides import Side
from matrixgames.learning.run import Run


def rule(side: Side, run: Run) -> Learning:
    start, totals = first_scores(side, run), np.zeros(side.actions)
    step = step_size(side, run, math.sqrt(8 * math.log(side.actions)))
    for t in count(1):
        # The default step shrinks, for with a fixed one the average stays some way from equilibrium.
        feedback = yield exponentials(start + (step if run.step else step / math.sqrt(t)) * totals)
        totals += feedback.regrets  # they differ from the payoffs by the same amount for every strategy


DYNAMIC = Dynamic(
    "multiplicative weights", partial(SelfPlay, rule=rule), ("start", "alternating", "step"), normal_form=True
)
