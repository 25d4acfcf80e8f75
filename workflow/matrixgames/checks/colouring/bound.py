"""The upper bound on a colouring's score, in exact arithmetic and without HiGHS."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from matrixgames.checks.colouring import classes, half_cube, packing
from matrixgames.checks.colouring.counts import ClassCount


@dataclass(frozen=True)
class Evidence:
    """Why no colouring of the n-cube scores more than `upper_bound`."""

    upper_bound: int
    maxima: tuple[int, ...]  # f(0), f(1), ... if they were searched; empty where they are bounded by counting
    size_bound: int  # the bound from class sizes alone
    class_counts: tuple[ClassCount, ...] = ()
    outcome: str = "not needed"  # of the packing search; else "nothing better" or "out of reach"
    nodes: int = 0


def searchable(n: int) -> bool:
    return half_cube.size(n) <= half_cube.WORD


def coverage_bounds(n: int) -> tuple[int, ...]:
    """Bound what k vertices can cover, for k = 0, 1, ..., up to the first k that may cover all."""
    if searchable(n):
        return classes.coverage_maxima(n)
    everything = half_cube.size(n)
    bounds = [0]
    while bounds[-1] < everything:
        k = len(bounds)
        # Closed neighbourhoods of odd size cannot be tiled by pairs: see docs/find-the-square.md.
        parity = (everything + (n - 1) * k) // 2 if n % 2 else everything
        bounds.append(min(n * k, parity, everything))
    return tuple(bounds)


def best_split(bounds: Sequence[int], n: int) -> int:
    """The largest sum of bounds over n class sizes that add up to at most the half cube's size."""
    best = np.zeros(half_cube.size(n) + 1, dtype=np.int64)  # by the number of vertices available
    for _ in range(n):
        previous = best.copy()
        for size, covered in enumerate(bounds[1:], 1):
            np.maximum(best[size:], previous[:-size] + covered, out=best[size:])
    return int(best[-1])


@cache
def by_class_sizes(n: int) -> int:
    """The most that the half cube can score, if each class covers as much as its size allows."""
    return best_split(coverage_bounds(n), n)


@cache  # the search asks it, and then the check
def examine(n: int, score: int) -> tuple[Evidence, np.ndarray | None]:
    """Prove the best bound within reach, given this score. Also return any better colouring that turns up."""
    maxima = classes.coverage_maxima(n) if searchable(n) else ()
    size_bound = 2 * by_class_sizes(n)
    if score >= size_bound:
        return Evidence(size_bound, maxima, size_bound), None
    if not searchable(n):
        return Evidence(size_bound, maxima, size_bound, outcome="out of reach"), None
    result = packing.beat(n, score // 2)
    most, outcome = (score, "nothing better") if result.better is None else (size_bound, "found better")
    return Evidence(most, maxima, size_bound, result.counts, outcome, result.nodes), result.better
