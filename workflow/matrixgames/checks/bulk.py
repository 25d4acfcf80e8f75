"""The checker for a stack of zero-sum games, in machine integers that cannot overflow."""

import numpy as np

from matrixgames.runtime.compiled import kernel

ROOM = 2.0**62  # half of what 64 bits hold, which allows for the rounding of an estimate in floats


@kernel
def certified_values(
    stack: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each game's value as a numerator and a denominator, which is 0 if the value is not proved.

    All arrays are of int64. A game's strategies are two lists of weights, which must have the same sum.
    """
    count, m, n = stack.shape
    numerators, denominators = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for game in range(count):
        A, x, y = stack[game], rows[game], columns[game]
        largest = 1.0
        for i in range(m):
            for j in range(n):
                largest = max(largest, abs(float(A[i, j])))
        total = _total(x, largest)
        if total and total == _total(y, largest):
            secured, conceded = _range_of_payoffs(A.T, x)[0], _range_of_payoffs(A, y)[1]
            if secured == conceded:
                numerators[game], denominators[game] = secured, total
    return numerators, denominators


@kernel
def _total(weights: np.ndarray, largest: float) -> int:
    """Add up the weights, or return 0 if one is negative, or a mix of payoffs up to `largest` overflows."""
    total = 0
    for k in range(len(weights)):
        if weights[k] < 0 or (float(total) + weights[k]) * largest > ROOM:
            return 0
        total += weights[k]
    return total


@kernel
def _range_of_payoffs(A: np.ndarray, weights: np.ndarray) -> tuple[int, int]:
    """The least and the greatest entry of `A @ weights`."""
    least, greatest = 2**63 - 1, 1 - 2**63
    for i in range(A.shape[0]):
        payoff = 0
        for j in range(A.shape[1]):
            payoff += A[i, j] * weights[j]
        least, greatest = min(least, payoff), max(greatest, payoff)
    return least, greatest
