"""Close the gap: search all ways to pack n classes of small loss into the half cube.

Take a line that lies on or above every f(k). A class's loss is how far its coverage falls below that
line, and a colouring scores a fixed ceiling minus the losses of its classes.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np

from matrixgames.checks.colouring import classes, half_cube


@dataclass(frozen=True)
class ClassCount:
    size: int
    covered: int
    loss: int
    labelled: int
    orbits: int


@dataclass(frozen=True)
class Packing:
    better: np.ndarray | None  # a colouring that beats the incumbent; None proves that there is none
    counts: tuple[ClassCount, ...]
    nodes: int


@dataclass(frozen=True)
class _Line:
    n: int
    intercept: int
    slope: int

    @property
    def ceiling(self) -> int:
        return self.n * self.intercept + self.slope * half_cube.size(self.n)

    def height(self, size: Any) -> Any:
        return self.intercept + self.slope * size

    def least_loss(self, size: int) -> int:
        maxima = classes.coverage_maxima(self.n)
        return self.height(size) - maxima[min(size, len(maxima) - 1)]

    def losses(self, masks: np.ndarray) -> np.ndarray:
        return self.height(np.bitwise_count(masks).astype(np.int64)) - half_cube.coverage(masks, self.n)


@dataclass(frozen=True)
class _Kind:
    """The classes of one size and loss, orbit after orbit."""

    size: int
    loss: int
    masks: np.ndarray
    orbit_starts: list[int]


def beat(n: int, incumbent: int) -> Packing:
    """Look for a colouring of the half cube that scores more than `incumbent`."""
    maxima = classes.coverage_maxima(n)
    lines = (_Line(n, max(f - slope * k for k, f in enumerate(maxima)), slope) for slope in range(n + 1))
    line = min(lines, key=lambda line: line.ceiling)
    allowance = line.ceiling - incumbent - 1
    packing = Packing(None, (), 0)
    # Only the worst class can lose more than half the allowance, and it is whatever the others leave.
    # The last round is the proof; the earlier ones are far cheaper, and often find a better colouring.
    for loss in range(allowance // 2 + 1):
        packing = _search(line, _kinds(line, loss), allowance)
        if packing.better is not None:
            break
    return packing


def _kinds(line: _Line, most: int) -> list[_Kind]:
    """All classes that lose at most `most`: the least loss first, and within a loss the largest."""
    orbits = defaultdict(list)
    for size in range(half_cube.size(line.n) + 1):
        if line.least_loss(size) <= most:
            for orbit in classes.class_orbits(line.n, size, line.height(size) - most):
                orbits[int(line.losses(orbit[:1])[0]), -size].append(orbit)
    return [
        _Kind(-negated, loss, np.concatenate(found), [0, *accumulate(map(len, found[:-1]))])
        for (loss, negated), found in sorted(orbits.items())
    ]


def _search(line: _Line, kinds: list[_Kind], allowance: int) -> Packing:
    n, nodes = line.n, 0

    @cache
    def sizes_fit(kind: int, vertices: int, left: int, spare: int) -> bool:
        """Whether `left` classes, the next of this kind, can hold so many vertices within `spare`."""
        size, loss = kinds[kind].size, kinds[kind].loss
        # Classes are taken in order of loss, so each of the others loses at least as much as the next.
        if size > vertices or loss * left > spare:
            return False
        if left == 2:
            return loss + line.least_loss(vertices - size) <= spare
        return any(
            sizes_fit(later, vertices - size, left - 1, spare - loss) for later in range(kind, len(kinds))
        )

    def extend(chosen: list[int], free: int, options: dict[int, np.ndarray], spare: int) -> list[int] | None:
        nonlocal nodes
        nodes += 1
        left = n - len(chosen)
        for kind, masks in options.items():
            if not len(masks) or not sizes_fit(kind, free.bit_count(), left, spare):
                continue
            after = spare - kinds[kind].loss
            if left == 2:
                if len(fitting := masks[line.losses(np.uint64(free) ^ masks) <= after]):
                    return [*chosen, int(fitting[0])]
                continue
            # A symmetry takes the first class to the first member of its orbit.
            for index in range(len(masks)) if chosen else kinds[kind].orbit_starts:
                mask = masks[index]
                later = {k: rest[index:] if k == kind else rest for k, rest in options.items() if k >= kind}
                apart = {k: rest[rest & mask == 0] for k, rest in later.items()}
                if done := extend([*chosen, int(mask)], free ^ int(mask), apart, after):
                    return done
        return None

    chosen = extend(
        [], (1 << half_cube.size(n)) - 1, {k: kind.masks for k, kind in enumerate(kinds)}, allowance
    )
    counts = tuple(
        ClassCount(
            kind.size, line.height(kind.size) - kind.loss, kind.loss, len(kind.masks), len(kind.orbit_starts)
        )
        for kind in kinds
    )
    return Packing(half_cube.colouring_of(chosen, n) if chosen else None, counts, nodes)
