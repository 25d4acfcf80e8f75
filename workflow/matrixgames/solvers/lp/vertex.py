"""What a floating-point search hands on to exact arithmetic."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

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
