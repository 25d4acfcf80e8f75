"""A user's own dynamic: a generator function `rule(actions, rng)`, run at each information set.

It yields a mixed strategy, and is sent each action's payoff against the other player's strategy.
"""

import inspect
import math
from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, quoted
from matrixgames.games.choices import Infoset, by_infoset
from matrixgames.games.forms import ExplicitGame
from matrixgames.learning.dynamic import Dynamic
from matrixgames.learning.loops.self_play import Learning, SelfPlay
from matrixgames.learning.loops.sides import Side
from matrixgames.learning.run import Run

TOLERANCE = 1e-6  # by which a strategy's probabilities may miss 1


class Actions(int):
    """How many actions there are. It also has a length, and goes through their names."""

    names: tuple[str, ...]

    def __len__(self) -> int:
        return int(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)


def begin(game: ExplicitGame, run: Run) -> SelfPlay:
    return SelfPlay(game, run, partial(_at_each_infoset, game))


def _at_each_infoset(game: ExplicitGame, side: Side, run: Run) -> Learning:
    unit, offset = exact.to_float(side.unit), exact.to_float(side.offset)
    if not (unit > 0 and math.isfinite(unit + abs(offset))):
        raise InputError("a rule is sent floats, and the payoffs of this game are past their range")
    rng = np.random.default_rng([run.seed, side.player])
    learners = []
    for infoset, sequences in by_infoset(game.infosets[side.player], side.sequences.tolist()):
        place = game.players[side.player] + (f" at {quoted(infoset.name)}" if infoset.name else "")
        learners.append((_started(run, infoset, rng), slice(sequences[0] - 1, sequences[-1]), place))
    weights, payoffs = np.zeros(side.actions), None
    while True:
        for learner, own, place in learners:
            try:
                mix = next(learner) if payoffs is None else learner.send(payoffs[own])
            except StopIteration:
                raise InputError(
                    f"{run.method} stopped; a rule yields a strategy in every iteration"
                ) from None
            if cause := _fault(mix, own.stop - own.start):
                raise InputError(f"{run.method} yielded {quoted(mix)} for {place}: {cause}")
            weights[own] = mix
        feedback = yield weights
        payoffs = offset + unit * feedback.payoffs


def _started(run: Run, infoset: Infoset, rng: np.random.Generator) -> Generator[Any, np.ndarray, None]:
    assert run.rule, "whoever reads `rule.py:name` loads it"
    actions = Actions(len(infoset.actions))
    actions.names = infoset.actions
    try:
        inspect.signature(run.rule).bind(actions, rng)
    except TypeError:
        raise InputError(f"{run.method} must take two arguments, `actions` and `rng`") from None
    learner = run.rule(actions, rng)
    if not isinstance(learner, Generator):
        raise InputError(f"{run.method} must be a generator function: it yields its strategies")
    return learner


def _fault(mix: Any, size: int) -> str | None:
    try:
        probabilities = np.asarray(mix, dtype=float)
    except (TypeError, ValueError):
        return "that is no list of probabilities"
    if probabilities.shape != (size,):
        return f"a strategy there has {size} probabilities"
    listed = probabilities.tolist()  # for a few numbers, Python is quicker than numpy
    if min(listed) < 0:
        return "a probability is negative"
    return (
        None if abs(sum(listed) - 1) <= TOLERANCE else f"the probabilities add up to {sum(listed):.7g}, not 1"
    )


DYNAMIC = Dynamic("a user's rule", begin, ("alternating",))
