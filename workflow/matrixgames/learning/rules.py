"""The rules by which a player learns in self-play: regret matching, exponential weights, and a user's own.

Each is a generator, as self_play.py describes. To add one, copy `plain_rule` and list it in registry.py.
"""

import inspect
import math
from collections.abc import Generator, Iterator
from fractions import Fraction
from functools import partial
from itertools import count

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.games.choices import Infoset, by_infoset
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.trees.tree import GameTree
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import (
    Learning,
    PlayerView,
    SelfPlay,
    first_weights,
    follow,
    roll_back,
    sparse_product,
)

# Regret matching, and the variants of counterfactual regret minimisation (CFR).
#
# Let r be the regrets of the last iteration: how much more each action would have gained than the player's
# own mixture. A rule keeps cumulative regrets R, and plays in proportion to their positive part [R]+.
#
#     plain        R <- R + r                   Hart and Mas-Colell (2000)
#     plus         R <- [R + r]+                Tammelin (2014)
#     discounted   R <- (R + r) t^e / (t^e + 1) Brown and Sandholm (2019); e is ALPHA if R + r > 0, else BETA
#     predictive   R <- [R + r]+, but it plays in proportion to [R + prediction r]+
#                                               Farina, Kroer and Sandholm (2021), whose prediction is 1
#
# CFR (Zinkevich and others, 2007) applies a rule at every information set, to counterfactual payoffs.

# The exponents that Brown and Sandholm recommend, for positive regrets, negative regrets and the average.
ALPHA, BETA, GAMMA = 1.5, 0, 2


def plain_rule(view: PlayerView, run: Run) -> Learning:
    """Play in proportion to the positive cumulative regrets."""
    regrets = np.zeros(view.actions)
    feedback = yield first_weights(view, run)
    while True:
        regrets += feedback.regrets
        feedback = yield view.positive_part(regrets)


def plus_rule(view: PlayerView, run: Run) -> Learning:
    """Play in proportion to cumulative regrets that never fall below 0."""
    regrets = np.zeros(view.actions)
    feedback = yield first_weights(view, run)
    while True:
        regrets = view.positive_part(regrets + feedback.regrets)
        feedback = yield regrets


def discounted_rule(view: PlayerView, run: Run) -> Learning:
    """Play in proportion to the positive cumulative regrets, in which early iterations count less."""
    regrets = np.zeros(view.actions)
    for t in count(1):
        feedback = yield view.positive_part(regrets)
        regrets += feedback.regrets
        regrets *= np.where(regrets > 0, t**ALPHA / (t**ALPHA + 1), t**BETA / (t**BETA + 1))


def predictive_rule(view: PlayerView, run: Run) -> Learning:
    """Play as `plus_rule` would if a share of the last regrets came again."""
    regrets, prediction = np.zeros(view.actions), float(run.prediction)
    feedback = yield regrets
    while True:
        regrets = view.positive_part(regrets + feedback.regrets)
        feedback = yield view.positive_part(regrets + prediction * feedback.regrets)


def begin_predictive(game: ExplicitGame, run: Run) -> SelfPlay:
    """Begin a run of `predictive_rule`, in which the players alternate."""
    if isinstance(game, GameTree):
        return _PredictiveTreePlay(game, run)
    return SelfPlay(game, run, predictive_rule, float(run.power), alternating=True)


class _PredictiveTreePlay(SelfPlay):
    """`predictive_rule` as one loop that can be compiled, with the same result to the last bit.

    The rule returns to Python at each step, which in Leduc poker takes as long as the arithmetic.
    """

    def __init__(self, tree: GameTree, run: Run) -> None:
        super().__init__(tree, run, predictive_rule, float(run.power), alternating=True)
        self._prediction = float(run.prediction)
        self._loop = self._learners[0].view.prepared(_play, _learn, sparse_product, roll_back, follow)
        self._states = [learner.arrays() for learner in self._learners]

    def _iterate(self, weights: list[float]) -> None:
        self._loop(*self._states, np.array(weights), self._prediction)


def _play(first: tuple, second: tuple, weights: np.ndarray, prediction: float) -> None:
    first_plan, second_plan = first[0], second[0]
    for weight in weights:
        _learn(first, second_plan, weight, prediction)
        _learn(second, first_plan, weight, prediction)


