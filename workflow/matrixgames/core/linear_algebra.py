"""What the reduced echelon form shows of a matrix of flint's integers or fractions."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat


def independent_columns(matrix: fmpq_mat | fmpz_mat) -> list[int]:
    """List the first columns that span all of the matrix's."""
    echelon, *_, rank = matrix.rref()
    return [leading_column(row) for row in echelon.tolist()[:rank]]


def leading_column(row: Sequence[fmpq | fmpz]) -> int:
    return next(k for k, entry in enumerate(row) if entry)
