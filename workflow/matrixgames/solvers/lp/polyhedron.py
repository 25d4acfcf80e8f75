"""Solve any linear program with rational coefficients exactly.

HiGHS suggests a basis in floating point. Exact arithmetic confirms it, or `exact_simplex` repairs it.

Example:
    Maximise x + y subject to 2x + y <= 1 and x + 3y <= 1.

    >>> optimum = Polyhedron(2, at_most=[([2, 1], 1), ([1, 3], 1)]).maximise([1, 1])
    >>> optimum.value, optimum.point
    (Fraction(3, 5), (Fraction(2, 5), Fraction(1, 5)))
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from matrixgames.core import exact
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.solvers.lp import exact_simplex, options
from matrixgames.solvers.lp.exact_simplex import Infeasible, Unbounded
from matrixgames.solvers.lp.programs import Basis, Dense, Program, Sparse

if TYPE_CHECKING:
    from pyomo.core import ConcreteModel

    from matrixgames.solvers.lp.highs import WarmStart


__all__ = ["Infeasible", "Optimum", "Polyhedron", "Unbounded", "solve_model"]

Number = int | Fraction
Linear = Mapping[int, Number] | Sequence[Number]  # the coefficients of some variables, or of all
Constraint = tuple[Linear, Number]  # a left-hand side and its bound

DENSE_SHARE = 0.2  # from this share of non-zero entries on, dense exact algebra is quicker
LARGEST_BOUND = 10**15  # HiGHS takes much larger bounds for infinite ones


@dataclass(frozen=True)
class Optimum:
    """An exact optimal solution, and the dual solution that proves it."""

    value: Fraction
    point: tuple[Fraction, ...]
    duals: tuple[Fraction, ...]  # of the inequalities, which are never negative, and then of the equations


def solve_model(model: "ConcreteModel", degenerate: bool = False) -> Optimum:
    """Solve a Pyomo model exactly. Its coefficients must be integers, and its variables free or from 0 up.

    The value is negated if the model minimises. Raises Infeasible or Unbounded.
    """
    from matrixgames.solvers.lp.models import general_form

    form = general_form(model)
    at_most, equal = list[Constraint](), list[Constraint]()
    for row, bound, is_equation in zip(form.rows, form.bounds, form.is_equation):
        (equal if is_equation else at_most).append((row, bound))
    free = [j for j, variable in enumerate(form.variables) if not variable.has_lb()]
    return Polyhedron(len(form.variables), at_most, equal, free, degenerate).maximise(form.costs)


class Polyhedron:
    """The points with `size` coordinates, none negative unless it is `free`, that satisfy linear constraints.

    `degenerate` marks a sparse program on which the simplex method stalls and elimination fills in. HiGHS
    then uses its interior point method, and the exact algebra is dense.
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
        self._size, self._is_degenerate = size, degenerate
        self._constraints = [*inequalities, *equal]
        self._equations = range(len(inequalities), len(self._constraints))
        # In standard form an equation becomes two opposite rows, and a free variable two opposite columns.
        self._rows = _with_signs(len(self._constraints), self._equations)
        self._columns = _with_signs(size, sorted(free))
        self._negated_columns = {j: column for column, (j, sign) in enumerate(self._columns) if sign < 0}

    def maximise(self, objective: Linear) -> Optimum:
        """Find the optimum, starting where the last call ended. Raises Infeasible or Unbounded."""
        costs, cost_factor = self._in_integers(objective)
        M, b, row_factors = self._standard_form
        c = [costs.get(j, 0) for j in range(len(self._columns))]
        largest = max(map(abs, c), default=0) or 1
        start = (
            self._highs.optimal_basis(np.array([cost / largest for cost in c])) if b and c else Basis([], [])
        )
        basis, (z, z_denominator), (y, y_denominator) = exact_simplex.exact_optimum(Program(M, b, c), start)

        point, duals = [exact.ZERO] * self._size, [exact.ZERO] * len(self._constraints)
        for column in basis.columns:
            j, sign = self._columns[column]
            point[j] = Fraction(sign * z[column], z_denominator)
        for row in basis.rows:
            i, sign = self._rows[row]
            duals[i] = Fraction(sign * y[row] * row_factors[row], y_denominator * cost_factor)
        value = Fraction(sum(c[j] * z[j] for j in basis.columns), z_denominator * cost_factor)
        return Optimum(value, tuple(point), tuple(duals))

    @cached_property
    def _standard_form(self) -> tuple[Dense | Sparse, list[int], list[int]]:
        """The matrix M and the bounds b in integers, and the factor by which each row was multiplied."""
        rows, b, factors = [], [], []
        for i, sign in self._rows:
            linear, bound = self._constraints[i]
            terms, factor = self._in_integers(linear)
            numerator, denominator = (bound * factor).as_integer_ratio()
            rows.append({j: sign * denominator * coefficient for j, coefficient in terms.items()})
            b.append(sign * numerator)
            factors.append(factor * denominator)
        M = Sparse.of_rows(rows, len(self._columns))
        if len(M.entries) <= DENSE_SHARE * M.shape[0] * M.shape[1] and not self._is_degenerate:
            return M, b, factors
        table = np.zeros(M.shape, dtype=object)
        table[M.rows, M.columns] = M.entries
        return Dense(Payoffs.of_integers(table).numerators), b, factors

    @cached_property
    def _highs(self) -> "WarmStart":
        """HiGHS with the constraints loaded, each divided by its largest coefficient."""
        from matrixgames.solvers.lp.highs import WarmStart

        exact_M, b, _ = self._standard_form
        M = exact_M.sparse
        entries, sizes = M.entries.astype(object), np.ones(len(b), dtype=object)
        np.maximum.at(sizes, M.rows, abs(entries))
        scaled = replace(M, entries=(entries / sizes[M.rows]).astype(float))
        bounds = np.clip(np.array(b, dtype=object), -LARGEST_BOUND * sizes, LARGEST_BOUND * sizes) / sizes
        # After a change of objective the last basis is still feasible, which suits the primal method.
        simplex = options.PRIMAL_SIMPLEX if isinstance(exact_M, Dense) else {}
        settings = options.INTERIOR_POINT if self._is_degenerate else simplex
        return WarmStart(scaled, bounds.tolist(), self._equations, settings)

    def _in_integers(self, linear: Linear) -> tuple[dict[int, int], int]:
        """Scale the coefficients to integers. Return them by column of the standard form, and the factor."""
        pairs = linear.items() if isinstance(linear, Mapping) else enumerate(linear)
        rationals: dict = {j: a if isinstance(a, int) else exact.number(a) for j, a in pairs if a}
        numerators, factor = exact.over_common_denominator(list(rationals.values()))
        terms, negated = dict(zip(rationals, numerators)), self._negated_columns
        return terms | {negated[j]: -coefficient for j, coefficient in terms.items() if j in negated}, factor


