"""Two players who learn by one rule, each at all of their information sets at once, in floats."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from matrixgames.games.forms import ExplicitGame
from matrixgames.learning import sequences
from matrixgames.learning.run import Run, first_play
from matrixgames.learning.sequences import Side, sides
from matrixgames.learning.trace import Weights

SLICE = 100_000  # iterations times actions, between reports of progress


class Feedback(NamedTuple):
    """What each action gains against the other player's strategy. In a tree that is counterfactual."""

    payoffs: np.ndarray
    regrets: np.ndarray  # how much more than the player's own mix the action would have gained


# Yields a weight from 0 up for each action. An information set whose weights are all 0 is played uniformly.
Learning = Generator[np.ndarray, Feedback, None]
Rule = Callable[[Side, Run], Learning]


def first_weights(side: Side, run: Run) -> np.ndarray:
    """Return the run's mixed start, or else uniform play."""
    if not run.has_mixed_start:
        return np.ones(side.actions)
    return np.array(first_play(run, side.player, side.actions), dtype=float)


class _Learner:
    def __init__(self, side: Side, learning: Learning) -> None:
        self.side, self.learning = side, learning
        self.roll_back, self.follow = side.prepared(sequences.roll_back), side.prepared(sequences.follow)
        self.mix, self.plan, self.played = np.ones((3, side.actions + 1))
        self.sum, self.regrets = np.zeros(side.actions + 1), np.zeros(side.actions)
        self.follow(side.decision_points, next(learning), self.mix, self.plan)

    def learn(self, other_plan: np.ndarray, weight: float) -> None:
        """Play `plan`, which then is `played`, and make the next one."""
        self.sum += weight * self.plan
        values = self.side.gains(other_plan)
        self.roll_back(self.side.decision_points, self.mix, values, self.regrets)
        self.plan, self.played = self.played, self.plan
        self.follow(
            self.side.decision_points,
            self.learning.send(Feedback(values[1:], self.regrets)),
            self.mix,
            self.plan,
        )


class SelfPlay:
    def __init__(
        self, game: ExplicitGame, run: Run, rule: Rule, power: float = 0, alternating: bool = False
    ) -> None:
        """Begin a run whose average weighs iteration t by t to the `power`.

        If the players alternate, as the run too may ask, the second learns from the strategy that the first
        has just changed to.
        """
        self.iteration, self._power, self._alternating = 0, float(power), alternating or run.alternating
        self._learners = [_Learner(side, rule(side, run)) for side in sides(game, run.iterations)]

    def advance(self, stop: int) -> None:
        stop = min(stop, self.iteration + 1 + SLICE // sum(len(learner.plan) for learner in self._learners))
        self._iterate([t**self._power for t in range(self.iteration + 1, stop + 1)])
        self.iteration = stop

    def _iterate(self, weights: list[float]) -> None:
        """Make one iteration for each of these weights, which it has in the average."""
        first, second = self._learners
        for weight in weights:
            first.learn(second.plan, weight)
            second.learn(first.plan if self._alternating else first.played, weight)

    def plans(self) -> list[np.ndarray]:
        return [learner.sum / learner.sum[0] for learner in self._learners]

    def average(self) -> Weights:
        row, column = (learner.side.rounded(plan) for learner, plan in zip(self._learners, self.plans()))
        return row, column

    def last(self) -> Weights:
        row, column = (learner.side.rounded(learner.played) for learner in self._learners)
        return row, column


# What a dynamic declares. Each is one file in this folder, and one line in `registry`.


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
