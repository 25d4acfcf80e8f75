"""The halved problem: colour the (n-1)-cube, counting the colours in closed neighbourhoods.

A colour class is a set of vertices, held as a bit mask.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from matrixgames.runtime.compiled import compiled, is_worth_loading

# A class must fit in one machine word to be searched exhaustively.
WORD = 64


def vertex_count(n: int) -> int:
    return 1 << (n - 1)


def generators(n: int) -> list[int]:
    """Adding one of these to a vertex gives a member of its closed neighbourhood."""
    return [0, *(1 << bit for bit in range(n - 1))]


def mask(vertices: Iterable[int]) -> int:
    return sum(1 << vertex for vertex in vertices)


@cache
def neighbourhoods(n: int) -> np.ndarray:
    return np.array([mask(v ^ g for g in generators(n)) for v in range(vertex_count(n))], dtype=np.uint64)


def coverage(classes: np.ndarray, n: int) -> np.ndarray:
    """How many vertices have a member of the class in their closed neighbourhood."""
    return np.count_nonzero(classes[:, None] & neighbourhoods(n), axis=1)


def colouring_of(classes: Sequence[int], n: int) -> np.ndarray:
    """Vertices in none of the classes get the last colour."""
    colours = np.full(vertex_count(n), n - 1)
    for colour, members in enumerate(classes):
        colours[[vertex for vertex in range(vertex_count(n)) if members >> vertex & 1]] = colour
    return colours


def doubled(colours: np.ndarray) -> tuple[int, ...]:
    """The colouring of the n-cube that ignores the last coin. It scores twice as much."""
    return tuple(colours.tolist()) * 2


def orbits(classes: np.ndarray, n: int) -> list[np.ndarray]:
    """The images of these classes under all symmetries of the cube, one sorted array an orbit."""
    found = []
    remaining = np.unique(classes)
    while len(remaining):
        orbit = remaining[:1]
        # Translations, then the coordinate permutations by cosets: (i j) for all i < j, for each j in turn.
        for bit in range(n - 1):
            orbit = np.union1d(orbit, _exchanged(orbit, n, 0, 1 << bit))
        for j in range(n - 1):
            swapped = [_exchanged(orbit, n, 1 << i, 1 << j) for i in range(j)]
            orbit = np.unique(np.concatenate([orbit, *swapped]))
        found.append(orbit)
        remaining = np.setdiff1d(remaining, orbit, assume_unique=True)
    return found


def _exchanged(classes: np.ndarray, n: int, low: int, high: int) -> np.ndarray:
    """Exchange the vertices that have bit `low` (or no bit) and not `high` with those the other way round."""
    lower = np.uint64(mask(v for v in range(vertex_count(n)) if v & (low | high) == low))
    distance = np.uint64(high - low)
    differing = (classes ^ classes >> distance) & lower
    return classes ^ differing ^ differing << distance


# Exhaustive search for the colour classes of a given size that cover many vertices.
#
# Sets of vertices are uint64 masks: the 6-cube's last vertex is bit 63.

_ALL = 2**62
_SET_SECONDS = 1e-9  # what Python takes for each set of the size sought; nearly all are pruned unseen


@cache
def coverage_maxima(n: int) -> tuple[int, ...]:
    """Find f(0), f(1), ..., the most that so many vertices can cover, up to the first that covers all."""
    maxima = [0]
    while maxima[-1] < vertex_count(n):
        best = maxima[-1]
        while len(better := _seeds(n, len(maxima), best + 1, wanted=1)):
            best = int(coverage(better, n).max())
        maxima.append(best)
    return tuple(maxima)


def class_orbits(n: int, size: int, covered: int) -> list[np.ndarray]:
    """Every class of `size` vertices that covers at least `covered`, grouped by symmetry."""
    return orbits(_seeds(n, size, covered, _ALL), n)


def _seeds(n: int, size: int, covered: int, wanted: int) -> np.ndarray:
    """Find at least one class of each orbit, unless `wanted` classes are found first."""
    vertices = range(vertex_count(n))
    if covered > min(n * size, len(vertices)):
        return np.array([], dtype=np.uint64)
    if size <= 1:
        return np.array([size], dtype=np.uint64)
    balls = neighbourhoods(n)
    faces = [mask(v for v in vertices if not v >> bit & 1) for bit in range(n - 1)]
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
    vertices = range(vertex_count(n))
    far = [mask(u for u in vertices if (u ^ v).bit_count() >= distance) for v in vertices]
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
