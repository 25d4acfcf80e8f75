"""The settings of one run of a learning dynamic, and the first play that they give."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Final, Literal

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Strategy

TIES = ("lowest", "highest", "random")
KEEP = ("average", "last")
CHECKPOINTS = 100
RESOLUTION = 10**6  # of a random start's probabilities
RANDOM: Final = "random"
# A row and a column, from 0; or two mixed strategies; or RANDOM, which the seed turns into two.
Start = tuple[int, int] | tuple[Strategy, Strategy] | Literal["random"]


@dataclass(frozen=True)
class Run:
    """The settings of a run. docs/learning.md says what each means."""

    name: str = "fictitious"
    method: str = "fictitious"
    iterations: int = 1000
    checkpoints: int = CHECKPOINTS
    start: Start = (0, 0)
    ties: str = "lowest"
    alternating: bool = False
    until: Fraction | None = None
    step: Fraction | None = None
    populations: int = 2
    seed: int = 0
    keep: str = "average"
    prediction: Fraction = Fraction(33, 100)
    power: Fraction = Fraction(8)
    options: Mapping[str, object] = field(default_factory=dict)  # the keywords of a user's rule
    rule: Callable[..., object] | None = None  # the function that a user's method names, once it is loaded

    @property
    def has_mixed_start(self) -> bool:
        return not isinstance(self.start[0], int)


def first_play(run: Run, player: int, strategies: int) -> int | Strategy:
    """Return a player's start. A random one is uniform among the mixtures, and the same in every dynamic."""
    if run.start != RANDOM:
        return run.start[player]
    rng = np.random.default_rng([run.seed, player, strategies])  # apart from the draws of ties
    weights = np.ceil(RESOLUTION * rng.dirichlet(np.ones(strategies)))  # so that none is 0
    return exact.normalised(weights.astype(int).tolist())
