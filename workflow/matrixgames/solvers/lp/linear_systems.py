"""Solve square systems of linear equations exactly, such as those at a basis of a linear program.

Sparse systems are solved by Gaussian elimination, small dense ones by FLINT, and large dense ones by numeric
lifting. Each solver raises ZeroDivisionError if the system is singular.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from matrixgames.games.matrices.payoffs import from_limbs, magnitude, product

LIFTING_SIZE = 50  # from so many equations on, lifting is quicker than FLINT's own solver
BITS = 32  # that one step of lifting gains

Ratios = tuple[list[int], int]  # numerators over one positive denominator


def over_one_denominator(values: Sequence[fmpq | int]) -> Ratios:
    """Put integers and FLINT's rationals over one denominator."""
    numerators, denominator = fmpq_mat(len(values), 1, values).numer_denom()
    return [int(entry) for entry in numerators.entries()], int(denominator)


def solve_dense(K: np.ndarray, right: list[int]) -> Ratios:
    """Solve K z = right in integers."""
    if len(K) >= LIFTING_SIZE and (solution := solve_by_lifting(K, right)):
        return solution
    return over_one_denominator(fmpz_mat(K.tolist()).solve(fmpz_mat(len(K), 1, right)).entries())


def solve_by_lifting(K: np.ndarray, right: list[int]) -> Ratios | None:
    """Solve K z = right exactly at the speed of floating point, or return None if floats cannot cope.

    Starting from the residual r = right, each step takes the digits d = round(2^BITS K^-1 r) in floats, and
    sets r = 2^BITS r - K d, which is exact. The digits in base 2^BITS approximate z ever more closely, and
    continued fractions then recover it. The result is checked.

    Reference: Wan (2006), "An algorithm to solve integer linear systems exactly using numerical methods".
    """
    size = len(K)
    largest_digit = 2**52 // (size * max(magnitude(K), 1))  # up to this size, K d is exact in floats
    if largest_digit < 2**BITS or max(map(abs, right)) > 2**20:
        return None
    matrix, residual = K.astype(float), np.array(right, dtype=float)
    try:
        inverse = np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        return None
    # By Cramer's rule the denominator divides the determinant. Twice its bits determine z.
    determinant_bits = int(max(np.linalg.slogdet(matrix)[1], 0) / np.log(2)) + 8
    digits = np.empty((2 * determinant_bits // BITS + 2, size))  # the least significant first
    for step in reversed(range(len(digits))):
        digits[step] = np.rint(inverse @ residual * 2.0**BITS)
        if not np.abs(digits[step]).max() <= largest_digit:
            return None
        residual = residual * 2.0**BITS - matrix @ digits[step]

    shift = BITS * len(digits)
    numerators: list[int] = []
    denominator = 1
    for fixed_point in from_limbs(digits.T, BITS):  # z_j is nearly fixed_point / 2^shift
        scaled = fixed_point * denominator
        numerator = (scaled + (1 << (shift - 1))) >> shift  # the whole number nearest to z_j * denominator
        # If z_j * denominator is further than 2^-determinant_bits from that, the denominator lacks a factor.
        if (scaled - (numerator << shift)).bit_length() > shift - determinant_bits:
            largest_factor = max(2**determinant_bits // denominator, 1)
            numerator, factor = (
                Fraction(scaled, 1 << shift).limit_denominator(largest_factor).as_integer_ratio()
            )
            numerators = [earlier * factor for earlier in numerators]
            denominator *= factor
        numerators.append(numerator)
    return (numerators, denominator) if product(K, numerators) == [b * denominator for b in right] else None


def solve_sparse(equations: list[dict[int, fmpq | int]], constants: Sequence[fmpq | int]) -> list[fmpq]:
    """Solve a system by Gaussian elimination. Each equation maps unknowns to coefficients, and is consumed.

    The pivot is the rarest unknown of the shortest equation, a cheap form of Markowitz's rule that keeps
    the fill-in small.
    """
    right = [fmpq(entry) for entry in constants]
    equations_with = defaultdict(set)  # for each unknown, the equations that have it and have no pivot yet
    for i, equation in enumerate(equations):
        for unknown in equation:
            equations_with[unknown].add(i)
    queue = sorted((len(equation), i) for i, equation in enumerate(equations))
    pivots: dict[int, int] = {}  # the unknown that each equation is solved for, in the order of elimination
    while queue:
        length, i = heapq.heappop(queue)
        equation = equations[i]
        if i in pivots or length != len(equation):  # an outdated entry of the queue
            continue
        if not equation:
            raise ZeroDivisionError("the system is singular")
        pivot = pivots[i] = min(equation, key=lambda unknown: len(equations_with[unknown]))
        for unknown in equation:
            equations_with[unknown].discard(i)
        for k in equations_with.pop(pivot):
            target = equations[k]
            factor = fmpq(target.pop(pivot)) / equation[pivot]
            right[k] -= factor * right[i]
            for unknown, coefficient in equation.items():
                if unknown == pivot:
                    continue
                if updated := target.get(unknown, 0) - factor * coefficient:
                    target[unknown] = updated
                    equations_with[unknown].add(k)
                else:
                    del target[unknown]
                    equations_with[unknown].discard(k)
            heapq.heappush(queue, (len(target), k))

    solution = [fmpq(0)] * len(equations)
    for i, pivot in reversed(pivots.items()):  # back substitution
        known = sum(coefficient * solution[unknown] for unknown, coefficient in equations[i].items())
        solution[pivot] = (right[i] - known) / equations[i][pivot]
    return solution
