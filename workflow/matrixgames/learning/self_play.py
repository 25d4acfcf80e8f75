"""Self-play: both players learn by one rule, each at all of their information sets at once.

A rule is a generator, which yields weights on the actions and is sent the `Feedback` on playing them. This
runs in floats, and `Trace` checks the strategies that come of it.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.games.trees.sequence_form import DecisionPoint, SequenceForm, sequence_form
from matrixgames.games.trees.structure import offsets
from matrixgames.learning.run import Run, first_play
from matrixgames.learning.trace import Weights
from matrixgames.runtime.compiled import compiled, is_worth_loading

# A game in floats as one player faces it, in the sequence form (von Stengel, 1996).
#
# A realisation plan gives each of the player's sequences of moves the probability that the player makes them.
# Sequence 0 is the empty one. `decisions` has a row for each information set, deepest first: the sequence
# that leads to it, and the first and the stop of its own sequences. A matrix game has one decision point.
#
# The passes over the sequences are plain loops, which numba compiles when a run is long enough.

RESOLUTION = 2**48  # probabilities are stored as whole multiples of its inverse
STEP_SECONDS = 2.5e-6  # what Python takes for one sequence in a pass


def sparse_product(
    starts: np.ndarray, columns: np.ndarray, entries: np.ndarray, plan: np.ndarray
) -> np.ndarray:
    """Multiply a matrix in compressed rows by a plan."""
    gains = np.empty(len(starts) - 1)
    for row in range(len(gains)):
        gain = 0.0
        for cell in range(starts[row], starts[row + 1]):
            gain += entries[cell] * plan[columns[cell]]
        gains[row] = gain
    return gains


def roll_back(decisions: np.ndarray, mix: np.ndarray, values: np.ndarray, regrets: np.ndarray) -> None:
    """Add to each sequence's value what `mix` expects after it, and note each action's regret."""
    for k in range(len(decisions)):
        parent, first, stop = decisions[k, 0], decisions[k, 1], decisions[k, 2]
        expected = 0.0
        for sequence in range(first, stop):
            expected += values[sequence] * mix[sequence]
        for sequence in range(first, stop):
            regrets[sequence - 1] = values[sequence] - expected
        values[parent] += expected


def follow(decisions: np.ndarray, weights: np.ndarray, mix: np.ndarray, plan: np.ndarray) -> None:
    """Mix each decision point's actions in proportion to their weights, and find each sequence's chance."""
    for k in range(len(decisions) - 1, -1, -1):
        parent, first, stop = decisions[k, 0], decisions[k, 1], decisions[k, 2]
        total = 0.0
        for sequence in range(first, stop):
            total += weights[sequence - 1]
        for sequence in range(first, stop):
            mix[sequence] = weights[sequence - 1] / total if total > 0 else 1 / (stop - first)
            plan[sequence] = mix[sequence] * plan[parent]


def best_value(decisions: np.ndarray, values: np.ndarray) -> float:
    """Return what a best response gains. This overwrites `values`."""
    for k in range(len(decisions)):
        parent, first, stop = decisions[k, 0], decisions[k, 1], decisions[k, 2]
        best = values[first]
        for sequence in range(first + 1, stop):
            best = max(best, values[sequence])
        values[parent] += best
    return values[0]


def apportion(decisions: np.ndarray, plan: np.ndarray, shares: np.ndarray) -> None:
    """Split shares[0] along the plan into whole numbers that add up to their parent's."""
    for k in range(len(decisions) - 1, -1, -1):
        parent, first, stop = decisions[k, 0], decisions[k, 1], decisions[k, 2]
        total = 0.0
        for sequence in range(first, stop):
            total += plan[sequence]
        so_far, given = 0.0, 0
        for sequence in range(first, stop):
            so_far += plan[sequence]
            shares[sequence] = (round(so_far / total * shares[parent]) if shares[parent] else 0) - given
            given += shares[sequence]


