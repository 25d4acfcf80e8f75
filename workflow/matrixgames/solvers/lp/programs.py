"""Linear programs in standard form."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from matrixgames.games.matrices.payoffs import Payoffs, product
from matrixgames.solvers.lp import linear_systems

# The matrix of a linear program, dense or sparse. Its entries are integers, or floats for a search.

LIFTED = 50  # from this size on, lifting in floats is quicker than flint's own solver
ROUNDS = 100  # of setting unknowns to 0; a deep tree could need one for each level
Ratios = tuple[list[int], int]  # numerators over one positive denominator


def over_one_denominator(values: Sequence[fmpq | int]) -> Ratios:
    """Put integers and flint's rationals over one denominator."""
    numerators, denominator = fmpq_mat(len(values), 1, values).numer_denom()
    return [int(entry) for entry in numerators.entries()], int(denominator)


@dataclass(frozen=True, eq=False)
class Dense:
    entries: np.ndarray

    @cached_property
    def dual(self) -> "Dense":
        return Dense(-self.entries.T)

    @property
    def sparse(self) -> "Sparse":
        columns, rows = np.nonzero(self.entries.T)
        return Sparse(self.entries.shape, rows, columns, self.entries[rows, columns])

    def solve(self, rows: list[int], columns: list[int], right: list[int], divisor: int = 1) -> Ratios:
        """Solve the system of a square block. Raises ZeroDivisionError if the block is singular.

        A known `divisor` of the block's determinant saves time.
        """
        block = self.entries[np.ix_(rows, columns)]
        if len(rows) >= LIFTED and (found := linear_systems.solve_by_lifting(block, right, divisor)):
            return found
        return over_one_denominator(fmpz_mat(block.tolist()).solve(fmpz_mat(len(rows), 1, right)).entries())

    def times(self, columns: list[int], weights: list[int]) -> list[int]:
        return product(self.entries[:, columns], weights)


@dataclass(frozen=True, eq=False)
class Sparse:
    """A list of entries, each with its row and column. None is zero, and no two share a place."""

    shape: tuple[int, ...]
    rows: np.ndarray
    columns: np.ndarray
    entries: np.ndarray

    @cached_property
    def dual(self) -> "Sparse":
        return Sparse(self.shape[::-1], self.columns, self.rows, -self.entries)

    @property
    def sparse(self) -> "Sparse":
        return self

    def compressed(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The compressed sparse column form: where each column starts, and all their rows and entries."""
        order = np.argsort(self.columns, kind="stable")
        starts = np.searchsorted(self.columns[order], np.arange(self.shape[1] + 1))
        return starts.astype(np.int32), self.rows[order].astype(np.int32), self.entries[order]

    def solve(self, rows: list[int], columns: list[int], right: list[int], divisor: int = 1) -> Ratios:
        """Solve the system of a square block, as `Dense.solve` does. Elimination needs no divisor."""
        block = self._block(rows, columns)
        equations, unknowns = block._core(right)
        numerators, denominator = block._block(equations, unknowns)._solution([right[i] for i in equations])
        found = dict(zip(unknowns, numerators))
        return [found.get(j, 0) for j in range(len(columns))], denominator

    def times(self, columns: list[int], weights: list[int]) -> list[int]:
        every, totals = np.zeros(self.shape[1], dtype=object), np.zeros(self.shape[0], dtype=object)
        every[columns] = weights
        met = np.flatnonzero(every.astype(bool)[self.columns])
        np.add.at(totals, self.rows[met], self.entries[met].astype(object) * every[self.columns[met]])
        return totals.tolist()

    def _block(self, rows: list[int], columns: list[int]) -> "Sparse":
        equation_of, unknown_of = _positions(self.shape[0], rows), _positions(self.shape[1], columns)
        inside = (equation_of >= 0)[self.rows] & (unknown_of >= 0)[self.columns]
        places = equation_of[self.rows[inside]], unknown_of[self.columns[inside]]
        return Sparse((len(rows), len(columns)), *places, self.entries[inside])

    def _solution(self, right: list[int]) -> Ratios:
        equations: list[dict[int, int]] = [{} for _ in right]
        for i, j, entry in zip(self.rows.tolist(), self.columns.tolist(), self.entries.tolist()):
            equations[i][j] = entry
        return over_one_denominator(linear_systems.solve_sparse(equations, right))

    def _core(self, right: list[int]) -> tuple[list[int], list[int]]:
        """The equations and unknowns that are left when those that merely set an unknown to 0 are gone.

        In a tree that is most of them: all that follows a move that is never made.
        """
        rows, columns, size = self.rows, self.columns, len(right)
        is_zero = np.array([not entry for entry in right])
        equations, unknowns = np.ones((2, size), dtype=bool)
        for _ in range(ROUNDS):
            alone = ((np.bincount(rows, minlength=size) == 1) & is_zero)[rows]
            if not alone.any():
                break
            equations[rows[alone]] = unknowns[columns[alone]] = False
            rows, columns = rows[unknowns[columns]], columns[unknowns[columns]]
        if equations.sum() != unknowns.sum():
            raise ZeroDivisionError("the system is singular")
        return np.flatnonzero(equations).tolist(), np.flatnonzero(unknowns).tolist()


def _positions(size: int, chosen: list[int]) -> np.ndarray:
    positions = np.full(size, -1, dtype=np.int32)
    positions[chosen] = np.arange(len(chosen))
    return positions


@dataclass(frozen=True, eq=False)
class Program:
    """Maximise c z subject to M z <= b and z >= 0. All numbers are integers, or floats for a search."""

    M: Dense | Sparse
    b: list
    c: list

    @property
    def dual(self) -> "Program":
        return Program(self.M.dual, [-entry for entry in self.c], [-entry for entry in self.b])


def matrix_program(A: Payoffs) -> Program:
    """The program whose solution is a multiple of the column player's optimum, and its dual of the row's."""
    return Program(Dense(A.positive()), [1] * A.shape[0], [1] * A.shape[1])


# What a floating-point search hands on to exact arithmetic.

RESOLUTION = 2**52  # floats are rounded to whole multiples of its inverse


class Basis(NamedTuple):
    """A square block of a linear program's matrix: the tight rows and the columns in use."""

    rows: list[int]
    columns: list[int]

    def transposed(self) -> "Basis":
        return Basis(self.columns, self.rows)


@dataclass(frozen=True)
class Point:
    """A nearly optimal solution. It is a vertex if it has a basis."""

    row: np.ndarray  # a weight for each row: in a linear program, the duals
    column: np.ndarray
    basis: Basis | None = None

    def transposed(self) -> "Point":
        return Point(self.column, self.row, self.basis and self.basis.transposed())

    def integer_weights(self) -> tuple[list[int], list[int]]:
        """Integers in nearly the proportions of the row's weights, and of the column's. None is negative."""
        return _integer_weights(self.row), _integer_weights(self.column)


def _integer_weights(weights: np.ndarray) -> list[int]:
    weights = np.where(np.isfinite(weights) & (weights > 0), weights, 0)
    return np.rint(weights / (weights.max() or 1) * RESOLUTION).astype(np.int64).tolist()
