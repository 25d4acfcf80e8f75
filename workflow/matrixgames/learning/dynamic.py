"""What a dynamic declares. Each is one file in this folder, and one line in `registry`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from matrixgames.games.forms import ExplicitGame
from matrixgames.learning.run import Run
from matrixgames.learning.trace import Weights


class Process(Protocol):
    """A run under way."""

    iteration: int  # how many are done

    def advance(self, stop: int) -> None:
        """Go on towards this iteration, for a fraction of a second at most."""

    def plans(self) -> list[np.ndarray]:
        """Return each player's average strategy in floats, as the probability of each sequence."""

    def average(self) -> Weights:
        """Return each player's average strategy, as integer weights on the actions."""

    def last(self) -> Weights:
        """Return what each player played in the last iteration, as integer weights on the actions."""


@dataclass(frozen=True)
class Dynamic:
    title: str  # its name in the literature
    begin: Callable[[ExplicitGame, Run], Process]
    settings: tuple[str, ...] = ()  # those that it takes beside the ones that every run has
    normal_form: bool = False  # whether a tree is played in its normal form
