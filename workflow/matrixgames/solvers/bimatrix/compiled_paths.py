"""The floating-point paths of paths.py, compiled.

Of the basis's inverse only the columns of the tight rows are kept, as the others are unit vectors. So a
pivot costs the number of rows times the size of the support, and starting a path costs next to nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.bimatrix.paths import LEAST_PIVOT, STRIDE, Path, uneven_ones


class Side(NamedTuple):
    columns: np.ndarray  # M, transposed
    values: np.ndarray  # of the basic variables
    basic: np.ndarray
    inverse: np.ndarray  # its row t is the column of the basis's inverse for row `tight[t]` of M
    tight: np.ndarray
    support: np.ndarray  # one number: how many rows are tight

    @staticmethod
    def at_origin(M: np.ndarray) -> "Side":
        height, most = len(M), min(M.shape) + 1
        unused = np.empty((most, height)), np.empty(most, np.int64), np.zeros(1, np.int64)
        return Side(np.ascontiguousarray(M.T), uneven_ones(height), ~np.arange(height), *unused)

    def fresh(self) -> "Side":
        """Of an origin, a copy to pivot on."""
        inverse, tight = np.empty_like(self.inverse), np.empty_like(self.tight)
        return Side(self.columns, self.values.copy(), self.basic.copy(), inverse, tight, self.support.copy())


def follow(origins: Sequence[Side], side: int, dropped: int) -> Path:
    sides = [origin.fresh() for origin in origins]
    # Numba takes plain tuples much more quickly than named ones.
    first, second, entering, ended = tuple(sides[side]), tuple(sides[1 - side]), dropped, False
    while not ended:
        entering, ended = _stride(first, second, entering, dropped)
        yield sides if ended else None


@kernel
def _stride(first: tuple, second: tuple, entering: int, dropped: int) -> tuple[int, bool]:
    """The label that enters the first side next, and whether the path has ended."""
    for _ in range(STRIDE // 2):
        left = _pivot(first, entering)
        if left == dropped:
            return left, True
        entering = ~_pivot(second, ~left)
        if entering == dropped:
            return entering, True
    return entering, False


@kernel
def _pivot(side: tuple, entering: int) -> int:
    """In place. Returns the label that leaves."""
    _, values, basic, inverse, tight, support = side
    column = _take_column(side, entering)
    r, least = -1, np.inf
    for i in range(len(column)):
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


@kernel
def _take_column(side: tuple, entering: int) -> np.ndarray:
    """The tableau's column for this label. A slack's is taken out of `inverse`."""
    columns, values, basic, inverse, tight, support = side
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
