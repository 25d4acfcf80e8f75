"""Close the gap: search all ways to pack n classes of small loss into the half cube.

Classes are chosen in the order of their kinds, so each loses at least as much as the one before. The last
class is not chosen: it is whatever the others leave.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from matrixgames.checks.colouring import half_cube, losses
from matrixgames.checks.colouring.counts import ClassCount

# For each kind that may still be chosen, by its index: the classes of it that are not yet ruled out.
Options = dict[int, np.ndarray]


@dataclass(frozen=True)
class Packing:
    better: np.ndarray | None  # a colouring that beats the incumbent; None proves that there is none
    counts: tuple[ClassCount, ...]
    nodes: int


def beat(n: int, incumbent: int) -> Packing:
    """Look for a colouring of the half cube that scores more than `incumbent`."""
    line = losses.lowest_line(n)
    allowance = line.ceiling - incumbent - 1
    packing = Packing(None, (), 0)
    # Only the last class can lose more than half the allowance.
    # The last round is the proof; the earlier ones are far cheaper, and often find a better colouring.
    for most in range(allowance // 2 + 1):
        packing = _pack(line, losses.kinds(line, most), allowance)
        if packing.better is not None:
            break
    return packing


def _pack(line: losses.Line, kinds: list[losses.Kind], allowance: int) -> Packing:
    search = _Search(line, kinds)
    everything = half_cube.mask(range(half_cube.size(line.n)))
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

    def __init__(self, line: losses.Line, kinds: list[losses.Kind]) -> None:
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
