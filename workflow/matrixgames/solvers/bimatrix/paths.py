"""Lemke-Howson paths, and the order in which they are followed.

Each side is one player's polytope {z >= 0, M z <= 1}. Variable j has the label j, and the slack of row i has
the label ~i, so that what leaves one side's basis names what enters the other's.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np

from matrixgames.solvers.lp.tableau import Tableau

STRIDE = 16  # pivots
LEAST_PIVOT = 1e-11

# None after each stride, and at last both sides' tableaux.
Path = Iterator[Sequence[Any] | None]
Follower = Callable[[int, int], Path]  # gets a side, and the variable that enters there first


def short_paths(follow: Follower, shape: tuple[int, int]) -> Path:
    """Paths differ greatly in length, so every strategy gets a short try before any gets a long one."""
    for doubling in count():
        for side, strategies in enumerate(shape):
            for strategy in range(strategies):
                yield from islice(follow(side, strategy), 1 << doubling)


def race(follow: Follower, shape: tuple[int, int]) -> Path:
    """By turns, the short paths and the path of an extra column, which stands for a prior belief."""
    prior = follow(1, shape[1])
    for ends in short_paths(follow, shape):
        yield ends
        yield from islice(prior, 1)


def follow(origins: Sequence[Any], side: int, dropped: int) -> Path:
    """On integer or floating-point tableaux."""
    tableaux, entering, last = list(origins), dropped, {(side, dropped), (1 - side, ~dropped)}
    for pivots in count(1):
        tableau = tableaux[side]
        s = tableau.nonbasic.index(entering)
        r = tableau.leaving(s)
        tableaux[side] = tableau.pivot(r, s)
        if (side, tableau.basic[r]) in last:
            yield tableaux
            return
        side, entering = 1 - side, ~tableau.basic[r]
        if pivots % STRIDE == 0:
            yield None


def integer_origin(M: np.ndarray) -> Tableau:
    return Tableau.at_origin(M.tolist(), [*range(M.shape[1])], _slacks(M), [0] * M.shape[1])


def uneven_ones(size: int) -> np.ndarray:
    """As the right-hand side, this stands in for the lexicographic rule."""
    return 1 + 1e-9 * np.random.default_rng(0).random(size)


def _slacks(M: np.ndarray) -> list[int]:
    return [~i for i in range(len(M))]


@dataclass(frozen=True)
class FloatTableau:
    rows: np.ndarray
    basic: list[int]
    nonbasic: list[int]

    @staticmethod
    def at_origin(M: np.ndarray) -> "FloatTableau":
        return FloatTableau(np.column_stack([M, uneven_ones(len(M))]), _slacks(M), [*range(M.shape[1])])

    def leaving(self, s: int) -> int:
        column = self.rows[:, s]
        return int(np.where(column > LEAST_PIVOT, self.rows[:, -1] / column, np.inf).argmin())

    def pivot(self, r: int, s: int) -> "FloatTableau":
        row, column = self.rows[r] / self.rows[r, s], self.rows[:, s].copy()
        row[s] += 1 / column[r]
        column[r] -= 1
        basic, nonbasic = self.basic.copy(), self.nonbasic.copy()
        basic[r], nonbasic[s] = nonbasic[s], basic[r]
        return FloatTableau(self.rows - np.outer(column, row), basic, nonbasic)