@dataclass(frozen=True, eq=False)
class PlayerView:
    """What one player knows of a game: their decision points, and what each sequence gains."""

    player: int
    decision_points: np.ndarray  # the passes' `decisions`
    sequences: np.ndarray  # the one that each action of a strategy ends
    gains: Callable[[np.ndarray], np.ndarray]  # of each sequence, against the opponent's plan
    # The floats are at most 1 in size: a payoff is `offset` plus `unit` times its float.
    unit: Fraction
    offset: Fraction
    span: float  # from the least float to the greatest, or 1 if they are equal
    prepared: Callable[..., Callable]  # compiles a loop if that pays, and else returns it as it is
    matrix: tuple[np.ndarray, ...] = ()  # of a tree: what `gains` multiplies by, as `sparse_product` takes it

    @property
    def actions(self) -> int:
        return len(self.sequences)

    def positive_part(self, amounts: np.ndarray) -> np.ndarray:
        """Replace each action's amount by 0 if it is negative."""
        return np.maximum(amounts, self._zeros)

    @cached_property
    def _zeros(self) -> np.ndarray:
        """NumPy compares with these three times as fast as with one 0."""
        return np.zeros(self.actions)

    def regret(self, plan: np.ndarray, opponent_plan: np.ndarray) -> float:
        """Return how much more than the plan a best response gains."""
        gains = self.gains(opponent_plan)
        expected = float(gains @ plan)
        return float(self.prepared(best_value)(self.decision_points, gains)) - expected

    def rounded(self, plan: np.ndarray) -> np.ndarray:
        """Round a plan to integer weights on the actions. They are a plan again, which is quick to check."""
        if len(self.decision_points) == 1:
            return np.rint(plan[1:] * RESOLUTION).astype(np.int64)
        shares = np.full(len(plan), RESOLUTION)
        self.prepared(apportion)(self.decision_points, plan, shares)
        return shares[self.sequences]


def player_views(game: ExplicitGame, iterations: int) -> tuple[PlayerView, PlayerView]:
    """Return both players' views, for a run of so many iterations."""
    if isinstance(game, MatrixGame):
        prepared = _preparation(iterations * sum(game.shape))
        return _of_matrix(game, 0, prepared), _of_matrix(game, 1, prepared)
    form = sequence_form(game)
    prepared = _preparation(iterations * (form.size(0) + form.size(1) + len(form.reach)))
    return _of_tree(form, 0, prepared), _of_tree(form, 1, prepared)


def _preparation(steps: int) -> Callable[..., Callable]:
    return compiled if is_worth_loading("learning", steps * STEP_SECONDS) else lambda loop, *helpers: loop


def _of_matrix(game: MatrixGame, player: int, prepared: Callable[..., Callable]) -> PlayerView:
    payoffs = own_payoffs(game, player)
    floats, count = payoffs.floats(), payoffs.shape[0]
    low = Fraction(int(payoffs.numerators.min()), payoffs.denominator)
    high = low + payoffs.range
    offset = min(max(low, Fraction(0)), high)  # as in `floats`
    return PlayerView(
        player=player,
        decision_points=np.array([[0, 1, count + 1]], dtype=np.uint32),
        sequences=np.arange(1, count + 1),
        gains=np.pad(floats, (1, 0)).__matmul__,
        unit=max(high - offset, offset - low) or Fraction(1),
        offset=offset,
        span=float(np.ptp(floats)) or 1.0,
        prepared=prepared,
    )


def _of_tree(form: SequenceForm, player: int, prepared: Callable[..., Callable]) -> PlayerView:
    rows, columns, amounts = form.cells[player], form.cells[1 - player], form.payoffs[player]
    largest = int(abs(amounts).max()) or 1
    floats = ((amounts if largest < 2**53 else amounts.astype(object)) / largest).astype(float)
    paid = np.flatnonzero(floats)
    order = paid[np.argsort(rows[paid], kind="stable")]
    # Unsigned indices spare the compiled passes a test for counting from the end.
    starts = offsets(np.bincount(rows[paid], minlength=form.size(player))).astype(np.uint32)
    matrix = starts, columns[order].astype(np.uint32), floats[order]
    return PlayerView(
        player=player,
        decision_points=_deepest_first(form.decision_points[player]),
        sequences=np.array(form.action_weights(player, range(form.size(player))), dtype=int),
        gains=partial(prepared(sparse_product), *matrix),
        unit=Fraction(largest, form.denominator),
        offset=Fraction(0),
        span=float(np.ptp(floats)) or 1.0,
        prepared=prepared,
        matrix=matrix,
    )


def _deepest_first(decision_points: Sequence[DecisionPoint]) -> np.ndarray:
    depths = [0]  # of each sequence
    for decision in decision_points:
        depths += [depths[decision.parent] + 1] * len(decision.sequences)
    ordered = sorted(decision_points, key=lambda decision: -depths[decision.parent])
    rows = [(decision.parent, decision.sequences.start, decision.sequences.stop) for decision in ordered]
    return np.array(rows, dtype=np.uint32).reshape(-1, 3)


# The learners.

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
