"""The parametric self-dual simplex method, which starts from any basis, feasible or not.

The basic variables and the reduced costs are perturbed to `values + mu * perturbation`. For a large mu all
are positive, so the starting basis is optimal. As mu falls, one of them reaches 0. If it is a basic variable,
a dual pivot makes it leave the basis, and if it is a reduced cost, a primal pivot makes its variable enter.
At mu = 0 the basis is optimal for the true program. The closer the start, the fewer the pivots.

The numbers are floats, or fixed-point numbers of any length.

Reference: Vanderbei, "Linear Programming: Foundations and Extensions", chapter 7.
"""

import operator
from dataclasses import dataclass

import numpy as np
from flint import fmpz, fmpz_mat

from matrixgames.runtime import progress
from matrixgames.solvers.lp.programs import Basis

DELAYED_UPDATES = 64

long_integers = np.frompyfunc(fmpz, 1, 1)  # converts an array of integers to FLINT's


@dataclass
class Dictionary:
    """A program at one basis: basic variables = values - matrix @ nonbasic variables.

    The label j is column j of the program, and ~i = -1 - i is the slack of row i.
    """

    matrix: "FloatMatrix | FixedPointMatrix"
    values: np.ndarray  # of the basic variables, followed by the reduced costs of the nonbasic ones
    perturbation: np.ndarray  # of each value: positive, and uneven so that there are no ties
    basic: list[int]  # the label of each row
    nonbasic: list[int]  # and of each column

    @property
    def basis(self) -> Basis:
        """The rows whose slacks are nonbasic, and the basic columns."""
        return Basis([~label for label in self.nonbasic if label < 0], [j for j in self.basic if j >= 0])

    def optimise(self, most_pivots: int) -> bool:
        """Pivot until mu is 0. Return False if rounding prevents that, or if it takes too many pivots."""
        for pivots in range(most_pivots):
            if (k := self._first_to_reach_zero()) is None:
                return True
            if not self._pivot_on_value(k):
                break
            progress.report(f"pivoting in {self.matrix.name}: {pivots:,} pivots so far")
        return False

    def pivot(self, r: int, s: int, row: np.ndarray, column: np.ndarray) -> None:
        """Exchange the variables of row r and column s, given the entries of both, which are overwritten."""
        matrix, m, pivot = self.matrix, len(column), row[s]
        # With these two entries changed, one rank-one update also writes the pivot's own row and column.
        row[s], column[r] = matrix.one, -matrix.one
        row = matrix.quotient(row, pivot)
        matrix.clear(r, s)
        matrix.subtract(column, row)
        for vector in (self.values, self.perturbation):
            step, reduced_cost = matrix.quotient(vector[r], pivot), vector[m + s]
            vector[r] = vector[m + s] = 0
            vector[:m] -= matrix.product(column, step)
            vector[m:] -= matrix.product(row, reduced_cost)
        self.basic[r], self.nonbasic[s] = self.nonbasic[s], self.basic[r]

    def _first_to_reach_zero(self) -> int | None:
        """The k with the greatest mu = -values[k] / perturbation[k], or None if that is within rounding."""
        values, perturbation, matrix = self.values, self.perturbation, self.matrix
        k = self._least_ratio(values, perturbation, (values < 0) & (perturbation > 0))
        return None if k is None or -values[k] <= matrix.product(matrix.tiny, perturbation[k]) else k

    def _pivot_on_value(self, k: int) -> bool:
        """Pivot at the mu where value k is 0. Return False if rounding has left no pivot to make."""
        matrix, m = self.matrix, len(self.basic)
        # This is values + mu * perturbation, times the positive number perturbation[k].
        perturbed = self.values * self.perturbation[k] - self.values[k] * self.perturbation
        if k < m:  # a dual pivot
            row = matrix.row(k)
            if (s := self._least_ratio(perturbed[m:], -row, row < -matrix.tiny)) is None:
                return False
            self.pivot(k, s, row, matrix.column(s))
        else:  # a primal pivot
            column = matrix.column(k - m)
            if (r := self._least_ratio(perturbed[:m], column, column > matrix.tiny)) is None:
                return False
            self.pivot(r, k - m, matrix.row(r), column)
        return True

    def _least_ratio(self, tops: np.ndarray, bottoms: np.ndarray, is_allowed: np.ndarray) -> int | None:
        (among,) = is_allowed.nonzero()
        return int(among[self.matrix.quotient(tops[among], bottoms[among]).argmin()]) if len(among) else None


