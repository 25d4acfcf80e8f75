"""What a floating-point search hands on to the exact check."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Basis(NamedTuple):
    """A square block of a linear program's matrix: the tight rows and the columns in use."""

    rows: list[int]
    columns: list[int]


@dataclass(frozen=True)
class Vertex:
    row: np.ndarray  # a weight for each row: in a linear program, the duals
    column: np.ndarray
    basis: Basis

    def transposed(self) -> "Vertex":
        return Vertex(self.column, self.row, Basis(self.basis.columns, self.basis.rows))


def spread(size: int, places: np.ndarray | list[int], weights: np.ndarray) -> np.ndarray:
    full = np.zeros(size)
    full[places] = weights
    return full
