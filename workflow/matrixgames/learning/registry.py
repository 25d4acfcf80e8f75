"""Every learning dynamic by its name, and what tables and legends call a run of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, unknown
from matrixgames.games.forms import ExplicitGame
from matrixgames.learning import fictitious, rules
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import SelfPlay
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
    """A learning dynamic."""

    title: str  # its name in the literature
    begin: Callable[[ExplicitGame, Run], Process]
    settings: tuple[str, ...] = ()  # those that it takes beside the ones that every run has
    normal_form: bool = False  # whether a tree is played in its normal form


_PLAIN = partial(SelfPlay, rule=rules.plain_rule)
_PLUS = partial(SelfPlay, rule=rules.plus_rule, power=1, alternating=True)
DYNAMICS = {
    "fictitious": Dynamic("fictitious play", fictitious.begin, ("start", "ties", "alternating")),
    "regret-matching": Dynamic("regret matching+", _PLUS, ("start",), normal_form=True),
    "plain-regret-matching": Dynamic("regret matching", _PLAIN, ("start", "alternating"), normal_form=True),
    "multiplicative-weights": Dynamic(
        "multiplicative weights",
        partial(SelfPlay, rule=rules.multiplicative_weights),
        ("start", "alternating", "step"),
        normal_form=True,
    ),
    "optimistic-weights": Dynamic(
        "optimistic weights",
        partial(SelfPlay, rule=rules.optimistic_weights),
        ("start", "step"),
        normal_form=True,
    ),
    "replicator": Dynamic(
        "replicator dynamics",
        partial(SelfPlay, rule=rules.replicator),
        ("start", "step", "populations"),
        normal_form=True,
    ),
    "cfr": Dynamic("CFR+", _PLUS),
    "plain-cfr": Dynamic("CFR", _PLAIN, ("alternating",)),
    "discounted-cfr": Dynamic(
        "discounted CFR",
        partial(SelfPlay, rule=rules.discounted_rule, power=rules.GAMMA, alternating=True),
    ),
    "predictive-cfr": Dynamic("predictive CFR+", rules.begin_predictive, ("prediction", "power")),
}
USERS_RULE = Dynamic("your own rule", rules.begin_users_rule, ("alternating", "power", "options"))
SPELLINGS = {"regret-matching+": "regret-matching", "cfr+": "cfr"}
PUBLISHED_PREDICTIVE = (1, 2)  # the prediction and the power of Farina, Kroer and Sandholm


def is_users(method: str) -> bool:
    """Return whether this names a user's rule, as `rule.py:name` does."""
    return ":" in method


def dynamic(method: str) -> Dynamic:
    """Look up a dynamic, and refuse an unknown name."""
    if is_users(method):
        return USERS_RULE
    if method not in DYNAMICS:
        raise InputError(unknown("method", method, DYNAMICS))
    return DYNAMICS[method]


def title(run: Run) -> str:
    """Name what is run. Only the published settings get the name from the literature."""
    if run.method == "predictive-cfr" and (run.prediction, run.power) != PUBLISHED_PREDICTIVE:
        return f"CFR+, prediction {exact.as_typed(run.prediction)}, power {exact.as_typed(run.power)}"
    if run.populations == 1:
        return "one-population replicator"
    return DYNAMICS[run.method].title if run.method in DYNAMICS else run.method


def label(run: Run) -> str:
    """Return what tables and legends call a run: its name if it was given one, or else its `title`."""
    is_unnamed = SPELLINGS.get(run.name, run.name) == run.method
    return title(run) if is_unnamed else run.name
