"""Any linear program with rational data, solved exactly: HiGHS suggests a basis, and `repair` settles it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any

import numpy as np
from flint import fmpq

from matrixgames import exact
from matrixgames.games.payoffs import Payoffs
from matrixgames.solvers.lp import highs, models, repair
from matrixgames.solvers.lp.programs import Dense, Program, Sparse
from matrixgames.solvers.lp.repair import Infeasible, Unbounded
from matrixgames.solvers.lp.vertex import Basis

__all__ = ["Infeasible", "Optimum", "Polyhedron", "Unbounded"]

Number = int | Fraction
Linear = Mapping[int, Number] | Sequence[Number]  # the coefficients of some variables, or of all
Limit = tuple[Linear, Number]
DENSE = 0.2  # from this share of non-zero entries on, dense exact algebra is quicker


@dataclass(frozen=True)
class Optimum:
    value: Fraction
    point: tuple[Fraction, ...]
    duals: tuple[Fraction, ...]  # for each limit of `at_most` (these are never negative), then of `equal`
    basis: Basis  # limits, numbered as the duals are, and the variables that they determine; the others are 0


class Polyhedron:
    """The points with `size` coordinates, none negative unless it is `free`, that keep to linear limits."""

    def __init__(
        self,
        size: int,
        at_most: Iterable[Limit] = (),
        equal: Iterable[Limit] = (),
        free: Collection[int] = (),
    ) -> None:
        inequalities = list(at_most)
        self._size, self._limits = size, [*inequalities, *equal]
        # An equation becomes two opposite rows, and a free variable two opposite columns.
        self._rows = _signed(len(self._limits), range(len(inequalities), len(self._limits)))
        self._columns = _signed(size, sorted(free))
        self._mirrors = {j: column for column, (j, sign) in enumerate(self._columns) if sign < 0}
        self._search: highs.WarmStart | None = None

    def maximise(self, objective: Linear) -> Optimum:
        """Raises Infeasible or Unbounded. Each call starts from where the last one ended."""
        costs, scale = self._integers(objective)
        matrix, bounds, scales = self._standard_form
        program = Program(matrix, bounds, [costs.get(j, 0) for j in range(len(self._columns))])
        basis, used, prices = repair.optimum(program, self._suggested_basis(program))
        point, duals = [exact.ZERO] * self._size, [exact.ZERO] * len(self._limits)
        for column, value in zip(basis.columns, used):
            j, sign = self._columns[column]
            point[j] = _fraction(sign * value)
        for row, price in zip(basis.rows, prices):
            i, sign = self._rows[row]
            duals[i] = _fraction(sign * price * scales[row] / scale)
        value = _fraction(fmpq(sum(map(mul, (program.c[j] for j in basis.columns), used))) / scale)
        stated = Basis([self._rows[i][0] for i in basis.rows], [self._columns[j][0] for j in basis.columns])
        return Optimum(value, tuple(point), tuple(duals), stated)

    def _suggested_basis(self, program: Program) -> Basis:
        if not (program.b and program.c):
            return Basis([], [])
        self._search = self._search or highs.WarmStart(models.standard_form(program))
        largest = max(map(abs, program.c)) or 1
        return self._search.maximise(np.array([cost / largest for cost in program.c])).basis

    @cached_property
    def _standard_form(self) -> tuple[Dense | Sparse, list[Any], list[int]]:
        """An integer matrix, the bounds of its rows, and the factor by which each row was multiplied."""
        columns: list[dict[int, int]] = [{} for _ in self._columns]
        bounds, scales = [], []
        for row, (i, sign) in enumerate(self._rows):
            linear, bound = self._limits[i]
            entries, scale = self._integers(linear)
            for j, entry in entries.items():
                columns[j][row] = sign * entry
            bounds.append(fmpq(int(bound.numerator), int(bound.denominator)) * sign * scale)
            scales.append(scale)
        if sum(map(len, columns)) <= DENSE * len(bounds) * len(columns):
            return Sparse(len(bounds), columns), bounds, scales
        table = np.array([[column.get(i, 0) for column in columns] for i in range(len(bounds))], dtype=object)
        return Dense(Payoffs.of_integers(table).numerators), bounds, scales

    def _integers(self, linear: Linear) -> tuple[dict[int, int], int]:
        """A multiple of the coefficients, by column of the standard form, and its factor."""
        pairs = linear.items() if isinstance(linear, Mapping) else enumerate(linear)
        terms = {j: exact.number(entry) for j, entry in pairs if entry}
        if not all(0 <= j < self._size for j in terms):
            raise IndexError(f"the program has {self._size} variables")
        numerators, scale = exact.over_common_denominator(list(terms.values()))
        entries = dict(zip(terms, numerators))
        return entries | {self._mirrors[j]: -a for j, a in entries.items() if j in self._mirrors}, scale


def _signed(count: int, mirrored: Iterable[int]) -> list[tuple[int, int]]:
    return [*((index, 1) for index in range(count)), *((index, -1) for index in mirrored)]


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
