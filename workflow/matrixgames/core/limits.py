"""Sizes past which input is refused before memory is allocated for it. docs/files.md lists them."""

from collections.abc import Sequence
from typing import TypeVar

from matrixgames.core.errors import LimitError

FILE_BYTES = 200_000_000
EXPONENT = 5_000
DIGITS = 100_000
TREE_DEPTH = 10_000
TREE_NODES = 2_000_000
STATES = 12_000_000
BRANCHES = 100_000_000  # of a game of states
BRANCHES_IN_CELL = 1_000_000
STATE_MEGABYTES = 4_000
EXACT_STATE_DIGITS = 1_000  # past which a game of states is not refused, but gets bounds
CELLS = 25_000_000
STRATEGIES = 200_000
LISTED = 1_000_000  # strategies in a list of an implicit game
TROOPS = 1_000  # in a Blotto game that is no matrix
PLAYS = 10**12
CASES = 100_000
SQUARES = 16


def require(what: str, size: int, limit: int) -> None:
    """Raise LimitError if there are more of something than the limit allows."""
    if size > limit:
        shown = f"{size:,}" if size < 10**18 else f"over 10^{int((size.bit_length() - 1) * 0.30102)}"
        raise LimitError(f"too many {what}: {shown}, where the limit is {limit:,}")


Item = TypeVar("Item")


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """Pick at most so many items, evenly spaced from the first to the last."""
    step = (len(items) - 1) / max(most - 1, 1)
    return list(items) if len(items) <= most else [items[round(k * step)] for k in range(most)]
