"""A tableau's matrix in floats, or in long fixed-point numbers, as the self-dual simplex method needs it.

A pivot subtracts a rank-one term. The terms are held back, and subtracted many at a time in one product of
matrices, while a row or a column is worked out when it is asked for. That is several times as quick as
updating every entry after every pivot.
"""

import operator

import numpy as np
from flint import fmpz, fmpz_mat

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
