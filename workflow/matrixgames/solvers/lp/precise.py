"""The parametric self-dual simplex method in long fixed-point numbers, for games that defeat floats.

Exact pivots would do, but their numbers grow with the basis to thousands of digits. A few hundred bits
usually find the same basis, which is then solved exactly once.
"""

import random

import numpy as np

from matrixgames.runtime import progress
from matrixgames.solvers.lp.fixed_point import FixedPointMatrix, long_integers
from matrixgames.solvers.lp.matrices import Dense
from matrixgames.solvers.lp.programs import Program
from matrixgames.solvers.lp.vertex import Basis

PIVOTS = 30  # for each row and column; a longer path is taken to be lost in rounding


def likely_basis(program: Program, start: Basis, bits: int) -> Basis:
    """Probably an optimal one. The program is dense, and in integers."""
    tableau = _Tableau(program, bits)
    tableau.enter(start)
    tableau.perturb()
    for pivots in range(PIVOTS * len(tableau.values)):
        progress.report(f"pivoting in numbers of {bits:,} bits: {pivots:,} pivots so far")
        if not tableau.advance():
            break
    return Basis([~v for v in tableau.nonbasic if v < 0], [v for v in tableau.basic if v >= 0])


class _Tableau:
    """Of a linear program, in multiples of 2^-bits. Variables are numbered as in `repair`.

    `values` has those of the basic variables, and then the reduced costs. `shifts` perturbs each.
    """

    def __init__(self, program: Program, bits: int) -> None:
        assert isinstance(program.M, Dense)
        M, b, c = (long_integers(np.array(own, object)) for own in (program.M.entries, program.b, program.c))
        sizes = abs(M).max(axis=1, initial=1)
        self.matrix = FixedPointMatrix((M << bits) // sizes[:, None], bits)
        self.values = np.concatenate([(b << bits) // sizes, (-c << bits) // abs(c).max(initial=1)])
        self.shifts = 0 * self.values
        self.basic, self.nonbasic = [~i for i in range(len(b))], list(range(len(c)))
        self.bits, self.tiny = bits, 1 << bits // 3  # anything less may be the rounding error of a zero

    def enter(self, basis: Basis) -> None:
        """As much of the basis as is not singular."""
        rows = list(basis.rows)
        for s in basis.columns:
            column = self.matrix.column(s)
            r = rows[abs(column[rows]).argmax()]
            if abs(column[r]) > self.tiny:
                self._pivot(r, s, self.matrix.row(r), column)
                rows.remove(r)

    def perturb(self) -> None:
        """At random, so that no two variables reach 0 together."""
        draw, one = random.Random(0), 1 << self.bits
        self.shifts = long_integers(np.array([draw.randrange(one, 2 * one) for _ in self.values], object))

    def advance(self) -> bool:
        """Pivot on the first value or cost to reach 0 as the perturbation shrinks. False at the end."""
        values, shifts, m = self.values, self.shifts, len(self.basic)
        if (first := self._least_ratio(values, shifts, (values < -self.tiny) & (shifts > 0))) is None:
            return False
        now = values * shifts[first] - values[first] * shifts
        if first < m:
            row = self.matrix.row(first)
            if (s := self._least_ratio(now[m:], -row, row < -self.tiny)) is None:
                return False
            self._pivot(first, s, row, self.matrix.column(s))
        else:
            column = self.matrix.column(first - m)
            if (r := self._least_ratio(now[:m], column, column > self.tiny)) is None:
                return False
            self._pivot(r, first - m, self.matrix.row(r), column)
        return True

    def _least_ratio(self, tops: np.ndarray, bottoms: np.ndarray, allowed: np.ndarray) -> int | None:
        among = np.flatnonzero(allowed)
        return int(among[((tops[among] << self.bits) // bottoms[among]).argmin()]) if len(among) else None

    def _pivot(self, r: int, s: int, row: np.ndarray, column: np.ndarray) -> None:
        """With these two entries changed, one rank-one term also writes the pivot's own row and column."""
        bits, pivot = self.bits, row[s]
        row[s], column[r] = 1 << bits, -1 << bits
        row = (row << bits) // pivot
        self.matrix.clear(r, s)
        self.matrix.subtract(column, row)
        for vector in (self.values, self.shifts):
            values, costs = np.split(vector, [len(column)])
            step, price = (values[r] << bits) // pivot, costs[s]
            values[r] = costs[s] = 0
            values -= column * step >> bits
            costs -= row * price >> bits
        self.basic[r], self.nonbasic[s] = self.nonbasic[s], self.basic[r]
