"""A sparse program folded along its symmetries, such as the suits of a deck.

Colour refinement finds classes of rows and of columns such that the members of a class meet every other
class alike. Some optimum is then constant on each class (Grohe, Kersting, Mladenov and Selman, "Dimension
Reduction via Colour Refinement"). The classes come from hashes of floats, so they are a guess like any other.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from matrixgames.solvers.lp.programs import Program, Sparse

KEPT = 0.75  # folding pays when at most this share of the rows and columns is left
ROUNDS = 64  # a deep tree can need a round for each level, and is left as it is


@dataclass(frozen=True)
class Folding:
    program: Program  # each row is the sum of a class of rows, and each column of a class of columns
    rows: list[int]  # the class of each row of the whole program
    columns: list[int]

    def unfolded(self, duals: list[int], values: list[int]) -> tuple[list[int], list[int]]:
        return [duals[row] for row in self.rows], [values[column] for column in self.columns]


def fold(program: Program) -> Folding | None:
    colours = _stable_colours(program)
    if colours is None:
        return None
    rows, columns = _numbered(colours[: len(program.b)]), _numbered(colours[len(program.b) :])
    sizes = np.bincount(columns).tolist()
    folded: dict[int, dict[int, Any]] = {}
    for colour, column in zip(columns, program.M.columns):
        if colour not in folded:
            sums = folded[colour] = {}
            for i, entry in column.items():
                sums[rows[i]] = sums.get(rows[i], 0) + entry * sizes[colour]
    b, c = _summed(program.b, rows), _summed(program.c, columns)
    return Folding(Program(Sparse(len(b), list(folded.values())), b, c), rows, columns)


def _stable_colours(program: Program) -> list[int] | None:
    """A colour for each row, then for each column. None if too many differ."""
    m, n = len(program.b), len(program.c)
    lengths, rows, entries = program.M.floats
    columns = np.repeat(np.arange(m, m + n), lengths)
    here, there = np.r_[rows, columns], np.r_[columns, rows]
    random = np.random.default_rng(0)

    def keys(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Equal values get one number, and one random odd key."""
        distinct, numbers = np.unique(values, return_inverse=True)
        return numbers, (2 * random.integers(2**63, size=len(distinct), dtype=np.uint64) + 1)[numbers]

    weights = np.tile(keys(entries)[1], 2)
    colours, hashes = keys(np.r_[_numbered(program.b), m + np.array(_numbered(program.c))])
    for _ in range(ROUNDS):
        np.add.at(hashes, here, hashes[there] * weights)
        count = colours.max()
        colours, hashes = keys(hashes)
        if colours.max() >= KEPT * (m + n):
            break
        if colours.max() == count:
            return colours.tolist()
    return None


def _numbered(values: list[Any]) -> list[int]:
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _summed(values: list[Any], classes: list[int]) -> list[Any]:
    sums = [0] * (max(classes) + 1)
    for value, index in zip(values, classes):
        sums[index] += value
    return sums
