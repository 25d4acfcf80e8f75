"""Symmetry reduction of a sparse program, which merges what is interchangeable, such as the suits of a deck.

Colour refinement finds classes of rows and of columns such that the members of a class meet every other
class alike. Some optimum is then constant on each class (Grohe, Kersting, Mladenov and Selman, "Dimension
Reduction via Colour Refinement"). The classes come from hashes of floats, so they are a guess like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from matrixgames.games.trees.sequence_form import numbered_by_appearance
from matrixgames.solvers.lp.programs import Program, Sparse

KEPT = 0.75  # the reduction pays when at most this share of the rows and columns is left
ROUNDS = 64  # a deep tree can need a round for each level, and is left as it is


@dataclass(frozen=True)
class Symmetry:
    """Classes of interchangeable rows, and of interchangeable columns."""

    rows: np.ndarray  # the class of each row of the program
    columns: np.ndarray

    def reduced(self, program: Program) -> Program:
        """The program in which each row is the sum of a class of rows, and each column likewise."""
        M, b, c = program.M.sparse, _summed(program.b, self.rows), _summed(program.c, self.columns)
        places, classes = np.unique(self.rows[M.rows] * len(c) + self.columns[M.columns], return_inverse=True)
        entries = _summed(M.entries, classes)
        used = entries != 0
        rows, columns = np.divmod(places[used], len(c))
        return Program(Sparse((len(b), len(c)), rows, columns, entries[used]), b.tolist(), c.tolist())

    def expanded(self, duals: Sequence[int], values: Sequence[int]) -> tuple[list[int], list[int]]:
        """A solution of the whole program, from one of the reduced program."""
        return [duals[row] for row in self.rows], [values[column] for column in self.columns]


def find_symmetry(program: Program) -> Symmetry | None:
    """Find the classes of a program in floats, or return None if too few rows and columns are alike."""
    M, m, n = program.M.sparse, len(program.b), len(program.c)
    random = np.random.default_rng(0)

    def keys(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give equal values one number, and one random odd key."""
        distinct = np.unique(values)
        numbers = np.searchsorted(distinct, values)
        return numbers, (2 * random.integers(2**63, size=len(distinct), dtype=np.uint64) + 1)[numbers]

    weights = keys(M.entries)[1]
    colours, hashes = keys(np.r_[keys(np.array(program.b))[0], m + keys(np.array(program.c))[0]])
    for _ in range(ROUNDS):
        np.add.at(hashes[:m], M.rows, hashes[m:][M.columns] * weights)
        np.add.at(hashes[m:], M.columns, hashes[:m][M.rows] * weights)
        count = colours.max()
        colours, hashes = keys(hashes)
        if colours.max() >= KEPT * (m + n):
            break
        if colours.max() == count:
            return Symmetry(numbered_by_appearance(colours[:m])[0], numbered_by_appearance(colours[m:])[0])
    return None


def _summed(values: np.ndarray | list, classes: np.ndarray) -> np.ndarray:
    """Add up the values of each class. Integers become Python's, which cannot overflow."""
    dtype = float if np.asarray(values).dtype == float else object
    sums = np.zeros(classes.max() + 1, dtype=dtype)
    np.add.at(sums, classes, np.asarray(values, dtype=dtype))
    return sums