def _learn(state: tuple, opponent_plan: np.ndarray, weight: float, prediction: float) -> None:
    plan, played, plan_sum, mix, regrets, decision_points, (starts, columns, entries) = state
    for sequence in range(len(plan)):
        plan_sum[sequence] += weight * plan[sequence]
        played[sequence] = plan[sequence]
    latest, predicted = np.empty(len(regrets)), np.empty(len(regrets))
    roll_back(decision_points, mix, sparse_product(starts, columns, entries, opponent_plan), latest)
    for action in range(len(regrets)):
        regrets[action] = max(regrets[action] + latest[action], 0.0)
        predicted[action] = max(regrets[action] + prediction * latest[action], 0.0)
    follow(decision_points, predicted, mix, plan)


# Multiplicative weights, its optimistic variant, and the replicator dynamics.
#
# Each plays a strategy in proportion to exp(score). With a step h, and the regrets r(t) of iteration t:
#
#     multiplicative weights   score = h (r(1) + ... + r(t))            Freund and Schapire (1999)
#     optimistic weights       score = h (r(1) + ... + r(t) + r(t))     Rakhlin and Sridharan (2013)
#     replicator dynamics      d score / d time = r                     Taylor and Jonker (1978)
#
# Regrets stand in for payoffs, from which they differ by the same amount for every strategy.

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


# A user's own dynamic: a generator function `rule(actions, rng, **options)`, run at each information set.
#
# It yields a mixed strategy, and is sent each action's payoff against the other player's strategy.

TOLERANCE = 1e-6  # by which a strategy's probabilities may miss 1


class Actions(int):
    """The number of actions. It also has a length, and iterates over their names."""

    names: tuple[str, ...]

    def __len__(self) -> int:
        return int(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)


def begin_users_rule(game: ExplicitGame, run: Run) -> SelfPlay:
    """Begin a run of the rule that `run.rule` holds."""
    return SelfPlay(game, run, partial(_at_each_infoset, game), float(run.power))


def _at_each_infoset(game: ExplicitGame, view: PlayerView, run: Run) -> Learning:
    unit, offset = exact.to_float(view.unit), exact.to_float(view.offset)
    if not (unit > 0 and math.isfinite(unit + abs(offset))):
        raise InputError("a rule is sent floats, and the payoffs of this game are past their range")
    rng = np.random.default_rng([run.seed, view.player])
    learners = []
    for infoset, sequences in by_infoset(game.infosets[view.player], view.sequences.tolist()):
        place = game.players[view.player] + (f" at {quoted(infoset.name)}" if infoset.name else "")
        learners.append((_started(run, infoset, rng), slice(sequences[0] - 1, sequences[-1]), place))
    weights, payoffs = np.zeros(view.actions), None
    while True:
        for learner, actions, place in learners:
            try:
                mix = next(learner) if payoffs is None else learner.send(payoffs[actions])
            except StopIteration:
                raise InputError(
                    f"{run.method} stopped; a rule yields a strategy in every iteration"
                ) from None
            try:
                weights[actions] = _probabilities(mix, actions.stop - actions.start)
            except InputError as error:
                raise error.within(f"what {run.method} yielded for {place}") from None
        feedback = yield weights
        payoffs = offset + unit * feedback.payoffs


def _started(run: Run, infoset: Infoset, rng: np.random.Generator) -> Generator[object, np.ndarray, None]:
    assert run.rule, "whoever reads `rule.py:name` loads it"
    actions = Actions(len(infoset.actions))
    actions.names = infoset.actions
    try:
        inspect.signature(run.rule).bind(actions, rng, **run.options)
    except TypeError as error:
        cause = f"{run.method} must take two arguments, `actions` and `rng`, and then its `options`"
        raise InputError(cause, hint=str(error)) from None
    learner = run.rule(actions, rng, **run.options)
    if not isinstance(learner, Generator):
        raise InputError(f"{run.method} must be a generator function: it yields its strategies")
    return learner


def _probabilities(mix: object, size: int) -> np.ndarray:
    try:
        probabilities = np.asarray(mix, dtype=float)
    except OverflowError:
        raise InputError("a probability is too large for a float") from None
    except (TypeError, ValueError):
        raise InputError(f"{quoted(mix)} is no list of probabilities") from None
    if probabilities.shape != (size,):
        raise InputError(f"a strategy there has {size} probabilities, and this is {quoted(mix)}")
    listed = probabilities.tolist()  # for a few numbers, Python is quicker than numpy
    if min(listed) < 0:
        raise InputError(f"a probability in {quoted(mix)} is negative")
    if not abs(sum(listed) - 1) <= TOLERANCE:  # so also if it is not a number
        raise InputError(f"the probabilities {quoted(mix)} add up to {sum(listed):.7g}, not 1")
    return probabilities
