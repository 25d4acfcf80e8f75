"""Linear programs in standard form, with their matrices, bases and approximate solutions.

The primal program is    maximise c z    subject to  M z <= b,  z >= 0,
and its dual is          minimise y b    subject to  y M >= c,  y >= 0.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from matrixgames.games.matrices.payoffs import Payoffs, product
from matrixgames.solvers.lp import linear_systems
from matrixgames.solvers.lp.linear_systems import Ratios

RESOLUTION = 2**52  # weights in floats are rounded to whole multiples of its inverse


class Basis(NamedTuple):
    """A square block of M: the rows that hold with equality, and the basic columns, which they determine.

    In a matrix game these are the supports of the two strategies, unless the game is degenerate.
    """

    rows: list[int]
    columns: list[int]

    def transposed(self) -> "Basis":
        """The same basis in the dual program."""
        return Basis(self.columns, self.rows)


@dataclass(frozen=True)
class Point:
    """A nearly optimal solution in floats. It is a vertex if it has a basis."""

    row: np.ndarray  # y, with a weight for each row
    column: np.ndarray  # z, with a weight for each column
    basis: Basis | None = None

    def transposed(self) -> "Point":
        """The same solution in the dual program."""
        return Point(self.column, self.row, self.basis and self.basis.transposed())

    def integer_weights(self) -> tuple[list[int], list[int]]:
        """Integers from 0 up in nearly the proportions of y, and of z."""
        return _integer_weights(self.row), _integer_weights(self.column)


def _integer_weights(weights: np.ndarray) -> list[int]:
    weights = np.where(np.isfinite(weights) & (weights > 0), weights, 0)
    return np.rint(weights / (weights.max() or 1) * RESOLUTION).astype(np.int64).tolist()


@dataclass(frozen=True, eq=False)
class Dense:
    """A matrix with all its entries."""

    entries: np.ndarray

    @cached_property
    def dual(self) -> "Dense":
        """The matrix of the dual program: minus the transpose."""
        return Dense(-self.entries.T)

    @property
    def sparse(self) -> "Sparse":
        """The same matrix without its zeros."""
        columns, rows = np.nonzero(self.entries.T)
        return Sparse(self.entries.shape, rows, columns, self.entries[rows, columns])

    def solve(self, rows: list[int], columns: list[int], right: list[int]) -> Ratios:
        """Solve M[rows, columns] z = right exactly. Raises ZeroDivisionError if the block is singular."""
        return linear_systems.solve_dense(self.entries[np.ix_(rows, columns)], right)

    def times(self, columns: list[int], weights: list[int]) -> list[int]:
        """Compute M[:, columns] @ weights exactly."""
        return product(self.entries[:, columns], weights)


@dataclass(frozen=True, eq=False)
class Sparse:
    """A matrix as its non-zero entries: M[rows[k], columns[k]] = entries[k]. No two share a place."""

    shape: tuple[int, ...]
    rows: np.ndarray
    columns: np.ndarray
    entries: np.ndarray

    @staticmethod
    def of_rows(rows: Sequence[Mapping[int, object]], width: int, dtype: type = object) -> "Sparse":
        """Make a matrix from its rows, each of which maps columns to entries."""
        return Sparse(
            shape=(len(rows), width),
            rows=np.repeat(np.arange(len(rows)), [len(row) for row in rows]),
            columns=np.array([j for row in rows for j in row], dtype=np.int64),
            entries=np.array([entry for row in rows for entry in row.values()], dtype=dtype),
        )

    def to_rows(self) -> list[dict]:
        """The inverse of `of_rows`."""
        rows: list[dict] = [{} for _ in range(self.shape[0])]
        for i, j, entry in zip(self.rows.tolist(), self.columns.tolist(), self.entries.tolist()):
            rows[i][j] = entry
        return rows

    @cached_property
    def dual(self) -> "Sparse":
        """The matrix of the dual program: minus the transpose."""
        return Sparse(self.shape[::-1], self.columns, self.rows, -self.entries)

    @property
    def sparse(self) -> "Sparse":
        """The matrix itself, so that a caller need not ask which kind it has."""
        return self

    def compressed(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The compressed sparse column form: where each column starts, and all their rows and entries."""
        order = np.argsort(self.columns, kind="stable")
        starts = np.searchsorted(self.columns[order], np.arange(self.shape[1] + 1))
        return starts.astype(np.int32), self.rows[order].astype(np.int32), self.entries[order]

    def block(self, rows: list[int], columns: list[int]) -> "Sparse":
        """The matrix M[rows, columns]."""
        new_row, new_column = _positions(self.shape[0], rows), _positions(self.shape[1], columns)
        inside = (new_row >= 0)[self.rows] & (new_column >= 0)[self.columns]
        places = new_row[self.rows[inside]], new_column[self.columns[inside]]
        return Sparse((len(rows), len(columns)), *places, self.entries[inside])

    def solve(self, rows: list[int], columns: list[int], right: list[int]) -> Ratios:
        """Solve M[rows, columns] z = right, as `Dense.solve` does."""
        equations = self.block(rows, columns).to_rows()
        return linear_systems.over_one_denominator(linear_systems.solve_sparse(equations, right))

    def times(self, columns: list[int], weights: list[int]) -> list[int]:
        """Compute M[:, columns] @ weights exactly."""
        z, totals = np.zeros(self.shape[1], dtype=object), np.zeros(self.shape[0], dtype=object)
        z[columns] = weights
        used = np.flatnonzero(z.astype(bool)[self.columns])
        np.add.at(totals, self.rows[used], self.entries[used].astype(object) * z[self.columns[used]])
        return totals.tolist()


def _positions(size: int, chosen: list[int]) -> np.ndarray:
    """For each index under `size`, its position in `chosen`, or -1."""
    positions = np.full(size, -1, dtype=np.int32)
    positions[chosen] = np.arange(len(chosen))
    return positions


@dataclass(frozen=True, eq=False)
class Program:
    """Maximise c z subject to M z <= b and z >= 0. All numbers are integers, or floats for a search."""

    M: Dense | Sparse
    b: list
    c: list

    @staticmethod
    def of_game(A: Payoffs) -> "Program":
        """The classical program of a zero-sum game: maximise sum(z) subject to A z <= 1.

        A is first made positive. Then z is a multiple of an optimal strategy of the column player, and the
        dual y of one of the row player.
        """
        return Program(Dense(A.positive()), [1] * A.shape[0], [1] * A.shape[1])

    @property
    def dual(self) -> "Program":
        """The dual program, negated so that it is in standard form too."""
        return Program(self.M.dual, [-entry for entry in self.c], [-entry for entry in self.b])
