"""Solve a large integer system exactly at the speed of floating point (numeric lifting).

Each step solves for a small integer residual in floats and gains 32 more bits of the solution, with the
new residual still exact. Enough bits determine the fractions.
"""

from fractions import Fraction

import numpy as np

from matrixgames.games.matrices.payoffs import from_limbs, magnitude, product

BITS = 32


def solve(K: np.ndarray, right: list[int], divisor: int = 1) -> tuple[list[int], int] | None:
    """Return the solution's numerators and their denominator, checked, or None if floats cannot cope.

    `divisor` is a known divisor of the determinant. Each of its bits is one less to find, and the
    denominator is a multiple of it.
    """
    size = len(K)
    room = 2**52 // (size * max(magnitude(K), 1))  # digits up to this size keep K @ digits exact
    if room < 2**BITS or max(map(abs, right)) > 2**20:
        return None
    matrix, residual = K.astype(float), np.array(right, dtype=float)
    try:
        inverse = np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        return None
    # Only an estimate of the determinant's size is needed, since the result is checked.
    bits = int(max(np.linalg.slogdet(matrix)[1], 0) / np.log(2)) + 8
    missing = max(bits - divisor.bit_length() + 1, 1)  # the bits that the denominator may lack
    digits = np.empty(((bits + missing) // BITS + 2, size))
    for step in reversed(range(len(digits))):
        digits[step] = np.rint(inverse @ residual * 2.0**BITS)
        if not np.abs(digits[step]).max() <= room:
            return None
        residual = residual * 2.0**BITS - matrix @ digits[step]
    shift = BITS * len(digits)
    scaled, half = from_limbs(digits.T, BITS), 1 << (shift - 1)
    denominator = divisor
    numerators: list[int] = []
    for value in scaled:
        approximate = value * denominator
        numerator = (approximate + half) >> shift
        # Where that is far from a whole number, the denominator lacks a factor.
        if (approximate - (numerator << shift)).bit_length() > shift - missing:
            entry = Fraction(approximate, 2 * half).limit_denominator(max(2**bits // denominator, 1))
            numerators = [earlier * entry.denominator for earlier in numerators]
            numerator, denominator = entry.numerator, denominator * entry.denominator
        numerators.append(numerator)
    return (numerators, denominator) if product(K, numerators) == [b * denominator for b in right] else None
