"""What a dynamic declares, and the list of them. Each is the file of its name in this folder."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from matrixgames.core.errors import InputError, unknown
from matrixgames.games.forms import ExplicitGame

if TYPE_CHECKING:
    from matrixgames.learning.run import Run

METHODS = [
    "fictitious",
    "regret-matching",
    "plain-regret-matching",
    "multiplicative-weights",
    "optimistic-weights",
    "replicator",
    "cfr",
    "plain-cfr",
    "discounted-cfr",
    "predictive-cfr",
]
SPELLINGS = {"regret-matching+": "regret-matching", "cfr+": "cfr"}


class Process(Protocol):
    """A run under way."""

    iteration: int  # how many are done

    def advance(self, stop: int) -> None:
        """Go on towards this iteration, for a fraction of a second at most."""

    def plans(self) -> list[np.ndarray]:
        """Each player's average strategy, in floats, as the probability of each sequence."""

    def average(self) -> tuple[np.ndarray, np.ndarray]:
        """Each player's average strategy, as integer weights on the actions."""

    def last(self) -> tuple[np.ndarray, np.ndarray]:
        """Likewise, what each played in the last iteration."""


@dataclass(frozen=True)
class Dynamic:
    title: str  # its name in the literature
    begin: Callable[[ExplicitGame, "Run"], Process]
    options: tuple[str, ...] = ()  # those that it takes beside the ones that every run has
    normal_form: bool = False  # whether a tree is played in its normal form


def is_users(method: str) -> bool:
    """Whether this names a user's rule, as `rule.py:name` does."""
    return ":" in method


def load(method: str) -> Dynamic:
    if method not in METHODS and not is_users(method):
        raise InputError(unknown("method", method, METHODS))
    module = "user_rule" if is_users(method) else method.replace("-", "_")
    dynamic: Dynamic = importlib.import_module(f"matrixgames.learning.{module}").DYNAMIC
    return dynamic


def title(method: str) -> str:
    return load(method).title if method in METHODS else method
