"""What the reduced echelon form shows of a matrix of flint's integers or fractions."""

from collections.abc import Sequence
from typing import Any


def independent_columns(matrix: Any) -> list[int]:
    """The first columns that span all of them."""
    echelon, *_, rank = matrix.rref()
    return [leading_column(row) for row in echelon.tolist()[:rank]]


def leading_column(row: Sequence[Any]) -> int:
    return next(k for k, entry in enumerate(row) if entry)
