"""Self-play: both players learn by one rule, each at all of their information sets at once.

A rule is a generator, which yields weights on the actions and is sent the `Feedback` on playing them. This
runs in floats, and `Trace` checks the strategies that come of it.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np

from matrixgames.games.forms import ExplicitGame
from matrixgames.learning.run import Run, first_play
from matrixgames.learning.sequences import PlayerView, follow, player_views, roll_back
from matrixgames.learning.trace import Weights

SLICE = 100_000  # iterations times actions, between reports of progress


class Feedback(NamedTuple):
    """What each action gains against the opponent's strategy. In a tree that is counterfactual."""

    payoffs: np.ndarray
    regrets: np.ndarray  # how much more than the player's own mixture the action would have gained


# Yields a weight from 0 up for each action. An information set whose weights are all 0 is played uniformly.
Learning = Generator[np.ndarray, Feedback, None]
Rule = Callable[[PlayerView, Run], Learning]


def first_weights(view: PlayerView, run: Run) -> np.ndarray:
    """Return the run's mixed start, or else uniform play."""
    if not run.has_mixed_start:
        return np.ones(view.actions)
    return np.array(first_play(run, view.player, view.actions), dtype=float)


class _Learner:
    """One player: the realisation plan to play next, the one last played, and the weighted sum of all."""

    def __init__(self, view: PlayerView, learning: Learning) -> None:
        self.view, self.learning = view, learning
        self.roll_back, self.follow = view.prepared(roll_back), view.prepared(follow)
        self.mix, self.plan, self.played = np.ones((3, view.actions + 1))
        self.sum, self.regrets = np.zeros(view.actions + 1), np.zeros(view.actions)
        self.follow(view.decision_points, next(learning), self.mix, self.plan)

    def learn(self, opponent_plan: np.ndarray, weight: float) -> None:
        """Play `plan`, which then is `played`, and make the next one."""
        self.sum += weight * self.plan
        values = self.view.gains(opponent_plan)
        self.roll_back(self.view.decision_points, self.mix, values, self.regrets)
        self.plan, self.played = self.played, self.plan
        next_weights = self.learning.send(Feedback(values[1:], self.regrets))
        self.follow(self.view.decision_points, next_weights, self.mix, self.plan)

    def arrays(self) -> tuple:
        """Return the player's state as a compiled loop takes it."""
        view = self.view
        return self.plan, self.played, self.sum, self.mix, self.regrets, view.decision_points, view.matrix


class SelfPlay:
    """A run of a rule, whose average weighs iteration t by t to the `power`.

    If the players alternate, the second learns from the strategy that the first has just changed to. With one
    population there is one learner, who plays against its own mixture.
    """

    def __init__(
        self, game: ExplicitGame, run: Run, rule: Rule, power: float = 0, alternating: bool = False
    ) -> None:
        self.iteration, self._power, self._alternating = 0, float(power), alternating or run.alternating
        views = player_views(game, run.iterations)[: run.populations]
        learners = [_Learner(view, rule(view, run)) for view in views]
        self._learners = learners[0], learners[-1]

    def advance(self, stop: int) -> None:
        stop = min(stop, self.iteration + 1 + SLICE // sum(len(learner.plan) for learner in self._learners))
        self._iterate([t**self._power for t in range(self.iteration + 1, stop + 1)])
        self.iteration = stop

    def _iterate(self, weights: list[float]) -> None:
        """Make one iteration for each of these weights, which it has in the average."""
        first, second = self._learners
        for weight in weights:
            first.learn(second.plan, weight)
            if second is not first:
                second.learn(first.plan if self._alternating else first.played, weight)

    def plans(self) -> list[np.ndarray]:
        return [learner.sum / learner.sum[0] for learner in self._learners]

    def average(self) -> Weights:
        row, column = (learner.view.rounded(plan) for learner, plan in zip(self._learners, self.plans()))
        return row, column

    def last(self) -> Weights:
        row, column = (learner.view.rounded(learner.played) for learner in self._learners)
        return row, column
