"""Run a learning dynamic."""

import math
import numbers
from typing import Any

from matrixgames.errors import InputError, quoted
from matrixgames.games import convert
from matrixgames.learning import play as learning
from matrixgames.learning.fictitious import Rules
from matrixgames.learning.trace import CHECKPOINTS, Trace


def play(
    A: Any,
    B: Any = None,
    *,
    iterations: int = 1000,
    method: str = "fictitious",
    start: tuple[int, int] = (0, 0),
    ties: str = "lowest",
    alternating: bool = False,
    checkpoints: int = CHECKPOINTS,
) -> Trace:
    """Run a learning dynamic: "fictitious", "regret-matching" or "cfr"."""
    try:
        row, column = start
    except (TypeError, ValueError):
        raise InputError(f"start must be a pair (row, column), not {quoted(start)}") from None
    rules = Rules((_whole("start", row, 0), _whole("start", column, 0)), ties, alternating)
    counts = _whole("iterations", iterations, 1), _whole("checkpoints", checkpoints, 1)
    return learning.play(convert.explicit(convert.as_game(A, B)), method, *counts, rules)


def _whole(name: str, value: Any, least: int) -> int:
    if not (isinstance(value, numbers.Real) and least <= value < math.inf and value == int(value)):  # type: ignore
        raise InputError(f"{name} must be a whole number from {least} up, not {quoted(value)}")
    return int(value)  # type: ignore
