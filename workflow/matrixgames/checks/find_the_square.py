"""Prove an upper bound on the score of any colouring of the n-cube, in integers and without a solver.

In the halved problem, defined below, a colouring scores the sum of what its n classes cover. The first bound
is the largest sum of f(k) over n class sizes. If a gap remains, take a line that lies on or above every f(k).
The loss of a class is how far its coverage falls below that line, so a colouring scores a fixed ceiling minus
the losses of its classes. A better colouring would pack classes of small loss, and all such packings are
searched. docs/find-the-square.md walks through the proof for n = 7.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from matrixgames.runtime.compiled import compiled, is_worth_loading

# The halved problem of find-the-square, and an exhaustive search for colour classes that cover much.
#
# The n-cube's problem is twice this one: colour the (n-1)-cube with n colours, and count the colours in each
# closed neighbourhood, which is a vertex and its n - 1 neighbours. A colour class covers the vertices whose
# closed neighbourhood meets it. f(k) is the most that k vertices can cover. docs/find-the-square.md has the
# whole proof.
#
# A vertex is the integer whose bits are its coordinates, so its neighbours are v XOR 2^bit. A set of vertices
# is a mask, whose bit v is set if v is a member. Masks are uint64, since the 6-cube's last vertex is bit 63.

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
    maxima = coverage_maxima(n) if is_searchable(n) else ()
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
    return vertex_count(n) <= WORD


def counting_bounds(n: int) -> tuple[int, ...]:
    """Bound f(0), f(1), ... without a search, up to the first k that may cover all N vertices.

    Each member covers n vertices. For odd n, also f(k) <= (N + (n - 1) k) / 2. To see that, let x lie
    outside a class that covers c vertices. The closed neighbourhood of x meets that of each member in 0 or
    2 vertices, but has odd size, so it holds a vertex that is not covered exactly once. An uncovered vertex
    serves n such x, and one that is covered m >= 2 times serves n - m <= (n - 2)(m - 1). The excesses m - 1
    add up to n k - c. So N - k <= n (N - c) + (n - 2)(n k - c), which is the bound.
    """
    N, bounds = vertex_count(n), [0]
    while bounds[-1] < N:
        k = len(bounds)
        bounds.append(min(n * k, N, (N + (n - 1) * k) // 2 if n % 2 else N))
    return tuple(bounds)


@cache
def by_class_sizes(n: int) -> int:
    """The most that the half cube can score, if each class covers as much as its size allows."""
    bounds = coverage_maxima(n) if is_searchable(n) else counting_bounds(n)
    # A knapsack: best[v] is the most that the classes so far cover with at most v members in all.
    best = np.zeros(vertex_count(n) + 1, dtype=np.int64)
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
        maxima = coverage_maxima(n)
        intercepts = [max(f - slope * k for k, f in enumerate(maxima)) for slope in range(n + 1)]
        lines = (_Line(n, intercept, slope) for slope, intercept in enumerate(intercepts))
        return min(lines, key=lambda line: line.ceiling)

    @property
    def ceiling(self) -> int:
        """The score of a colouring whose classes lose nothing."""
        return self.n * self.intercept + self.slope * vertex_count(self.n)

    def height(self, size: int) -> int:
        return self.intercept + self.slope * size

    def least_loss(self, size: int) -> int:
        maxima = coverage_maxima(self.n)
        return self.height(size) - maxima[min(size, len(maxima) - 1)]

    def losses(self, masks: np.ndarray) -> np.ndarray:
        sizes = np.bitwise_count(masks).astype(np.int64)
        return self.intercept + self.slope * sizes - coverage(masks, self.n)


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
    for size in range(vertex_count(line.n) + 1):
        if line.least_loss(size) <= largest_loss:
            for orbit in class_orbits(line.n, size, line.height(size) - largest_loss):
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
    line, all_vertices = _Line.lowest(n), mask(range(vertex_count(n)))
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
    return colouring_of(classes, n) if classes else None, counts, search.nodes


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
