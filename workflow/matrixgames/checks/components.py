"""Which extreme equilibria are connected."""

from collections.abc import Sequence

from matrixgames.games.choices import Profile


def components(profiles: Sequence[Profile]) -> list[int]:
    """Number each extreme equilibrium's component, from 1. Two that share a strategy are connected."""
    sharing: dict[tuple, list[int]] = {}
    for index, profile in enumerate(profiles):
        for key in enumerate(profile):
            sharing.setdefault(key, []).append(index)
    numbers, count = [0] * len(profiles), 0
    for first in range(len(profiles)):
        if numbers[first]:
            continue
        count += 1
        stack = [first]
        while stack:
            index = stack.pop()
            if not numbers[index]:
                numbers[index] = count
                stack.extend(other for key in enumerate(profiles[index]) for other in sharing.pop(key, []))
    return numbers
