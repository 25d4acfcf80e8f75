"""A primal-dual interior-point method for entropy, in floats or in as many bits as it takes."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from matrixgames.core import exact
from matrixgames.runtime import progress

FLOAT_BITS = 53
MISSING = 2e-13  # the entropy that the barrier may cost
STEPS_PER_BIT = 3


@dataclass(frozen=True)
class Maximum:
    shift: list[Fraction]
    prices: list[Fraction]  # of keeping each entry positive
    logarithms: list[Fraction]  # of the probabilities


def maximise(start: np.ndarray, slopes: np.ndarray, scales: np.ndarray, count: int, bits: int) -> Maximum:
    """Maximise the entropy of the first `count` entries of start + (slopes / scales) shift.

    All entries stay positive. The arrays are exact. Raises an ArithmeticError or a ValueError if the bits do
    not suffice.
    """
    with ctx.workprec(bits), np.errstate(all="raise", under="ignore"):
        s, G = _rounded(start, bits), _rounded(slopes, bits, scales[:, None])
        barrier, last = 1 / len(s), MISSING / len(s)
        z, shift = barrier / s, _rounded(np.zeros(G.shape[1], dtype=object), bits)
        for _ in range(STEPS_PER_BIT * bits):
            progress.report(f"maximising entropy in {bits} bits; the barrier is {barrier:.0e}")
            curvature, pull = z / s, barrier / s
            curvature[:count] += 1 / s[:count]
            pull[:count] -= np.log(s[:count])
            step = _least_squares(G, curvature, pull / curvature)
            ds = G @ step
            dz = (barrier - z * ds) / s - z
            length = 0.99 / max(0.99, *map(float, -ds / s), *map(float, -dz / z))
            shift, s, z = (
                _centred(old + length * change) for old, change in ((shift, step), (s, ds), (z, dz))
            )
            has_converged = length == 1 and float(ds @ (curvature * ds)) < last / 100
            if barrier == last and has_converged:
                break
            barrier = max(last, barrier * (0.1 if length > 0.9 else 1))
        return Maximum(_exact(shift), _exact(z), _exact(np.log(s[:count])))


def _least_squares(G: np.ndarray, weights: np.ndarray, target: np.ndarray) -> np.ndarray:
    roots = np.sqrt(weights)
    weighted = G * roots[:, None]
    if G.dtype == float or not G.size:
        return np.linalg.lstsq(weighted.astype(float), (roots * target).astype(float), rcond=0)[0]
    matrix, right = arb_mat(weighted.tolist()), arb_mat(len(G), 1, (roots * target).tolist())
    step = (matrix.transpose() * matrix).solve(matrix.transpose() * right, algorithm="approx")
    return _centred(np.array(step.entries()))


def _rounded(numbers: np.ndarray, bits: int, divisors: np.ndarray | int = 1) -> np.ndarray:
    if bits == FLOAT_BITS:
        return (numbers / divisors).astype(float)
    ball = np.frompyfunc(lambda x, divisor: arb(fmpq(x.numerator, x.denominator * divisor)), 2, 1)
    return _centred(ball(numbers, divisors))


def _centred(numbers: np.ndarray) -> np.ndarray:
    """Drop arb's error bounds, which would only grow."""
    return numbers if numbers.dtype == float else np.frompyfunc(arb.mid, 1, 1)(numbers)


def _exact(numbers: np.ndarray) -> list[Fraction]:
    if numbers.dtype == float:
        return list(map(exact.number, numbers.tolist()))
    parts = (number.mid().man_exp() for number in numbers)
    return [int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in parts]
