"""The questions that can be asked of a game. Each is one file here, and one line in NAMES."""

import importlib
from functools import cache

from matrixgames.concepts.concept import Concept
from matrixgames.core.errors import InputError, unknown

NAMES = (
    "nash",
    "ranges",
    "max-entropy",
    "correlated",
    "stackelberg",
    "sequential",
    "evaluate",
    "undominated",
    "find-the-square",
)


def module_name(name: str) -> str:
    if name not in NAMES:
        raise InputError(unknown("concept", name, NAMES))
    return f"matrixgames.concepts.{name.replace('-', '_')}"


@cache
def load(name: str) -> Concept:
    # By name, so that an experiment depends on the source of its own concepts alone.
    concept: Concept = importlib.import_module(module_name(name)).CONCEPT
    return concept
