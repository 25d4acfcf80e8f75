"""A user's own dynamic: a generator function `rule(actions, rng, **options)`, run at each information set.

It yields a mixed strategy, and is sent each action's payoff against the other player's strategy.
"""

import inspect
import math
from collections.abc import Generator, Iterator
from functools import partial

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, quoted
from matrixgames.games.choices import Infoset, by_infoset
from matrixgames.games.forms import ExplicitGame
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import Learning, SelfPlay
from matrixgames.learning.sequences import PlayerView

TOLERANCE = 1e-6  # by which a strategy's probabilities may miss 1


class Actions(int):
    """The number of actions. It also has a length, and iterates over their names."""

    names: tuple[str, ...]

    def __len__(self) -> int:
        return int(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)


def begin(game: ExplicitGame, run: Run) -> SelfPlay:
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
