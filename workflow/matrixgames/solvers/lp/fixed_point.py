"""A matrix of long fixed-point numbers that is changed by rank-one terms, as a tableau is by pivots.

The terms are held back, and subtracted many at a time in one product by flint. A row or a column is worked
out when it is asked for. That is several times as quick as updating every entry after every pivot.
"""

import numpy as np
from flint import fmpz, fmpz_mat

BLOCK = 64  # terms

long_integers = np.frompyfunc(fmpz, 1, 1)


class FixedPointMatrix:
    """All arrays hold flint's integers, which stand for so many times 2^-bits."""

    def __init__(self, entries: np.ndarray, bits: int) -> None:
        self._entries, self._bits = entries, bits
        self._forget_terms()

    def row(self, r: int) -> np.ndarray:
        return self._entries[r] - self._owed(self._columns, r, self._rows)

    def column(self, s: int) -> np.ndarray:
        return self._entries[:, s] - self._owed(self._rows, s, self._columns)

    def clear(self, r: int, s: int) -> None:
        """Set row r and column s to 0."""
        self._entries[r] = self._entries[:, s] = fmpz(0)
        for term in range(self._held):
            self._columns[term, r] = self._rows[term, s] = 0

    def subtract(self, column: np.ndarray, row: np.ndarray) -> None:
        """Their outer product."""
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
        return self._rounded(fmpz_mat([[factors[term, k] for term in range(BLOCK)]]) * lines)

    def _rounded(self, products: fmpz_mat) -> np.ndarray:
        return np.fromiter(products.entries(), dtype=object) >> self._bits
