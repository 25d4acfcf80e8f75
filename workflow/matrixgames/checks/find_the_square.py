"""Prove an upper bound on the score of any colouring of the n-cube, in integers and without a solver.

In the halved problem of `half_cube`, a colouring scores the sum of what its n classes cover. The first bound
is the largest sum of f(k) over n class sizes. If a gap remains, take a line that lies on or above every f(k).
The loss of a class is how far its coverage falls below that line, so a colouring scores a fixed ceiling minus
the losses of its classes. A better colouring would pack classes of small loss, and all such packings are
searched. docs/find-the-square.md walks through the proof for n = 7.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from matrixgames.checks import half_cube


@dataclass(frozen=True)
class ClassCount:
    """How many colour classes have this size and loss, in all and up to symmetry."""

    size: int
    covered: int
    loss: int
    labelled: int
    orbits: int


@dataclass(frozen=True)
class Evidence:
    """Why no colouring of the n-cube scores more than `upper_bound`."""

    upper_bound: int
    maxima: tuple[int, ...]  # f(0), f(1), ... if they were searched; empty where they are bounded by counting
    size_bound: int  # the bound from class sizes alone
    class_counts: tuple[ClassCount, ...] = ()
    outcome: str = "not needed"  # of the packing search; else "nothing better" or "out of reach"
    nodes: int = 0  # that the packing search visited


@cache  # the solver asks it, and then the check
def examine(n: int, score: int) -> tuple[Evidence, np.ndarray | None]:
    """Prove the best bound within reach, given a score that some colouring attains.

    Also return any better colouring of the half cube that turns up.

    Example:
        >>> examine(5, 136)[0].upper_bound
        136
    """
    maxima = half_cube.coverage_maxima(n) if is_searchable(n) else ()
    size_bound = 2 * by_class_sizes(n)
    if score >= size_bound:
        return Evidence(size_bound, maxima, size_bound), None
    if not is_searchable(n):
        return Evidence(size_bound, maxima, size_bound, outcome="out of reach"), None
    better, counts, nodes = beat(n, score // 2)
    bound, outcome = (score, "nothing better") if better is None else (size_bound, "found better")
    return Evidence(bound, maxima, size_bound, counts, outcome, nodes), better


# The bound from class sizes


def is_searchable(n: int) -> bool:
    """Whether the half cube is small enough for exhaustive search."""
    return half_cube.vertex_count(n) <= half_cube.WORD


def counting_bounds(n: int) -> tuple[int, ...]:
    """Bound f(0), f(1), ... without a search, up to the first k that may cover all N vertices.

    Each member covers n vertices. For odd n, also f(k) <= (N + (n - 1) k) / 2. To see that, let x lie
    outside a class that covers c vertices. The closed neighbourhood of x meets that of each member in 0 or
    2 vertices, but has odd size, so it holds a vertex that is not covered exactly once. An uncovered vertex
    serves n such x, and one that is covered m >= 2 times serves n - m <= (n - 2)(m - 1). The excesses m - 1
    add up to n k - c. So N - k <= n (N - c) + (n - 2)(n k - c), which is the bound.
    """
    N, bounds = half_cube.vertex_count(n), [0]
    while bounds[-1] < N:
        k = len(bounds)
        bounds.append(min(n * k, N, (N + (n - 1) * k) // 2 if n % 2 else N))
    return tuple(bounds)


@cache
def by_class_sizes(n: int) -> int:
    """The most that the half cube can score, if each class covers as much as its size allows."""
    bounds = half_cube.coverage_maxima(n) if is_searchable(n) else counting_bounds(n)
    # A knapsack: best[v] is the most that the classes so far cover with at most v members in all.
    best = np.zeros(half_cube.vertex_count(n) + 1, dtype=np.int64)
    for _ in range(n):
        previous = best.copy()
        for size, covered in enumerate(bounds[1:], 1):
            np.maximum(best[size:], previous[:-size] + covered, out=best[size:])
    return int(best[-1])


# The classes of small loss


@dataclass(frozen=True)
class _Line:
    """A line that lies on or above every f(k)."""

    n: int
    intercept: int
    slope: int

    @staticmethod
    def lowest(n: int) -> "_Line":
        """Of such lines with a whole slope, the one with the lowest ceiling."""
        maxima = half_cube.coverage_maxima(n)
        intercepts = [max(f - slope * k for k, f in enumerate(maxima)) for slope in range(n + 1)]
        lines = (_Line(n, intercept, slope) for slope, intercept in enumerate(intercepts))
        return min(lines, key=lambda line: line.ceiling)

    @property
    def ceiling(self) -> int:
        """The score of a colouring whose classes lose nothing."""
        return self.n * self.intercept + self.slope * half_cube.vertex_count(self.n)

    def height(self, size: int) -> int:
        return self.intercept + self.slope * size

    def least_loss(self, size: int) -> int:
        maxima = half_cube.coverage_maxima(self.n)
        return self.height(size) - maxima[min(size, len(maxima) - 1)]

    def losses(self, masks: np.ndarray) -> np.ndarray:
        sizes = np.bitwise_count(masks).astype(np.int64)
        return self.intercept + self.slope * sizes - half_cube.coverage(masks, self.n)


@dataclass(frozen=True)
class _Kind:
    """The classes of one size and loss."""

    size: int
    loss: int
    masks: np.ndarray  # orbit after orbit
    orbit_starts: list[int]


def _kinds(line: _Line, largest_loss: int) -> list[_Kind]:
    """List all classes up to this loss: the least loss first, and within a loss the largest."""
    orbits_by_kind = defaultdict(list)
    for size in range(half_cube.vertex_count(line.n) + 1):
        if line.least_loss(size) <= largest_loss:
            for orbit in half_cube.class_orbits(line.n, size, line.height(size) - largest_loss):
                orbits_by_kind[size, int(line.losses(orbit[:1])[0])].append(orbit)
    kinds = [
        _Kind(size, loss, np.concatenate(orbits), np.cumsum([0, *map(len, orbits[:-1])]).tolist())
        for (size, loss), orbits in orbits_by_kind.items()
    ]
    return sorted(kinds, key=lambda kind: (kind.loss, -kind.size))


# The packing search


def beat(n: int, score: int) -> tuple[np.ndarray | None, tuple[ClassCount, ...], int]:
    """Look for a colouring of the half cube with a higher score. None proves that there is none.

    Also return the counts of the classes that were tried, and the number of nodes of the search.
    """
    line, all_vertices = _Line.lowest(n), half_cube.mask(range(half_cube.vertex_count(n)))
    allowance = line.ceiling - score - 1  # the total loss that a better colouring may have
    # Only the last class can lose more than half the allowance, so the last round is the proof. The earlier
    # ones are far cheaper, and often find a better colouring.
    search, classes = _Packing(line, []), None
    for largest_loss in range(allowance // 2 + 1):
        search = _Packing(line, _kinds(line, largest_loss))
        candidates = {index: kind.masks for index, kind in enumerate(search.kinds)}
        if classes := search.complete([], all_vertices, candidates, allowance):
            break
    counts = tuple(
        ClassCount(
            kind.size, line.height(kind.size) - kind.loss, kind.loss, len(kind.masks), len(kind.orbit_starts)
        )
        for kind in search.kinds
    )
    return half_cube.colouring_of(classes, n) if classes else None, counts, search.nodes


class _Packing:
    """A depth-first search for n disjoint classes whose losses stay within an allowance.

    Classes are chosen in the order of their kinds, so each loses at least as much as the one before. The
    last class is not chosen: it is whatever the others leave.
    """

    def __init__(self, line: _Line, kinds: Sequence[_Kind]) -> None:
        self.line, self.kinds = line, kinds
        self.nodes = 0
        self.next_kinds = cache(self._next_kinds)

    def complete(
        self, chosen: list[int], uncoloured: int, candidates: dict[int, np.ndarray], allowance: int
    ) -> list[int] | None:
        """Find all classes but the last of a colouring that begins with `chosen`, if there is one.

        `candidates` maps the index of each kind that may still be chosen to its classes that are left.
        """
        self.nodes += 1
        missing = self.line.n - len(chosen)
        usable = [k for k in self.next_kinds(uncoloured.bit_count(), missing, allowance) if k in candidates]
        for k in usable:
            masks = candidates[k]
            candidates[k] = masks[(masks & np.uint64(uncoloured)) == masks]  # the subsets of `uncoloured`

        for k in usable:
            kind, masks = self.kinds[k], candidates[k]
            if missing == 2:
                last_losses = self.line.losses(np.uint64(uncoloured) ^ masks)
                fitting = masks[kind.loss + last_losses <= allowance]
                if len(fitting):
                    return [*chosen, int(fitting[0])]
                continue
            # A symmetry takes the first class to the first member of its orbit.
            for position in range(len(masks)) if chosen else kind.orbit_starts:
                mask = int(masks[position])
                later = {index: candidates[index] for index in candidates if index > k}
                later[k] = masks[position:]
                if classes := self.complete([*chosen, mask], uncoloured ^ mask, later, allowance - kind.loss):
                    return classes
        return None

    def _next_kinds(self, vertices: int, missing: int, allowance: int) -> list[int]:
        """The kinds that may come next, by sizes alone, if the `missing` classes hold so many vertices."""
        possible = []
        for k, kind in enumerate(self.kinds):
            if kind.size > vertices or kind.loss * missing > allowance:
                continue
            if missing == 2:
                fits = kind.loss + self.line.least_loss(vertices - kind.size) <= allowance
            else:
                following = self.next_kinds(vertices - kind.size, missing - 1, allowance - kind.loss)
                fits = any(index >= k for index in following)
            if fits:
                possible.append(k)
        return possible
