"""The parametric self-dual simplex method in long fixed-point numbers, for games that defeat floats.

Exact pivots would do, but their numbers grow with the basis to thousands of digits. A few hundred bits
usually find the same basis, which is then solved exactly once.
"""

import random

import numpy as np

from matrixgames import progress
from matrixgames.solvers.lp.vertex import Basis

PIVOTS = 30  # for each row and column; a longer path is taken to be lost in rounding


class _Tableau:
    """Of a linear program, in multiples of 2^-bits. Variables are numbered as in `repair`.

    After the program's own rows and columns come the costs and the values, and last a perturbation of each.
    """

    def __init__(self, M: np.ndarray, b: np.ndarray | int, c: np.ndarray | int, bits: int) -> None:
        self.m, self.n, self.bits = *M.shape, bits
        self.tiny = 1 << bits // 3  # anything less may be the rounding error of a zero
        self.basic, self.nonbasic = [~i for i in range(self.m)], list(range(self.n))
        self.T = np.zeros((self.m + 2, self.n + 2), dtype=object)
        self.T[:-2, :-2], self.T[:-2, -2], self.T[-2, :-2] = M, b, -c

    def pivot(self, r: int, s: int) -> None:
        T, bits = self.T, self.bits
        pivot, column = T[r, s], T[:, s].copy()
        T[:, s] = 0
        T[r, s] = 1 << bits
        row = (T[r] << bits) // pivot
        changed = np.flatnonzero(column)
        T[changed] -= np.outer(column[changed], row) >> bits
        T[r] = row
        self.basic[r], self.nonbasic[s] = self.nonbasic[s], self.basic[r]

    def enter(self, basis: Basis) -> None:
        """As much of the basis as is not singular."""
        rows = list(basis.rows)
        for s in basis.columns:
            r = max(rows, key=lambda r: abs(self.T[r, s]))
            if abs(self.T[r, s]) > self.tiny:
                self.pivot(r, s)
                rows.remove(r)

    def perturb(self) -> None:
        """At random, so that no two variables reach 0 together."""
        draw, one = random.Random(0), 1 << self.bits
        self.T[:-2, -1] = [draw.randrange(one, 2 * one) for _ in range(self.m)]
        self.T[-1, :-2] = [draw.randrange(one, 2 * one) for _ in range(self.n)]

    def next_pivot(self) -> tuple[int, int] | None:
        """For the first value or cost to reach 0 as the perturbation shrinks. None at the path's end."""
        T, m = self.T, self.m
        values, shifts = np.r_[T[:-2, -2], T[-2, :-2]], np.r_[T[:-2, -1], T[-1, :-2]]
        falling = np.flatnonzero((values < -self.tiny) & (shifts > 0))
        if (first := self._least_ratio(values, shifts, falling)) is None:
            return None
        now = values * shifts[first] - values[first] * shifts
        if first < m:
            s = self._least_ratio(now[m:], -T[first], np.flatnonzero(T[first, :-2] < -self.tiny))
            return None if s is None else (first, s)
        r = self._least_ratio(now, T[:, first - m], np.flatnonzero(T[:-2, first - m] > self.tiny))
        return None if r is None else (r, first - m)

    def _least_ratio(self, tops: np.ndarray, bottoms: np.ndarray, among: np.ndarray) -> int | None:
        return int(among[((tops[among] << self.bits) // bottoms[among]).argmin()]) if len(among) else None


def basis(M: np.ndarray, start: Basis, bits: int) -> Basis:
    """Probably an optimal one of the game with this positive integer matrix."""
    one = 1 << bits
    return _path_end(_Tableau((M.astype(object) << bits) // int(M.max()) + one, one, one, bits), start)


def program_basis(M: np.ndarray, b: np.ndarray, c: np.ndarray, start: Basis, bits: int) -> Basis:
    """Probably an optimal one for max c z with M z <= b. The arrays hold Python's integers."""
    sizes = abs(M).max(axis=1, initial=1)
    costs = (c << bits) // abs(c).max(initial=1)
    return _path_end(_Tableau((M << bits) // sizes[:, None], (b << bits) // sizes, costs, bits), start)


def _path_end(tableau: _Tableau, start: Basis) -> Basis:
    tableau.enter(start)
    tableau.perturb()
    for pivots in range(PIVOTS * (tableau.m + tableau.n)):
        progress.report(f"pivoting in numbers of {tableau.bits:,} bits: {pivots:,} pivots so far")
        if (place := tableau.next_pivot()) is None:
            break
        tableau.pivot(*place)
    return Basis([~v for v in tableau.nonbasic if v < 0], [v for v in tableau.basic if v >= 0])
