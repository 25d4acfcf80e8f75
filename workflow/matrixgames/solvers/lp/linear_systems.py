"""Solve a large integer system exactly at the speed of floating point (numeric lifting).

Each step solves for a small integer residual in floats and gains 32 more bits of the solution, with the
new residual still exact. Enough bits determine the fractions.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpq

from matrixgames.games.matrices.payoffs import from_limbs, magnitude, product

# Exact Gaussian elimination for sparse systems, such as the bases of a sequence-form program.


def solve_sparse(equations: list[dict[int, fmpq | int]], constants: Sequence[fmpq | int]) -> list[fmpq]:
    """Solve a square system, consuming `equations`. Raises ZeroDivisionError if it is singular."""
    right = [fmpq(entry) for entry in constants]
    uses = defaultdict(set)
    for index, equation in enumerate(equations):
        for unknown in equation:
            uses[unknown].add(index)
    # Shortest equation first, on its rarest unknown: that keeps the fill-in small.
    queue = sorted((len(equation), index) for index, equation in enumerate(equations))
    pivots: dict[int, int] = {}
    while queue:
        length, index = heapq.heappop(queue)
        equation = equations[index]
        if index in pivots or length != len(equation):
            continue
        if not equation:
            raise ZeroDivisionError("the system is singular")
        pivot = pivots[index] = min(equation, key=lambda unknown: len(uses[unknown]))
        for unknown in equation:
            uses[unknown].discard(index)
        for target in uses.pop(pivot):
            other = equations[target]
            factor = fmpq(other.pop(pivot)) / equation[pivot]
            right[target] -= factor * right[index]
            for unknown, entry in equation.items():
                if unknown == pivot:
                    continue
                if updated := other.get(unknown, 0) - factor * entry:
                    other[unknown] = updated
                    uses[unknown].add(target)
                else:
                    del other[unknown]
                    uses[unknown].discard(target)
            heapq.heappush(queue, (len(other), target))
    solution = [fmpq(0)] * len(equations)
    for index, pivot in reversed(pivots.items()):
        known = sum(entry * solution[unknown] for unknown, entry in equations[index].items())
        solution[pivot] = (right[index] - known) / equations[index][pivot]
    return solution


BITS = 32


def solve_by_lifting(K: np.ndarray, right: list[int], divisor: int = 1) -> tuple[list[int], int] | None:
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
