"""The first play of a run on a matrix."""

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Strategy
from matrixgames.learning.run import RANDOM, Run

RESOLUTION = 10**6  # of a random start's probabilities


def first_play(run: Run, player: int, strategies: int) -> int | Strategy:
    """Return the player's start. A random one is uniform among the mixes, and the same in every dynamic."""
    if run.start != RANDOM:
        return run.start[player]
    rng = np.random.default_rng([run.seed, player, strategies])  # apart from the draws of ties
    weights = np.ceil(RESOLUTION * rng.dirichlet(np.ones(strategies)))  # so that none is 0
    return exact.normalised(weights.astype(int).tolist())
