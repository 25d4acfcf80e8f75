"""The halved problem of find-the-square, and an exhaustive search for colour classes that cover much.

The n-cube's problem is twice this one: colour the (n-1)-cube with n colours, and count the colours in each
closed neighbourhood, which is a vertex and its n - 1 neighbours. A colour class covers the vertices whose
closed neighbourhood meets it. f(k) is the most that k vertices can cover. docs/find-the-square.md has the
whole proof.

A vertex is the integer whose bits are its coordinates, so its neighbours are v XOR 2^bit. A set of vertices
is a mask, whose bit v is set if v is a member. Masks are uint64, since the 6-cube's last vertex is bit 63.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from matrixgames.runtime.compiled import compiled, is_worth_loading

WORD = 64  # a class must fit in one machine word to be searched exhaustively
_ALL = 2**62
_SET_SECONDS = 1e-9  # what Python takes for each set of the size sought; nearly all are pruned unseen


def vertex_count(n: int) -> int:
    """The number of vertices of the half cube."""
    return 1 << (n - 1)


def generators(n: int) -> list[int]:
    """The n words g for which v XOR g is in the closed neighbourhood of v."""
    return [0, *(1 << bit for bit in range(n - 1))]


def mask(vertices: Iterable[int]) -> int:
    """The mask of a set of vertices."""
    return sum(1 << vertex for vertex in vertices)


@cache
def neighbourhoods(n: int) -> np.ndarray:
    """The mask of each vertex's closed neighbourhood."""
    return np.array([mask(v ^ g for g in generators(n)) for v in range(vertex_count(n))], dtype=np.uint64)


def coverage(classes: np.ndarray, n: int) -> np.ndarray:
    """How many vertices each class covers."""
    return np.count_nonzero(classes[:, None] & neighbourhoods(n), axis=1)


def colouring_of(classes: Sequence[int], n: int) -> np.ndarray:
    """Give each vertex the number of its class. Vertices in none of the classes get the last colour."""
    colours = np.full(vertex_count(n), n - 1)
    for colour, members in enumerate(classes):
        colours[[vertex for vertex in range(vertex_count(n)) if members >> vertex & 1]] = colour
    return colours


def doubled(colours: np.ndarray) -> tuple[int, ...]:
    """The colouring of the n-cube that ignores the last coin. It scores twice as much."""
    return tuple(colours.tolist()) * 2


@cache
def coverage_maxima(n: int) -> tuple[int, ...]:
    """Find f(0), f(1), ..., up to the first that covers all vertices."""
    maxima = [0]
    while maxima[-1] < vertex_count(n):
        best = maxima[-1]
        while len(better := _representatives(n, len(maxima), best + 1, wanted=1)):
            best = int(coverage(better, n).max())
        maxima.append(best)
    return tuple(maxima)


def class_orbits(n: int, size: int, covered: int) -> list[np.ndarray]:
    """List every class of `size` vertices that covers at least `covered`, as one sorted array for each orbit.

    The symmetries of the cube are its translations, combined with the permutations of its coordinates.
    """
    orbits = []
    remaining = np.unique(_representatives(n, size, covered, _ALL))
    while len(remaining):
        orbit = remaining[:1]
        for bit in range(n - 1):
            orbit = np.union1d(orbit, _exchanged(orbit, n, 0, 1 << bit))
        # Each permutation of 0..j is one of 0..j-1, followed by at most one exchange (i j).
        for j in range(n - 1):
            swapped = [_exchanged(orbit, n, 1 << i, 1 << j) for i in range(j)]
            orbit = np.unique(np.concatenate([orbit, *swapped]))
        orbits.append(orbit)
        remaining = np.setdiff1d(remaining, orbit, assume_unique=True)
    return orbits


def _exchanged(classes: np.ndarray, n: int, low: int, high: int) -> np.ndarray:
    """Exchange the coordinates with the bits `low` and `high`, or flip `high` if `low` is 0.

    That swaps each vertex v that has `low` and not `high` with v + high - low. So it is a delta swap of the
    masks: where two such bits differ, both are flipped.
    """
    lower = np.uint64(mask(v for v in range(vertex_count(n)) if v & (low | high) == low))
    delta = np.uint64(high - low)
    differing = (classes ^ (classes >> delta)) & lower
    return classes ^ differing ^ (differing << delta)


def _representatives(n: int, size: int, covered: int, wanted: int) -> np.ndarray:
    """Find at least one class of each orbit in `class_orbits`, unless `wanted` classes are found first."""
    vertices = range(vertex_count(n))
    if covered > min(n * size, len(vertices)):
        return np.array([], dtype=np.uint64)
    if size <= 1:
        return np.array([size], dtype=np.uint64)  # the empty set, or {0}
    lacking = np.array([mask(v for v in vertices if not v >> bit & 1) for bit in range(n - 1)], np.uint64)
    seconds = math.comb(len(vertices), size) * _SET_SECONDS
    extend = compiled(_extend) if is_worth_loading("colour classes", seconds) else _extend
    classes: list[int] = []
    # A symmetry takes a closest pair of the class to 0 and 0..01..1.
    for distance in range(1, n):
        second = (1 << distance) - 1
        classes += extend(neighbourhoods(n), _far_from(n, distance), lacking, second, size, covered, wanted)
        if len(classes) >= wanted:
            break
    return np.array(classes, dtype=np.uint64)


@cache
def _far_from(n: int, distance: int) -> np.ndarray:
    """For each vertex, the mask of those that are at least this Hamming distance from it."""
    vertices = range(vertex_count(n))
    far = [mask(u for u in vertices if (u ^ v).bit_count() >= distance) for v in vertices]
    return np.array(far, dtype=np.uint64)


def _extend(
    near: np.ndarray, far: np.ndarray, lacking: np.ndarray, second: int, size: int, target: int, wanted: int
) -> list:
    """Find the classes that hold 0 and `second`, have members `far` apart, and cover at least `target`.

    This is branch and bound. `near` has the closed neighbourhoods, and `lacking[bit]` is the set of vertices
    that lack this bit.
    """
    n, lowest_bit = len(lacking) + 1, np.uint64(1)

    def count(vertices: np.uint64) -> int:
        total = 0
        while vertices:  # each turn clears the lowest set bit; the compiler makes this one instruction
            vertices &= vertices - lowest_bit
            total += 1
        return total

    def first(vertices: np.uint64) -> int:
        return count(~vertices & (vertices - lowest_bit))  # the zeros below the lowest set bit

    classes: list = []
    pair = lowest_bit | (lowest_bit << np.uint64(second))
    stack = [(pair, near[0] | near[second], far[0] & far[second], size - 2)]
    while stack and len(classes) < wanted:
        members, covered, allowed, missing = stack.pop()
        # Take one allowed vertex and go on. The branch that leaves it out waits on the stack.
        while count(covered) + n * missing >= target:
            if missing == 0:
                classes.append(members)
                break
            coverable = allowed
            for bit in range(n - 1):  # setting or clearing a coordinate moves a vertex by 2^bit places
                step = lowest_bit << np.uint64(bit)
                coverable |= ((allowed & lacking[bit]) << step) | ((allowed >> step) & lacking[bit])
            if not allowed or count(covered | coverable) < target:
                break
            # Branching on the first vertex that may yet be covered makes the two bounds above prune early.
            unsettled = coverable & ~covered
            vertex = first(allowed & near[first(unsettled)] if unsettled else allowed)
            member = lowest_bit << np.uint64(vertex)
            stack.append((members, covered, allowed & ~member, missing))
            members |= member
            covered |= near[vertex]
            allowed &= far[vertex]
            missing -= 1
    return classes
