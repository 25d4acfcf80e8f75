"""The exact solution at a basis, and two ways to repair a wrong basis: exact pivots and precision boosting.

The revised simplex method starts from a basis that floating point got wrong, which may be feasible for
neither the program nor its dual. It first raises b until the basis is feasible, and pivots to an optimum.
That basis is feasible for the dual of the true program, which it then solves. Each pivot solves its systems
afresh, so this is the slow last resort. It always ends, by Bland's rule.

Variables have labels: j is column j of the program, and ~i = -1 - i is the slack of row i. So the reduced
cost of a variable with the label v is the value of the dual program's variable ~v.

Reference: Bland (1977), "New finite pivoting rules for the simplex method".
"""

import random
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np

from matrixgames.runtime import progress
from matrixgames.solvers.lp.linear_systems import Ratios
from matrixgames.solvers.lp.programs import Basis, Dense, Program
from matrixgames.solvers.lp.self_dual import Dictionary, FixedPointMatrix, long_integers

DEGENERATE_PIVOTS = 5  # after so many in a row, Bland's rule takes over from Dantzig's


class Infeasible(ArithmeticError):
    """No point satisfies all constraints."""


class Unbounded(ArithmeticError):
    """The objective has no greatest value."""


class BasicValues(NamedTuple):
    """The values of the basic variables by label, slacks included, over one positive denominator."""

    numerators: dict[int, int]
    denominator: int


class BasicSolution(NamedTuple):
    """The exact solution of a program and of its dual at one basis."""

    basis: Basis
    primal: BasicValues
    dual: BasicValues

    @property
    def is_optimal(self) -> bool:
        """Whether both solutions are feasible."""
        return min([0, *self.primal.numerators.values(), *self.dual.numerators.values()]) == 0


def basic_solution(program: Program, basis: Basis) -> BasicSolution:
    """Solve the program and its dual at a basis. Raises ZeroDivisionError if that is singular."""
    return BasicSolution(
        basis, _basic_values(program, basis), _basic_values(program.dual, basis.transposed())
    )


def weights(program: Program, basis: Basis) -> tuple[list[int], list[int]]:
    """Integers in proportion to the dual y and to the primal z at a basis, whether or not they are feasible.

    This is quicker than `basic_solution`, since it leaves out the slacks.
    """
    y_at = dict(zip(basis.rows, _solve(program.dual, basis.transposed())[0]))
    z_at = dict(zip(basis.columns, _solve(program, basis)[0]))
    return [y_at.get(i, 0) for i in range(len(program.b))], [z_at.get(j, 0) for j in range(len(program.c))]


def optimal_basis(program: Program, start: Basis) -> Basis:
    """Pivot exactly from any basis to an optimal one. Raises Infeasible or Unbounded if there is none."""
    try:
        relaxed = _made_feasible(program, start)
    except ZeroDivisionError:
        return optimal_basis(program, Basis([], []))
    if (dual_feasible := _simplex(relaxed, start)) is None:
        optimal_basis(replace(program, c=[0] * len(program.c)), start)  # raises Infeasible if there is no z
        raise Unbounded
    if (optimal := _simplex(program.dual, dual_feasible.transposed())) is None:
        raise Infeasible
    return optimal.transposed()


def _made_feasible(program: Program, basis: Basis) -> Program:
    """Move b so that each negative basic variable rises to just above 0.

    A variable rises by 2^e if 2^e times its column is added to b, and e is taken so that 2^e exceeds its
    size. Then b is multiplied by 2^-least, where `least` is the smallest e, to make it integer again.
    """
    numerators, denominator = _basic_values(program, basis)
    exponents = {
        label: numerator.bit_length() - denominator.bit_length() + 1
        for label, numerator in numerators.items()
        if numerator < 0
    }
    least = min([0, *exponents.values()])
    steps = _combination(program, {label: 1 << (e - least) for label, e in exponents.items()})
    return replace(program, b=[(bound << -least) + step for bound, step in zip(program.b, steps)])


def _simplex(program: Program, basis: Basis) -> Basis | None:
    """Pivot from a feasible basis to an optimal one. Return None if the program is unbounded."""
    degenerate_pivots = 0
    for pivots in count():
        progress.report(f"pivoting in exact arithmetic: {pivots:,} pivots so far")
        duals, _ = _basic_values(program.dual, basis.transposed())
        improving = {~label: reduced_cost for label, reduced_cost in duals.items() if reduced_cost < 0}
        if not improving:
            break
        uses_bland = degenerate_pivots > DEGENERATE_PIVOTS
        entering = min(improving) if uses_bland else min(improving, key=improving.__getitem__)
        values, _ = _basic_values(program, basis)
        rates, _ = _basic_values(replace(program, b=_combination(program, {entering: 1})), basis)
        ratios = [(Fraction(values[label], rate), label) for label, rate in rates.items() if rate > 0]
        if not ratios:
            return None
        step, leaving = min(ratios)
        degenerate_pivots = 0 if step else degenerate_pivots + 1
        basic = values.keys() - {leaving} | {entering}
        tight = [i for i in range(len(program.b)) if ~i not in basic]
        basis = Basis(tight, sorted(j for j in basic if j >= 0))
    return basis


def _solve(program: Program, basis: Basis) -> Ratios:
    """The values of the basic columns."""
    return program.M.solve(*basis, [program.b[i] for i in basis.rows]) if basis.rows else ([], 1)


def _basic_values(program: Program, basis: Basis) -> BasicValues:
    z, denominator = _solve(program, basis)
    tight, Mz = set(basis.rows), program.M.times(basis.columns, z)
    slacks = {~i: bound * denominator - Mz[i] for i, bound in enumerate(program.b) if i not in tight}
    return BasicValues(dict(zip(basis.columns, z)) | slacks, denominator)


