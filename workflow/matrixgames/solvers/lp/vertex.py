"""What a floating-point search hands on to exact arithmetic."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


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
