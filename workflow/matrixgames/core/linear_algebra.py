"""Exact linear algebra on flint's matrices, over the rationals and over polynomials."""

import math
from collections.abc import Sequence
from itertools import accumulate, product
from operator import mul

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from matrixgames.core.polynomials import Polynomial, Ring, require_terms


def independent_columns(matrix: fmpq_mat | fmpz_mat) -> list[int]:
    """List the first columns that span all of the matrix's: the pivots of its reduced echelon form."""
    echelon, *_, rank = matrix.rref()
    return [leading_column(row) for row in echelon.tolist()[:rank]]


def leading_column(row: Sequence[fmpq | fmpz]) -> int:
    """Find the first entry of a row that is not zero."""
    return next(k for k, entry in enumerate(row) if entry)


def null_vector(rows: Sequence[Sequence[Polynomial]], within: Ring) -> list[Polynomial]:
    """Solve k homogeneous equations in k + 1 unknowns, whose last k columns are independent.

    By Cramer's rule the solution is the vector of signed minors. They are computed by Kronecker substitution:
    with x0 = B, x1 = B^n0, x2 = B^(n0*n1) and so on, a polynomial of degree below n_i in each x_i becomes
    an integer whose digits in base B are its coefficients. So one system over the integers gives them all.
    """
    if not rows:
        return [within.constant(1)]
    # A minor takes one entry from each row, which bounds its degrees.
    degrees = [[max(0, *column) for column in zip(*(entry.degrees() for entry in row))] for row in rows]
    lengths = [1 + int(sum(column)) for column in zip(*degrees)]
    require_terms(math.prod(lengths))
    # By Hadamard's inequality on the unit circle, where no coefficient exceeds the greatest value.
    squares = (sum(sum(map(abs, entry.coeffs())) ** 2 for entry in row) for row in rows)
    largest = math.isqrt(int(math.prod(squares)))
    width = largest.bit_length() // 8 + 1  # B = 256^width, with a bit to spare for the sign

    substitutes = [fmpz(256) ** (width * stride) for stride in accumulate(lengths[:-1], mul, initial=1)]
    numbers = [[entry(*substitutes) for entry in row] for row in rows]
    square = fmpz_mat([row[1:] for row in numbers])
    determinant = square.det()
    rest = square.solve(fmpz_mat([[-row[0]] for row in numbers])).entries()
    minors = [determinant, *((entry * determinant).numerator for entry in rest)]
    return [_from_digits(int(minor), lengths, width, within) for minor in minors]


def _from_digits(number: int, lengths: Sequence[int], width: int, within: Ring) -> Polynomial:
    """Undo the substitution. With B/2 added to each digit, none is negative."""
    count, half = math.prod(lengths), 256**width // 2
    data = (number + int.from_bytes(half.to_bytes(width) * count)).to_bytes(width * count, "little")
    digits = (int.from_bytes(data[k : k + width], "little") - half for k in range(0, len(data), width))
    exponents = product(*map(range, reversed(lengths)))
    return within.from_dict({powers[::-1]: digit for powers, digit in zip(exponents, digits) if digit})
