"""The halved problem: colour the (n-1)-cube, counting the colours in closed neighbourhoods.

A colour class is a set of vertices, held as a bit mask.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

# A class must fit in one machine word to be searched exhaustively.
WORD = 64


def size(n: int) -> int:
    return 1 << (n - 1)


def generators(n: int) -> list[int]:
    """Adding one of these to a vertex gives a member of its closed neighbourhood."""
    return [0, *(1 << bit for bit in range(n - 1))]


def mask(vertices: Iterable[int]) -> int:
    return sum(1 << vertex for vertex in vertices)


@cache
def balls(n: int) -> np.ndarray:
    return np.array([mask(v ^ g for g in generators(n)) for v in range(size(n))], dtype=np.uint64)


def coverage(classes: np.ndarray, n: int) -> np.ndarray:
    """How many vertices have a member of the class in their closed neighbourhood."""
    return np.count_nonzero(classes[:, None] & balls(n), axis=1)


def colouring_of(classes: Sequence[int], n: int) -> np.ndarray:
    """Vertices in none of the classes get the last colour."""
    colours = np.full(size(n), n - 1)
    for colour, members in enumerate(classes):
        colours[[vertex for vertex in range(size(n)) if members >> vertex & 1]] = colour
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
    lower = np.uint64(mask(v for v in range(size(n)) if v & (low | high) == low))
    distance = np.uint64(high - low)
    differing = (classes ^ classes >> distance) & lower
    return classes ^ differing ^ differing << distance
