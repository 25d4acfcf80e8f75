"""Exhaustive search for the colour classes of a given size that cover many vertices.

Sets of vertices are uint64 masks: the 6-cube's last vertex is bit 63.
"""

import math
from functools import cache

import numpy as np

from matrixgames.checks.colouring import half_cube
from matrixgames.runtime.compiled import compiled, is_worth_loading

_ALL = 2**62
_SET_SECONDS = 1e-9  # what Python takes for each set of the size sought; nearly all are pruned unseen


@cache
def coverage_maxima(n: int) -> tuple[int, ...]:
    """Find f(0), f(1), ..., the most that so many vertices can cover, up to the first that covers all."""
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
    """Find at least one class of each orbit, unless `wanted` classes are found first."""
    vertices = range(half_cube.size(n))
    if covered > min(n * size, len(vertices)):
        return np.array([], dtype=np.uint64)
    if size <= 1:
        return np.array([size], dtype=np.uint64)
    balls = half_cube.balls(n)
    faces = [half_cube.mask(v for v in vertices if not v >> bit & 1) for bit in range(n - 1)]
    zeros = np.array(faces, dtype=np.uint64)
    seconds = math.comb(len(vertices), size) * _SET_SECONDS
    extend = compiled(_extend) if is_worth_loading("colour classes", seconds) else _extend
    found: list[int] = []
    # A symmetry takes a closest pair of the class to 0 and 0..01..1.
    for distance in range(1, n):
        found += extend(balls, _at_least(n, distance), zeros, (1 << distance) - 1, size, covered, wanted)
        if len(found) >= wanted:
            break
    return np.array(found, dtype=np.uint64)


@cache
def _at_least(n: int, distance: int) -> np.ndarray:
    """For each vertex, the mask of those that are at least so far from it."""
    vertices = range(half_cube.size(n))
    far = [half_cube.mask(u for u in vertices if (u ^ v).bit_count() >= distance) for v in vertices]
    return np.array(far, dtype=np.uint64)


def _extend(
    balls: np.ndarray, far: np.ndarray, zeros: np.ndarray, second: int, size: int, target: int, wanted: int
) -> list:
    """The classes that hold 0 and `second`, whose members are `far` apart, and that cover at least `target`.

    `zeros[bit]` is the set of vertices that lack this bit.
    """
    n, one = len(zeros) + 1, np.uint64(1)

    def count(vertices: np.uint64) -> int:
        total = 0
        while vertices:  # the compiler turns this loop into one instruction
            vertices &= vertices - one
            total += 1
        return total

    def first(vertices: np.uint64) -> int:
        return count(~vertices & (vertices - one))

    found: list = []
    stack = [(one | one << np.uint64(second), balls[0] | balls[second], far[0] & far[second], size - 2)]
    while stack and len(found) < wanted:
        members, covered, allowed, left = stack.pop()
        # Take one allowed vertex and go on; the branch that leaves it out waits on the stack.
        while count(covered) + n * left >= target:
            if left == 0:
                found.append(members)
                break
            coverable = allowed
            for bit in range(n - 1):
                step = one << np.uint64(bit)
                coverable |= (allowed & zeros[bit]) << step | (allowed >> step) & zeros[bit]
            if not allowed or count(covered | coverable) < target:
                break
            # Settling the first open vertex makes the two tests above bite early.
            unsettled = coverable & ~covered
            vertex = first(allowed & balls[first(unsettled)] if unsettled else allowed)
            member = one << np.uint64(vertex)
            stack.append((members, covered, allowed & ~member, left))
            members |= member
            covered |= balls[vertex]
            allowed &= far[vertex]
            left -= 1
    return found
