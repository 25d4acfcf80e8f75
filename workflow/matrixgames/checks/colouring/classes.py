"""Exhaustive search for the colour classes of a given size that cover many vertices."""

from functools import cache

import numpy as np

from matrixgames.checks.colouring import half_cube
from matrixgames.compiled import kernel

_ALL = 2**62


@cache
def coverage_maxima(n: int) -> tuple[int, ...]:
    """f(0), f(1), ..., the most that so many vertices can cover, up to the first that covers all."""
    maxima = [0]
    while maxima[-1] < half_cube.size(n):
        best = maxima[-1]
        while len(better := _seeds(n, len(maxima), best + 1, wanted=1)):
            best = int(half_cube.coverage(better, n).max())
        maxima.append(best)
    return tuple(maxima)


def class_orbits(n: int, size: int, covered: int) -> list[np.ndarray]:
    """Every class of `size` vertices that covers at least `covered`, grouped by symmetry."""
    return half_cube.orbits(_seeds(n, size, covered, _ALL), n)


def _seeds(n: int, size: int, covered: int, wanted: int) -> np.ndarray:
    """At least one class of each orbit, unless `wanted` classes are found first."""
    vertices = range(half_cube.size(n))
    if covered > min(n * size, len(vertices)):
        return np.array([], dtype=np.uint64)
    if size <= 1:
        return np.array([size], dtype=np.uint64)
    balls = half_cube.balls(n).view(np.int64)
    zeros = _signed([half_cube.mask(v for v in vertices if not v >> bit & 1) for bit in range(n - 1)])
    found: list[int] = []
    # A symmetry takes a closest pair of the class to 0 and 0..01..1.
    for distance in range(1, n):
        near = _signed(
            [half_cube.mask(u for u in vertices if (u ^ v).bit_count() < distance) for v in vertices]
        )
        found += _extend(balls, near, zeros, (1 << distance) - 1, size, covered, wanted)
        if len(found) >= wanted:
            break
    return np.array(found, dtype=np.int64).view(np.uint64)


def _signed(masks: list[int]) -> np.ndarray:
    return np.array(masks, dtype=np.uint64).view(np.int64)


@kernel
def _count(word: int) -> int:
    count = 0
    while word:  # the compiler turns this loop into one instruction
        word &= word - 1
        count += 1
    return count


@kernel
def _extend(
    balls: np.ndarray, near: np.ndarray, zeros: np.ndarray, second: int, size: int, target: int, wanted: int
) -> list[int]:
    """The classes that hold 0 and `second`, with no member `near` another, and cover at least `target`."""
    n = len(zeros) + 1
    everything = -1 if len(balls) == 64 else (1 << len(balls)) - 1
    found = [0][:0]
    stack = [(1 | 1 << second, balls[0] | balls[second], everything & ~near[0] & ~near[second], size - 2)]
    while stack and len(found) < wanted:
        members, covered, allowed, left = stack.pop()
        # Take one allowed vertex and go on; the branch that leaves it out waits on the stack.
        while _count(covered) + n * left >= target:
            if left == 0:
                found.append(members)
                break
            coverable = allowed
            for bit in range(n - 1):
                coverable |= (allowed & zeros[bit]) << (1 << bit) | (allowed >> (1 << bit)) & zeros[bit]
            if allowed == 0 or _count(covered | coverable) < target:
                break
            # Settling the first open vertex makes the two tests above bite early.
            options, unsettled = allowed, coverable & ~covered
            if unsettled:
                options &= balls[_count((unsettled & -unsettled) - 1)]
            vertex = _count((options & -options) - 1)
            stack.append((members, covered, allowed & ~(1 << vertex), left))
            members |= 1 << vertex
            covered |= balls[vertex]
            allowed &= ~near[vertex]
            left -= 1
    return found
