"""The upper bound on a colouring's score, in exact arithmetic and without HiGHS."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from matrixgames.checks import half_cube

# A record of the bound's evidence. It stands apart so that a table can name it without the search.


@dataclass(frozen=True)
class ClassCount:
    size: int
    covered: int
    loss: int
    labelled: int
    orbits: int


# The loss of a colour class, and the list of all classes that lose little.
#
# Take a line that lies on or above every f(k). A class's loss is how far its coverage falls below that
# line, and a colouring scores a fixed ceiling minus the losses of its classes.


@dataclass(frozen=True)
class Line:
    n: int
    intercept: int
    slope: int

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
class Kind:
    """The classes of one size and loss."""

    size: int
    loss: int
    masks: np.ndarray  # orbit after orbit
    orbit_starts: list[int]


def lowest_line(n: int) -> Line:
    """Of the lines with a whole slope that lie on or above every f(k), the one with the lowest ceiling."""
    maxima = half_cube.coverage_maxima(n)
    lines = []
    for slope in range(n + 1):
        intercept = max(covered - slope * size for size, covered in enumerate(maxima))
        lines.append(Line(n, intercept, slope))
    return min(lines, key=lambda line: line.ceiling)


def list_kinds(line: Line, most: int) -> list[Kind]:
    """All classes that lose at most `most`: the least loss first, and within a loss the largest."""
    orbits = defaultdict(list)
    for size in range(half_cube.vertex_count(line.n) + 1):
        if line.least_loss(size) <= most:
            for orbit in half_cube.class_orbits(line.n, size, line.height(size) - most):
                loss = int(line.losses(orbit[:1])[0])
                orbits[size, loss].append(orbit)
    found = []
    for (size, loss), own in orbits.items():
        starts = np.cumsum([0, *map(len, own[:-1])]).tolist()
        found.append(Kind(size, loss, np.concatenate(own), starts))
    return sorted(found, key=lambda kind: (kind.loss, -kind.size))


# Close the gap: search all ways to pack n classes of small loss into the half cube.
#
# Classes are chosen in the order of their kinds, so each loses at least as much as the one before. The last
# class is not chosen: it is whatever the others leave.

# For each kind that may still be chosen, by its index: the classes of it that are not yet ruled out.
Options = dict[int, np.ndarray]


@dataclass(frozen=True)
class Packing:
    better: np.ndarray | None  # a colouring that beats the incumbent; None proves that there is none
    counts: tuple[ClassCount, ...]
    nodes: int


def beat(n: int, incumbent: int) -> Packing:
    """Look for a colouring of the half cube that scores more than `incumbent`."""
    line = lowest_line(n)
    allowance = line.ceiling - incumbent - 1
    packing = Packing(None, (), 0)
    # Only the last class can lose more than half the allowance.
    # The last round is the proof; the earlier ones are far cheaper, and often find a better colouring.
    for most in range(allowance // 2 + 1):
        packing = _pack(line, list_kinds(line, most), allowance)
        if packing.better is not None:
            break
    return packing


def _pack(line: Line, kinds: list[Kind], allowance: int) -> Packing:
    search = _Search(line, kinds)
    everything = half_cube.mask(range(half_cube.vertex_count(line.n)))
    options = {index: kind.masks for index, kind in enumerate(kinds)}
    chosen = search.complete([], everything, options, allowance)
    counts = []
    for kind in kinds:
        covered = line.height(kind.size) - kind.loss
        counts.append(ClassCount(kind.size, covered, kind.loss, len(kind.masks), len(kind.orbit_starts)))
    better = half_cube.colouring_of(chosen, line.n) if chosen else None
    return Packing(better, tuple(counts), search.nodes)


class _Search:
    """A depth-first search. `free` holds the uncoloured vertices, and `spare` the loss still allowed."""

    def __init__(self, line: Line, kinds: list[Kind]) -> None:
        self.line, self.kinds = line, kinds
        self.nodes = 0
        self.next_kinds = cache(self._next_kinds)

    def complete(self, chosen: list[int], free: int, options: Options, spare: int) -> list[int] | None:
        """All classes but the last of a colouring that begins with `chosen`, if there is one."""
        self.nodes += 1
        left = self.line.n - len(chosen)
        usable = [index for index in self.next_kinds(free.bit_count(), left, spare) if index in options]
        for index in usable:
            options[index] = _inside(options[index], free)

        for index in usable:
            kind, masks = self.kinds[index], options[index]
            if left == 2:
                last_losses = self.line.losses(np.uint64(free) ^ masks)
                fitting = masks[kind.loss + last_losses <= spare]
                if len(fitting):
                    return [*chosen, int(fitting[0])]
                continue
            # A symmetry takes the first class to the first member of its orbit.
            for position in range(len(masks)) if chosen else kind.orbit_starts:
                mask = int(masks[position])
                later = {other: own for other, own in options.items() if other > index}
                later[index] = masks[position:]
                if done := self.complete([*chosen, mask], free ^ mask, later, spare - kind.loss):
                    return done
        return None

    def _next_kinds(self, vertices: int, left: int, spare: int) -> list[int]:
        """The kinds that can come next if `left` classes are to hold so many vertices, by sizes alone."""
        found = []
        for index, kind in enumerate(self.kinds):
            if kind.size > vertices or kind.loss * left > spare:
                continue
            if left == 2:
                fits = kind.loss + self.line.least_loss(vertices - kind.size) <= spare
            else:
                following = self.next_kinds(vertices - kind.size, left - 1, spare - kind.loss)
                fits = any(other >= index for other in following)
            if fits:
                found.append(index)
        return found


def _inside(masks: np.ndarray, vertices: int) -> np.ndarray:
    return masks[masks & np.uint64(vertices) == masks]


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
    return half_cube.vertex_count(n) <= half_cube.WORD


def coverage_bounds(n: int) -> tuple[int, ...]:
    """Bound what k vertices can cover, for k = 0, 1, ..., up to the first k that may cover all."""
    if searchable(n):
        return half_cube.coverage_maxima(n)
    everything = half_cube.vertex_count(n)
    bounds = [0]
    while bounds[-1] < everything:
        k = len(bounds)
        # Closed neighbourhoods of odd size cannot be tiled by pairs: see docs/find-the-square.md.
        parity = (everything + (n - 1) * k) // 2 if n % 2 else everything
        bounds.append(min(n * k, parity, everything))
    return tuple(bounds)


def best_split(bounds: Sequence[int], n: int) -> int:
    """The largest sum of bounds over n class sizes that add up to at most the half cube's size."""
    best = np.zeros(half_cube.vertex_count(n) + 1, dtype=np.int64)  # by the number of vertices available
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
    maxima = half_cube.coverage_maxima(n) if searchable(n) else ()
    size_bound = 2 * by_class_sizes(n)
    if score >= size_bound:
        return Evidence(size_bound, maxima, size_bound), None
    if not searchable(n):
        return Evidence(size_bound, maxima, size_bound, outcome="out of reach"), None
    result = beat(n, score // 2)
    most, outcome = (score, "nothing better") if result.better is None else (size_bound, "found better")
    return Evidence(most, maxima, size_bound, result.counts, outcome, result.nodes), result.better
