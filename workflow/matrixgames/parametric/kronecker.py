"""Linear equations over polynomials, solved as one system over long integers (Kronecker's substitution)."""

import math
from collections.abc import Sequence
from itertools import accumulate, product
from operator import mul

from flint import fmpz, fmpz_mat

from matrixgames.core.polynomials import Polynomial, Ring, require_terms


def null_vector(rows: Sequence[Sequence[Polynomial]], within: Ring) -> list[Polynomial]:
    """Solve k rows of k + 1 entries, whose last k columns are independent. The solution is their minors."""
    if not rows:
        return [within.constant(1)]
    # A minor takes one entry from each row, which bounds its degrees.
    degrees = [[max(0, *own) for own in zip(*(entry.degrees() for entry in row))] for row in rows]
    lengths = [1 + int(sum(own)) for own in zip(*degrees)]
    require_terms(math.prod(lengths))
    # By Hadamard's inequality on the unit circle, where no coefficient exceeds the greatest value.
    squares = (sum(sum(map(abs, entry.coeffs())) ** 2 for entry in row) for row in rows)
    largest = math.isqrt(int(math.prod(squares)))
    width = largest.bit_length() // 8 + 1  # in bytes, with a bit to spare for the sign

    strides = accumulate(lengths[:-1], mul, initial=1)
    substitutes = [fmpz(1) << 8 * width * stride for stride in strides]
    numbers = [[entry(*substitutes) for entry in row] for row in rows]
    square = fmpz_mat([row[1:] for row in numbers])
    determinant = square.det()
    rest = square.solve(fmpz_mat([[-row[0]] for row in numbers])).entries()
    minors = [determinant, *((entry * determinant).numerator for entry in rest)]
    return [_from_digits(int(minor), lengths, width, within) for minor in minors]


def _from_digits(number: int, lengths: Sequence[int], width: int, within: Ring) -> Polynomial:
    count, half = math.prod(lengths), 1 << 8 * width - 1
    # With half the base added to each digit, none is negative.
    data = (number + int.from_bytes(half.to_bytes(width) * count)).to_bytes(width * count, "little")
    digits = (int.from_bytes(data[k : k + width], "little") - half for k in range(0, len(data), width))
    powers = product(*map(range, reversed(lengths)))
    return within.from_dict({power[::-1]: digit for power, digit in zip(powers, digits) if digit})
