"""The parametric self-dual simplex method, which starts from any basis, feasible or not.

The start is optimal for a perturbed program, whose values and reduced costs are `values + t * shifts`. Each
pivot follows the optimum as t falls to 0, so the closer the start, the fewer the pivots. See Vanderbei,
"Linear Programming: Foundations and Extensions". The numbers are floats or long fixed-point numbers.
"""

from dataclasses import dataclass

import numpy as np

from matrixgames.runtime import progress
from matrixgames.solvers.lp.arithmetics import FixedPointMatrix, FloatMatrix
from matrixgames.solvers.lp.vertex import Basis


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
