"""Any rational linear program, solved exactly: HiGHS suggests a basis, and `boosting` settles it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from matrixgames.core import exact
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.solvers.lp import boosting, highs, options
from matrixgames.solvers.lp.exact_simplex import Infeasible, Unbounded
from matrixgames.solvers.lp.programs import Basis, Dense, Program, Sparse

__all__ = ["Infeasible", "Optimum", "Polyhedron", "Unbounded"]

Number = int | Fraction
Linear = Mapping[int, Number] | Sequence[Number]  # the coefficients of some variables, or of all
Constraint = tuple[Linear, Number]
DENSE = 0.2  # from this share of non-zero entries on, dense exact algebra is quicker
HUGE = 10**15  # HiGHS takes much larger bounds for infinite ones


@dataclass(frozen=True)
class Optimum:
    value: Fraction
    point: tuple[Fraction, ...]
    duals: tuple[
        Fraction, ...
    ]  # for each constraint of `at_most` (these are never negative), then of `equal`
    basis: Basis  # constraints, numbered as the duals are, and the variables that they determine


class Polyhedron:
    """The points with `size` coordinates, none negative unless it is `free`, that satisfy linear constraints.

    `degenerate` marks a sparse program on which the simplex method stalls and elimination fills in. It is
    searched from the interior, and solved as a dense one.
    """

    def __init__(
        self,
        size: int,
        at_most: Iterable[Constraint] = (),
        equal: Iterable[Constraint] = (),
        free: Collection[int] = (),
        degenerate: bool = False,
    ) -> None:
        inequalities = list(at_most)
        self._size, self._constraints = size, [*inequalities, *equal]
        # An equation becomes two opposite rows, and a free variable two opposite columns.
        self._equations = range(len(inequalities), len(self._constraints))
        self._rows = _signed(len(self._constraints), self._equations)
        self._columns = _signed(size, sorted(free))
        self._mirrors = {j: column for column, (j, sign) in enumerate(self._columns) if sign < 0}
        self._is_degenerate = degenerate
        self._search: highs.WarmStart | None = None

    def maximise(self, objective: Linear) -> Optimum:
        """Find the optimum, starting where the last call ended. Raises Infeasible or Unbounded."""
        costs, cost_scale = self._integers(objective)
        matrix, bounds, scales = self._standard_form
        program = Program(matrix, bounds, [costs.get(j, 0) for j in range(len(self._columns))])
        basis, (values, denominator), (prices, price_scale) = boosting.optimum(
            program, self._suggested(program)
        )
        point, duals = [exact.ZERO] * self._size, [exact.ZERO] * len(self._constraints)
        for column in basis.columns:
            j, sign = self._columns[column]
            point[j] = Fraction(sign * values[column], denominator)
        for row in basis.rows:
            i, sign = self._rows[row]
            duals[i] = Fraction(sign * prices[row] * scales[row], price_scale * cost_scale)
        value = Fraction(sum(program.c[j] * values[j] for j in basis.columns), denominator * cost_scale)
        stated = Basis([self._rows[i][0] for i in basis.rows], [self._columns[j][0] for j in basis.columns])
        return Optimum(value, tuple(point), tuple(duals), stated)

    def _suggested(self, program: Program) -> Basis:
        if not (program.b and program.c):
            return Basis([], [])
        largest = max(map(abs, program.c)) or 1
        if self._search is None:
            dense = options.NEW_COSTS if isinstance(program.M, Dense) else {}
            settings = options.INTERIOR if self._is_degenerate else dense
            self._search = highs.WarmStart(_constraints_in_floats(program), self._equations, settings)
        return self._search.basis(np.array([cost / largest for cost in program.c]))

    @cached_property
    def _standard_form(self) -> tuple[Dense | Sparse, list[int], list[int]]:
        """The matrix in integers, the bounds of its rows, and the factor by which each row was multiplied."""
        rows, columns, entries, bounds, scales = (list[int]() for _ in range(5))
        for row, (i, sign) in enumerate(self._rows):
            linear, bound = self._constraints[i]
            terms, scale = self._integers(linear)
            top, bottom = (exact.number(bound) * scale).as_integer_ratio()
            rows += [row] * len(terms)
            columns += terms.keys()
            entries += [sign * bottom * entry for entry in terms.values()]
            bounds.append(sign * top)
            scales.append(scale * bottom)
        shape, places = (len(bounds), len(self._columns)), np.array([rows, columns], dtype=np.int64)
        is_sparse = len(entries) <= DENSE * shape[0] * shape[1]
        if is_sparse and not self._is_degenerate:
            return Sparse(shape, places[0], places[1], np.array(entries, dtype=object)), bounds, scales
        table = np.zeros(shape, dtype=object)
        table[rows, columns] = entries
        return Dense(Payoffs.of_integers(table).numerators), bounds, scales

    def _integers(self, linear: Linear) -> tuple[dict[int, int], int]:
        """Scale the coefficients to integers. Return them by column of the standard form, and the factor."""
        pairs = linear.items() if isinstance(linear, Mapping) else enumerate(linear)
        terms = {j: exact.number(entry) for j, entry in pairs if entry}
        if not all(0 <= j < self._size for j in terms):
            raise IndexError(f"the program has {self._size} variables")
        numerators, scale = exact.over_common_denominator(list(terms.values()))
        entries = dict(zip(terms, numerators))
        return entries | {self._mirrors[j]: -a for j, a in entries.items() if j in self._mirrors}, scale


def _signed(count: int, mirrored: Iterable[int]) -> list[tuple[int, int]]:
    """Each index with the sign 1, followed by each mirrored one with the sign -1."""
    return [*((index, 1) for index in range(count)), *((index, -1) for index in mirrored)]


def _constraints_in_floats(program: Program) -> Program:
    """The program's constraints in floats, each divided by its largest entry, with no objective."""
    M = program.M.sparse
    entries, sizes = M.entries.astype(object), np.ones(M.shape[0], dtype=object)
    np.maximum.at(sizes, M.rows, abs(entries))
    bounds = np.clip(np.array(program.b, dtype=object), -HUGE * sizes, HUGE * sizes) / sizes
    return Program(replace(M, entries=(entries / sizes[M.rows]).astype(float)), [*bounds], [0.0] * M.shape[1])
