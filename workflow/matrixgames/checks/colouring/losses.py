"""The loss of a colour class, and the list of all classes that lose little.

Take a line that lies on or above every f(k). A class's loss is how far its coverage falls below that
line, and a colouring scores a fixed ceiling minus the losses of its classes.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from matrixgames.checks.colouring import classes, half_cube


@dataclass(frozen=True)
class Line:
    n: int
    intercept: int
    slope: int

    @property
    def ceiling(self) -> int:
        """The score of a colouring whose classes lose nothing."""
        return self.n * self.intercept + self.slope * half_cube.size(self.n)

    def height(self, size: int) -> int:
        return self.intercept + self.slope * size

    def least_loss(self, size: int) -> int:
        maxima = classes.coverage_maxima(self.n)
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
    maxima = classes.coverage_maxima(n)
    lines = []
    for slope in range(n + 1):
        intercept = max(covered - slope * size for size, covered in enumerate(maxima))
        lines.append(Line(n, intercept, slope))
    return min(lines, key=lambda line: line.ceiling)


def kinds(line: Line, most: int) -> list[Kind]:
    """All classes that lose at most `most`: the least loss first, and within a loss the largest."""
    orbits = defaultdict(list)
    for size in range(half_cube.size(line.n) + 1):
        if line.least_loss(size) <= most:
            for orbit in classes.class_orbits(line.n, size, line.height(size) - most):
                loss = int(line.losses(orbit[:1])[0])
                orbits[size, loss].append(orbit)
    found = []
    for (size, loss), own in orbits.items():
        starts = np.cumsum([0, *map(len, own[:-1])]).tolist()
        found.append(Kind(size, loss, np.concatenate(own), starts))
    return sorted(found, key=lambda kind: (kind.loss, -kind.size))