def _with_signs(count: int, negated: Iterable[int]) -> list[tuple[int, int]]:
    """List each index under `count` with the sign 1, and then each of the `negated` ones with the sign -1."""
    return [*((index, 1) for index in range(count)), *((index, -1) for index in negated)]


# The upper envelope of a player's payoffs, over which dominance and commitment both optimise.
#
# For the payoff matrix U it is the polyhedron of beliefs y about the opponent, with a level u such that
# U y <= u. Row i is a best response to y if u can be as low as (U y)[i], and u - (U y)[i] is its regret.


class UpperEnvelope:
    """The envelope of one matrix. Every row's program has its constraints, and starts at the last basis.

    The weights y add up to 1. With `full_support` each is at least 1 instead, which is stated as y = 1 + z.
    """

    def __init__(self, U: np.ndarray, full_support: bool = False) -> None:
        self._U = Payoffs(U).positive().astype(object)
        self._full_support = full_support

    def least_regret(
        self, i: int, reward: Sequence[Fraction] | None = None
    ) -> tuple[Fraction, Sequence[Fraction], Sequence[Fraction]]:
        """Maximise `reward` y minus the regret of row i.

        Return the maximum, the belief y, and the dual solution, which is a mixture of the rows.
        """
        payoffs = self._U[i]
        optimum = self._polyhedron.maximise([*(payoffs if reward is None else payoffs + reward), -self._unit])
        weights, mixture = optimum.point[:-1], optimum.duals[: len(self._U)]
        if self._full_support:
            return optimum.value + payoffs.sum(), [1 + z for z in weights], mixture
        return optimum.value, weights, mixture

    @cached_property
    def _unit(self) -> int:
        """The unit of u, which brings its column to the size of the others."""
        return int(self._U.max())

    @cached_property
    def _polyhedron(self) -> Polyhedron:
        n = self._U.shape[1]
        below_u = [([*row, -self._unit], -sum(row) if self._full_support else 0) for row in self._U.tolist()]
        return Polyhedron(n + 1, below_u, equal=[] if self._full_support else [([1] * n + [0], 1)])
