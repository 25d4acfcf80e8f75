"""Check a whole stack of zero-sum games at once, in machine integers that cannot overflow.

Strategies x and y are optimal if the least entry of x A equals the greatest of A y. That is then the value.
"""

import numpy as np

ROOM = 2.0**62  # half of what 64 bits hold, which allows for the rounding of an estimate in floats


def certified_values(
    stack: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each game's value as a numerator and a denominator, which is 0 if the value is not proved.

    All arrays are of int64. A game's strategies are two lists of weights, which must have the same sum.
    """
    weights = np.concatenate([rows, columns], axis=1)
    largest_payoff = np.abs(stack.astype(float)).max(axis=(1, 2), initial=1)
    fits = (weights >= 0).all(axis=1) & (weights.sum(axis=1, dtype=float) * largest_payoff <= ROOM)
    secured = np.einsum("gi,gij->jg", rows, stack, order="C").min(axis=0)
    conceded = np.einsum("gij,gj->ig", stack, columns, order="C").max(axis=0)
    totals = rows.sum(axis=1)
    is_proved = fits & (totals == columns.sum(axis=1)) & (secured == conceded)
    return np.where(is_proved, secured, 0), np.where(is_proved, totals, 0)
