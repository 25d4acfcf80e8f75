"""Which items of a long list are shown."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """Pick at most so many items, evenly spaced from the first to the last."""
    return [items[k] for k in np.unique(np.linspace(0, len(items) - 1, most).round().astype(int))]
