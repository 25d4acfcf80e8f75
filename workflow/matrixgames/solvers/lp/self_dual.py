"""The parametric self-dual simplex method, which starts from any basis, feasible or not.

The start is optimal for a perturbed program, whose values and reduced costs are `values + t * shifts`. Each
pivot follows the optimum as t falls to 0, so the closer the start, the fewer the pivots. See Vanderbei,
"Linear Programming: Foundations and Extensions". The numbers are floats or long fixed-point numbers.
"""

import operator
from dataclasses import dataclass

import numpy as np
from flint import fmpz, fmpz_mat

from matrixgames.runtime import progress
from matrixgames.solvers.lp.programs import Basis

# A tableau's matrix in floats, or in long fixed-point numbers, as the self-dual simplex method needs it.
#
# A pivot subtracts a rank-one term. The terms are held back, and subtracted many at a time in one product of
# matrices, while a row or a column is worked out when it is asked for. That is several times as quick as
# updating every entry after every pivot.

BLOCK = 64  # terms

long_integers = np.frompyfunc(fmpz, 1, 1)


class FloatMatrix:
    """The matrix, with the operations and constants of its numbers."""

    name, one = "floats", 1.0
    tiny = 1e-11  # anything less may be the rounding error of a zero
    product, quotient = staticmethod(operator.mul), staticmethod(operator.truediv)

    def __init__(self, entries: np.ndarray) -> None:
        self._entries, self._held = entries, 0
        self._columns, self._rows = (np.empty((BLOCK, size)) for size in entries.shape)

    def row(self, r: int) -> np.ndarray:
        return self._entries[r] - self._columns[: self._held, r] @ self._rows[: self._held]

    def column(self, s: int) -> np.ndarray:
        return self._entries[:, s] - self._rows[: self._held, s] @ self._columns[: self._held]

    def clear(self, r: int, s: int) -> None:
        """Set row r and column s to 0."""
        self._entries[r] = self._entries[:, s] = self._columns[:, r] = self._rows[:, s] = 0

    def subtract(self, column: np.ndarray, row: np.ndarray) -> None:
        """Subtract the outer product of a column and a row."""
        self._columns[self._held], self._rows[self._held] = column, row
        self._held += 1
        if self._held == BLOCK:
            self._entries -= self._columns.T @ self._rows
            self._held = 0


class FixedPointMatrix:
    """The same in flint's integers, each of which stands for so many times 2^-bits."""

    def __init__(self, entries: np.ndarray, bits: int) -> None:
        self._entries, self._bits = entries, bits
        self.name, self.one, self.tiny = f"numbers of {bits:,} bits", 1 << bits, 1 << bits // 3
        self._forget_terms()

    def product(self, left: np.ndarray | float, right: np.ndarray | fmpz) -> np.ndarray:
        return left * right >> self._bits

    def quotient(self, top: np.ndarray | fmpz, bottom: np.ndarray | fmpz) -> np.ndarray:
        return (top << self._bits) // bottom

    def row(self, r: int) -> np.ndarray:
        return self._entries[r] - self._owed(self._columns, r, self._rows)

    def column(self, s: int) -> np.ndarray:
        return self._entries[:, s] - self._owed(self._rows, s, self._columns)

    def clear(self, r: int, s: int) -> None:
        self._entries[r] = self._entries[:, s] = fmpz(0)
        for term in range(self._held):
            self._columns[term, r] = self._rows[term, s] = 0

    def subtract(self, column: np.ndarray, row: np.ndarray) -> None:
        for factors, line in ((self._columns, column), (self._rows, row)):
            for k, entry in enumerate(line):
                factors[self._held, k] = entry
        self._held += 1
        if self._held == BLOCK:
            self._entries -= self._rounded(self._columns.transpose() * self._rows).reshape(-1, len(row))
            self._forget_terms()

    def _forget_terms(self) -> None:
        self._columns, self._rows = (fmpz_mat(BLOCK, size) for size in self._entries.shape)
        self._held = 0

    def _owed(self, factors: fmpz_mat, k: int, lines: fmpz_mat) -> np.ndarray:
        """What the held terms have yet to take from line k."""
        return self._rounded(fmpz_mat([[factors[term, k] for term in range(BLOCK)]]) * lines)

    def _rounded(self, products: fmpz_mat) -> np.ndarray:
        return np.fromiter(products.entries(), dtype=object) >> self._bits


@dataclass
class Dictionary:
    """A program's tableau at one basis. Variable j is column j, and variable ~i is the slack of row i."""

    matrix: FloatMatrix | FixedPointMatrix  # a row for each basic variable, and a column for each other one
    values: np.ndarray  # of the basic variables, followed by the reduced costs
    shifts: np.ndarray  # the perturbation of each value: positive, and uneven so that there are no ties
    basic: list[int]
    nonbasic: list[int]

    @property
    def basis(self) -> Basis:
        return Basis([~label for label in self.nonbasic if label < 0], [j for j in self.basic if j >= 0])

    def optimise(self, most: int) -> bool:
        """Pivot until the perturbation is gone. Return False if that fails, or takes over `most` pivots."""
        for pivots in range(most):
            if (first := self._next_infeasible()) is None:
                return True
            if not self._mend(first):
                break
            progress.report(f"pivoting in {self.matrix.name}: {pivots:,} pivots so far")
        return False

    def _next_infeasible(self) -> int | None:
        """Find the first value to fall below 0 as the perturbation shrinks, if any does."""
        values, shifts, matrix = self.values, self.shifts, self.matrix
        first = self._least_ratio(values, shifts, (values < 0) & (shifts > 0))
        if first is None or -values[first] <= matrix.product(matrix.tiny, shifts[first]):
            return None
        return first

    def _mend(self, first: int) -> bool:
        """Pivot so that this value stays feasible. Return False if rounding has left no pivot to make."""
        matrix, m = self.matrix, len(self.basic)
        now = self.values * self.shifts[first] - self.values[first] * self.shifts  # up to a positive factor
        if first < m:  # a dual pivot
            row = matrix.row(first)
            if (s := self._least_ratio(now[m:], -row, row < -matrix.tiny)) is None:
                return False
            self.pivot(first, s, row, matrix.column(s))
        else:
            column = matrix.column(first - m)
            if (r := self._least_ratio(now[:m], column, column > matrix.tiny)) is None:
                return False
            self.pivot(r, first - m, matrix.row(r), column)
        return True

    def pivot(self, r: int, s: int, row: np.ndarray, column: np.ndarray) -> None:
        """Exchange the variables of row r and column s, given the entries of both, which are overwritten."""
        matrix, m, pivot = self.matrix, len(column), row[s]
        # With these two entries changed, one rank-one term also writes the pivot's own row and column.
        row[s], column[r] = matrix.one, -matrix.one
        row = matrix.quotient(row, pivot)
        matrix.clear(r, s)
        matrix.subtract(column, row)
        for vector in (self.values, self.shifts):
            step, price = matrix.quotient(vector[r], pivot), vector[m + s]
            vector[r] = vector[m + s] = 0
            vector[:m] -= matrix.product(column, step)
            vector[m:] -= matrix.product(row, price)
        self.basic[r], self.nonbasic[s] = self.nonbasic[s], self.basic[r]

    def _least_ratio(self, tops: np.ndarray, bottoms: np.ndarray, is_allowed: np.ndarray) -> int | None:
        (among,) = is_allowed.nonzero()
        return int(among[self.matrix.quotient(tops[among], bottoms[among]).argmin()]) if len(among) else None