class FloatMatrix:
    """A dictionary's matrix in floats, with the arithmetic of its numbers.

    A pivot subtracts the outer product of a column and a row. These updates are delayed: the true matrix
    is `entries - U.T @ V`, where row t of U and of V hold update t. A single row or column is worked out on
    demand, and the whole matrix is updated by one matrix product, which is several times as quick.
    """

    name, one = "floats", 1.0
    tiny = 1e-11  # anything less may be the rounding error of a zero
    product, quotient = staticmethod(operator.mul), staticmethod(operator.truediv)

    def __init__(self, entries: np.ndarray) -> None:
        self._entries, self._delayed = entries, 0
        self._U, self._V = (np.empty((DELAYED_UPDATES, size)) for size in entries.shape)

    def row(self, r: int) -> np.ndarray:
        """Row r of the true matrix."""
        return self._entries[r] - self._U[: self._delayed, r] @ self._V[: self._delayed]

    def column(self, s: int) -> np.ndarray:
        """Column s of the true matrix."""
        return self._entries[:, s] - self._V[: self._delayed, s] @ self._U[: self._delayed]

    def clear(self, r: int, s: int) -> None:
        """Set row r and column s to 0."""
        self._entries[r] = self._entries[:, s] = self._U[:, r] = self._V[:, s] = 0

    def subtract(self, column: np.ndarray, row: np.ndarray) -> None:
        """Subtract the outer product of a column and a row."""
        self._U[self._delayed], self._V[self._delayed] = column, row
        self._delayed += 1
        if self._delayed == DELAYED_UPDATES:
            self._entries -= self._U.T @ self._V
            self._delayed = 0


class FixedPointMatrix:
    """The same as `FloatMatrix` in FLINT's integers, where the integer k stands for k / 2^bits."""

    def __init__(self, entries: np.ndarray, bits: int) -> None:
        self._entries, self._bits = entries, bits
        self.name, self.one, self.tiny = f"numbers of {bits:,} bits", 1 << bits, 1 << (bits // 3)
        self._forget_updates()

    def product(self, left: np.ndarray | float, right: np.ndarray | fmpz) -> np.ndarray:
        return (left * right) >> self._bits

    def quotient(self, top: np.ndarray | fmpz, bottom: np.ndarray | fmpz) -> np.ndarray:
        return (top << self._bits) // bottom

    def row(self, r: int) -> np.ndarray:
        return self._entries[r] - self._delayed_part(self._U, r, self._V)

    def column(self, s: int) -> np.ndarray:
        return self._entries[:, s] - self._delayed_part(self._V, s, self._U)

    def clear(self, r: int, s: int) -> None:
        self._entries[r] = self._entries[:, s] = fmpz(0)
        for t in range(self._delayed):
            self._U[t, r] = self._V[t, s] = 0

    def subtract(self, column: np.ndarray, row: np.ndarray) -> None:
        for updates, vector in ((self._U, column), (self._V, row)):
            for k, entry in enumerate(vector):
                updates[self._delayed, k] = entry
        self._delayed += 1
        if self._delayed == DELAYED_UPDATES:
            self._entries -= self._rescaled(self._U.transpose() * self._V).reshape(-1, len(row))
            self._forget_updates()

    def _forget_updates(self) -> None:
        self._U, self._V = (fmpz_mat(DELAYED_UPDATES, size) for size in self._entries.shape)
        self._delayed = 0

    def _delayed_part(self, left: fmpz_mat, k: int, right: fmpz_mat) -> np.ndarray:
        """Compute left[:, k] @ right."""
        return self._rescaled(fmpz_mat([[left[t, k] for t in range(DELAYED_UPDATES)]]) * right)

    def _rescaled(self, products: fmpz_mat) -> np.ndarray:
        return np.fromiter(products.entries(), dtype=object) >> self._bits
