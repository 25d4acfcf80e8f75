"""Which items of a long list are shown."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """Pick at most so many items, evenly spaced from the first to the last."""
    step = (len(items) - 1) / max(most - 1, 1)
    return list(items) if len(items) <= most else [items[round(k * step)] for k in range(most)]