def _combination(program: Program, factors: dict[int, int]) -> list[int]:
    """Add up the columns of [M I] that have these labels, each times its factor."""
    columns = [label for label in factors if label >= 0]
    totals = program.M.times(columns, [factors[j] for j in columns])
    return [total + factors.get(~i, 0) for i, total in enumerate(totals)]


# Repair a wrong basis by precision boosting: pivot in ever longer numbers, and check each result exactly.
#
# Exact pivots would do, but their numbers grow with the basis to thousands of digits, while a few hundred
# bits usually find the same basis. The pivots are made on a working set of the rows and columns of a dense
# program. The exact check shows which other rows are violated and which other columns would improve the
# objective, and the worst of those join the working set.
#
# Reference: Applegate, Cook, Dash and Espinoza (2007), "Exact solutions to linear programming problems".

BITS = (256, 1024, 4096)
BATCH = 40  # how many rows, and how many columns, may join the working set at a time
PIVOTS = 30  # for each row and column; a longer path is taken to be lost in rounding


def exact_optimum(program: Program, basis: Basis) -> BasicSolution:
    """Confirm a basis that is probably optimal, or repair it. Raises Infeasible or Unbounded."""
    solution = _solution_at(program, basis)
    if solution and solution.is_optimal:
        return solution
    if isinstance(program.M, Dense) and program.M.entries.size:
        rows, columns = (
            (_most_violated(solution.primal), _most_violated(solution.dual)) if solution else ((), ())
        )
        return boost(program, basis, rows, columns)
    return basic_solution(program, optimal_basis(program, basis))


def boost(program: Program, basis: Basis, rows: Collection[int], columns: Collection[int]) -> BasicSolution:
    """Find the exact optimum of a dense program from a wrong basis, with these rows and columns to start.

    If even the longest numbers fail, exact pivoting finishes the work.
    """
    # Without the rows whose bound is not 0, the working set would describe a cone.
    rows = {*rows, *basis.rows, *(i for i, bound in enumerate(program.b) if bound)}
    columns = {*columns, *basis.columns}
    for bits in BITS:
        while True:
            start, basis = basis, _optimise_within(program, sorted(rows), sorted(columns), basis, bits)
            if not (solution := _solution_at(program, basis)):
                break
            if solution.is_optimal:
                return solution
            new_rows = _most_violated(solution.primal, rows)
            new_columns = _most_violated(solution.dual, columns)
            is_stuck = [*map(set, basis)] == [*map(set, start)]
            if is_stuck and not (new_rows or new_columns):  # the working set may have no feasible point
                new_columns = set(range(len(program.c))) - columns
            if not (new_rows or new_columns):
                break
            rows, columns = rows | new_rows, columns | new_columns
    return basic_solution(program, optimal_basis(program, basis))


def likely_basis(M: np.ndarray, b: list[int], c: list[int], start: Basis, bits: int) -> Basis:
    """Find a basis that is probably optimal, by the self-dual simplex method in numbers of so many bits."""
    entries, bounds, costs = (long_integers(np.array(numbers, object)) for numbers in (M, b, c))
    # Each row, and the objective, is divided by its largest entry.
    sizes = abs(entries).max(axis=1, initial=1)
    matrix = FixedPointMatrix((entries << bits) // sizes[:, None], bits)
    values = np.concatenate([(bounds << bits) // sizes, (-costs << bits) // abs(costs).max(initial=1)])
    dictionary = Dictionary(matrix, values, 0 * values, [~i for i in range(len(b))], [*range(len(c))])
    _pivot_to(dictionary, start)
    draw = random.Random(0)
    perturbation = [draw.randrange(matrix.one, 2 * matrix.one) for _ in values]
    dictionary.perturbation = long_integers(np.array(perturbation, object))
    dictionary.optimise(PIVOTS * len(values))
    return dictionary.basis


def _pivot_to(dictionary: Dictionary, basis: Basis) -> None:
    """Pivot from the origin to as much of the basis as is not singular, on the largest entry each time."""
    matrix, rows = dictionary.matrix, list(basis.rows)
    for s in basis.columns:
        column = matrix.column(s)
        r = rows[abs(column[rows]).argmax()]
        if abs(column[r]) > matrix.tiny:
            dictionary.pivot(r, s, matrix.row(r), column)
            rows.remove(r)


def _solution_at(program: Program, basis: Basis) -> BasicSolution | None:
    try:
        return basic_solution(program, basis)
    except ZeroDivisionError:  # the basis is singular
        return None


def _most_violated(values: BasicValues, working_set: Collection[int] = ()) -> set[int]:
    """The rows outside the working set whose slacks are furthest below 0."""
    slacks = ((value, ~label) for label, value in values.numerators.items() if label < 0)
    violated = sorted((slack, row) for slack, row in slacks if slack < 0 and row not in working_set)
    return {row for _, row in violated[:BATCH]}


def _optimise_within(program: Program, rows: list[int], columns: list[int], start: Basis, bits: int) -> Basis:
    """Run `likely_basis` on a working set, whose rows and columns it numbers from 0."""
    M = program.M.entries[np.ix_(rows, columns)]
    local_start = Basis([*map(rows.index, start.rows)], [*map(columns.index, start.columns)])
    local = likely_basis(M, [program.b[i] for i in rows], [program.c[j] for j in columns], local_start, bits)
    return Basis([rows[i] for i in local.rows], [columns[j] for j in local.columns])
