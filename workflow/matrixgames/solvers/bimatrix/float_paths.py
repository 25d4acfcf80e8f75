"""Lemke-Howson paths in floating point, by the revised simplex method's pivots.

Of the basis's inverse only the columns of the tight rows are kept, as the others are unit vectors. So a
pivot costs the number of rows times the size of the support, and starting a path costs next to nothing.
The loops run as plain Python until compiling them is worth the wait.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matrixgames.runtime.compiled import compiled, is_worth_loading
from matrixgames.solvers.bimatrix.paths import STRIDE, Path

LEAST_PIVOT = 1e-11
ENTRY_SECONDS = 5e-7  # what Python takes for one entry of the inverse in one pivot


class Corner(NamedTuple):
    """A basis of one player's polytope {z >= 0, M z <= 1}, with the labels of paths.py."""

    columns: np.ndarray  # M, transposed
    values: np.ndarray  # of the basic variables
    basic: np.ndarray
    inverse: np.ndarray  # its row t is the column of the basis's inverse for row `tight[t]` of M
    tight: np.ndarray
    support: np.ndarray  # one number: how many rows are tight

    @staticmethod
    def origin(M: np.ndarray) -> "Corner":
        height, largest_support = len(M), min(M.shape) + 1
        return Corner(
            columns=np.ascontiguousarray(M.T),
            # A slightly uneven right-hand side stands in for the lexicographic rule.
            values=1 + 1e-9 * np.random.default_rng(0).random(height),
            basic=~np.arange(height),
            inverse=np.empty((largest_support, height)),
            tight=np.empty(largest_support, np.int64),
            support=np.zeros(1, np.int64),
        )


def follow(origins: Sequence[Corner], player: int, dropped: int) -> Path[list[Corner]]:
    """The path on which the label `dropped` first enters this player's basis."""
    corners = [_copy_of_origin(origin) for origin in origins]
    # Numba takes plain tuples much more quickly than named ones.
    first, second = tuple(corners[player]), tuple(corners[1 - player])
    stride, entering, has_ended = _stride, dropped, False
    while not has_ended:
        if stride is _stride and is_worth_loading("Lemke-Howson", _seconds_of_stride(corners[0])):
            stride = compiled(_stride, _pivot, _take_column)
        entering, has_ended = stride(first, second, entering, dropped)
        yield corners if has_ended else None


def _copy_of_origin(origin: Corner) -> Corner:
    columns, values, basic, inverse, tight, support = origin
    return Corner(
        columns, values.copy(), basic.copy(), np.empty_like(inverse), np.empty_like(tight), support.copy()
    )


def _seconds_of_stride(corner: Corner) -> float:
    return STRIDE * sum(corner.columns.shape) / 2 * (int(corner.support[0]) + STRIDE / 2) * ENTRY_SECONDS


def _stride(first: tuple, second: tuple, entering: int, dropped: int) -> tuple[int, bool]:
    """Make STRIDE pivots. Return the label that enters the first basis next, and whether the path ended."""
    for _ in range(STRIDE // 2):
        left = _pivot(first, entering)
        if left == dropped:
            return left, True
        entering = ~_pivot(second, ~left)
        if entering == dropped:
            return entering, True
    return entering, False


def _pivot(corner: tuple, entering: int) -> int:
    """Bring a label into the basis, in place, and return the one that leaves."""
    _, values, basic, inverse, tight, support = corner
    column = _take_column(corner, entering)
    r, least = -1, np.inf
    for i in range(len(column)):  # written without branches, which a processor could not predict
        ratio = values[i] / max(column[i], LEAST_PIVOT) + (0.0 if column[i] > LEAST_PIVOT else np.inf)
        r, least = i if ratio < least else r, min(least, ratio)
    if r < 0:
        raise FloatingPointError("rounding has led the path out of the polytope")
    left, basic[r] = basic[r], entering
    if left < 0:
        for i in range(len(column)):
            inverse[support[0], i] = i == r
        tight[support[0]] = ~left
        support[0] += 1
    for t in range(support[0]):
        factor = inverse[t, r] / column[r]
        for i in range(len(column)):
            inverse[t, i] -= factor * column[i]
        inverse[t, r] = factor
    for i in range(len(column)):
        values[i] -= least * column[i]
    values[r] = least
    return left


def _take_column(corner: tuple, entering: int) -> np.ndarray:
    """Return the tableau's column for a label. That of a slack is taken out of `inverse`."""
    columns, values, basic, inverse, tight, support = corner
    column = np.empty(len(values))
    if entering >= 0:
        for i in range(len(column)):
            column[i] = columns[entering, ~basic[i]] if basic[i] < 0 else 0.0
        for t in range(support[0]):
            factor = columns[entering, tight[t]]
            for i in range(len(column)):
                column[i] += factor * inverse[t, i]
        return column
    support[0] -= 1
    t, last = 0, support[0]
    while tight[t] != ~entering:
        t += 1
    for i in range(len(column)):
        column[i], inverse[t, i] = inverse[t, i], inverse[last, i]
    tight[t] = tight[last]
    return column
