"""One player's payoff matrix, held exactly as integers over one denominator, and exact products with it.

Integer arrays are far quicker than Fractions. For a product with long weights, `product` cuts each weight
into limbs, which are digits of 16 or 32 bits, so that floats can multiply them without rounding.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from operator import mul
from typing import Any

import numpy as np

from matrixgames.core import exact

# Below this size, machine integers leave room to add two matrices or to shift one.
MACHINE_LIMIT = 2**61
_number = lru_cache(maxsize=4096)(exact.from_text)  # the games of a sweep share most of their payoffs


@dataclass(frozen=True, eq=False)
class Payoffs:
    """A matrix of fractions, as integers over one denominator."""

    numerators: np.ndarray  # int64 where every entry is under MACHINE_LIMIT, else Python integers
    denominator: int = 1

    @staticmethod
    def of_integers(numerators: np.ndarray, denominator: int = 1) -> "Payoffs":
        """Make payoffs from integers of any size and type."""
        fits = magnitude(numerators) < MACHINE_LIMIT
        return Payoffs(numerators.astype(np.int64 if fits else object), denominator)

    @staticmethod
    def of_fractions(rows: Sequence[Sequence[Any]]) -> "Payoffs":
        """Make payoffs from rows of Fractions or Python integers."""
        numerators, denominator = exact.over_common_denominator([entry for row in rows for entry in row])
        return Payoffs.of_integers(np.array(numerators, dtype=object).reshape(len(rows), -1), denominator)

    @staticmethod
    def of_cells(rows: Sequence[Sequence[Any]], values: Mapping[Any, Fraction]) -> "Payoffs":
        """Make payoffs from rows of keys into `values`, which is quick where entries repeat."""
        numerators, denominator = exact.over_common_denominator(list(values.values()))
        scaled = dict(zip(values, numerators))
        dtype = np.int64 if max(map(abs, numerators)) < MACHINE_LIMIT else object
        return Payoffs(np.array([[scaled[key] for key in row] for row in rows], dtype=dtype), denominator)

    @staticmethod
    def of_texts(rows: Sequence[Sequence[str]]) -> "Payoffs":
        """Read what `texts` gave."""
        return Payoffs.of_cells(rows, {text: _number(text) for text in set[str]().union(*rows)})

    @staticmethod
    def of_table(values: Sequence[Fraction], cells: np.ndarray) -> "Payoffs":
        """Make payoffs from the distinct entries, and each cell's index into them."""
        table = Payoffs.of_fractions([values])
        return Payoffs(table.numerators[0][cells], table.denominator)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self.numerators.shape[0], self.numerators.shape[1]

    @property
    def T(self) -> "Payoffs":
        """The transpose."""
        return Payoffs(self.numerators.T, self.denominator)

    @property
    def range(self) -> Fraction:
        """The greatest entry less the least."""
        return Fraction(int(self.numerators.max()) - int(self.numerators.min()), self.denominator)

    def __neg__(self) -> "Payoffs":
        return Payoffs(-self.numerators, self.denominator)

    def __add__(self, addend: "Payoffs") -> "Payoffs":
        common = math.lcm(self.denominator, addend.denominator)
        first, second = (p.numerators.astype(object) * (common // p.denominator) for p in (self, addend))
        return Payoffs.of_integers(first + second, common)

    def __getitem__(self, cell: tuple[int, int]) -> Fraction:
        return Fraction(int(self.numerators[cell]), self.denominator)

    def block(self, rows: Sequence[int], columns: Sequence[int]) -> "Payoffs":
        """Return the entries in these rows and columns."""
        return Payoffs(self.numerators[np.ix_(rows, columns)], self.denominator)

    def tolist(self) -> list[list[Fraction]]:
        """Return the entries as rows of Fractions."""
        return [[Fraction(entry, self.denominator) for entry in row] for row in self.numerators.tolist()]

    def texts(self) -> list[list[str]]:
        """Return the entries as rows of exact text."""
        if self.denominator == 1 and self.numerators.dtype == np.int64:
            return [list(map(str, row)) for row in self.numerators.tolist()]
        text = cache(lambda entry: exact.to_text(Fraction(entry, self.denominator)))
        return [list(map(text, row)) for row in self.numerators.tolist()]

    def positive(self) -> np.ndarray:
        """Return integers from 1 up that give every strategy the same best responses."""
        return self.numerators - (self.numerators.min() - 1)

    def floats(self) -> np.ndarray:
        """Return floats in [-1, 1] with nearly the same best responses, whatever the offset and scale."""
        low, high = int(self.numerators.min()), int(self.numerators.max())
        # Zeros stay zeros where they can: sparse programs solve faster.
        offset = min(max(low, 0), high)
        shifted = self.numerators - offset if offset else self.numerators
        return np.asarray(shifted / (max(high - offset, offset - low) or 1), dtype=float)


def magnitude(integers: np.ndarray) -> int:
    """Return the largest absolute value."""
    return max(int(integers.max()), -int(integers.min()))


def product(matrix: np.ndarray, weights: Sequence[int]) -> list[int]:
    """Return `matrix @ weights`, for integers of any size."""
    if matrix.size <= 200:  # NumPy's overhead would be most of the work
        return [sum(map(mul, row, weights)) for row in matrix.tolist()]
    support = [index for index, weight in enumerate(weights) if weight]
    used, block = [weights[index] for index in support], matrix[:, support]
    if block.size < 2000:
        return (block.astype(object) @ np.array(used, dtype=object)).tolist()
    largest = max(magnitude(block), 1)
    if block.dtype == np.int64 and largest * sum(map(abs, used)) < 2**63:
        return (block @ np.array(used, dtype=np.int64)).tolist()
    # Floats add integers exactly up to 2^53, so long weights are cut into limbs that stay below that.
    room = 53 - (largest * len(used)).bit_length()
    if room >= 16:
        bits = 32 if room >= 32 else 16
        return from_limbs(block.astype(float) @ _to_limbs(used, bits), bits)
    from flint import fmpz_mat

    return [int(entry) for entry in (fmpz_mat(block.tolist()) * fmpz_mat(len(used), 1, used)).entries()]


def _to_limbs(integers: Sequence[int], bits: int) -> np.ndarray:
    count = max(integer.bit_length() for integer in integers) // bits + 1
    data = b"".join(abs(integer).to_bytes(count * bits // 8, "little") for integer in integers)
    signs = np.array([[-1.0 if integer < 0 else 1.0] for integer in integers])
    return signs * np.frombuffer(data, f"<u{bits // 8}").reshape(-1, count)


def from_limbs(limbs: np.ndarray, bits: int) -> list[int]:
    """Add up each row, with limb k times 2^(bits k). A limb may have any sign, and any size up to 2^53."""
    digits = np.zeros((limbs.shape[1] + 64 // bits, len(limbs)), dtype=np.int64)
    digits[: limbs.shape[1]] = limbs.T
    for k in range(len(digits) - 1):
        digits[k + 1] += digits[k] >> bits
    data, length = digits.T.astype(f"<u{bits // 8}").tobytes(), len(digits) * bits // 8
    return [int.from_bytes(data[k : k + length], "little", signed=True) for k in range(0, len(data), length)]
