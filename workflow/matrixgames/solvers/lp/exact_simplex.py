"""The exact solution at a basis, and exact pivoting from a basis that floating point got wrong.

Variable j is column j of the program, and variable ~i (a negative number) is the slack of row i.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from matrixgames.runtime import progress
from matrixgames.solvers.lp.programs import Basis, Program, Ratios

PATIENCE = 5  # after this many pivots that gain nothing, Bland's rule takes over: it cannot cycle


class Infeasible(ArithmeticError):
    """No point satisfies all constraints."""


class Unbounded(ArithmeticError):
    """The objective has no greatest value."""


class Values(NamedTuple):
    """The values of the basic variables, slacks included, over one positive denominator."""

    numerators: dict[int, int]
    denominator: int

    @property
    def is_feasible(self) -> bool:
        return all(numerator >= 0 for numerator in self.numerators.values())

    def weights(self, size: int) -> list[int]:
        """The numerators of all the program's columns, basic or not."""
        return [self.numerators.get(j, 0) for j in range(size)]


class Vertex(NamedTuple):
    """The exact solution at a basis, of a program and of its dual."""

    basis: Basis
    values: Values
    duals: Values

    @property
    def is_optimal(self) -> bool:
        return self.values.is_feasible and self.duals.is_feasible


def variables(program: Program, basis: Basis) -> list[int]:
    """Integers in proportion to the variables at this basis, whether or not they are feasible."""
    return _in_place(program, basis, _solve(program, basis)[0])


def solution(program: Program, basis: Basis) -> tuple[list[int], list[int]]:
    """The `variables` of the dual program, and of this one. Raises ZeroDivisionError at a singular basis."""
    values, denominator = _solve(program, basis)
    # The transposed block has the same determinant, of which the denominator is a divisor.
    duals, _ = _solve(program.dual, basis.transposed(), denominator)
    return _in_place(program.dual, basis.transposed(), duals), _in_place(program, basis, values)


def vertex_at(program: Program, basis: Basis) -> Vertex | None:
    """Solve the program and its dual at a basis. Return None if that is singular."""
    try:
        return _vertex(program, basis)
    except ZeroDivisionError:
        return None


def exact_optimum(program: Program, start: Basis) -> Vertex:
    """Confirm a basis, or pivot exactly to an optimal one. Raises Infeasible or Unbounded."""
    vertex = vertex_at(program, start)
    return vertex if vertex and vertex.is_optimal else _vertex(program, optimal_basis(program, start))


def optimal_basis(program: Program, start: Basis) -> Basis:
    """Pivot exactly to an optimal basis. Raises Infeasible or Unbounded if there is none."""
    try:
        feasible = _made_feasible(program, start)
    except ZeroDivisionError:
        return optimal_basis(program, Basis([], []))
    # The optimal basis of that program is feasible for the dual of the true one, which is solved next.
    moved = _simplex(feasible, start)
    if moved is None:
        optimal_basis(replace(program, c=[0] * len(program.c)), start)  # a ray counts only if a point does
        raise Unbounded
    if (best := _simplex(program.dual, moved.transposed())) is None:
        raise Infeasible
    return best.transposed()


def _made_feasible(program: Program, basis: Basis) -> Program:
    """Move b, and scale it to integers again, so that each negative variable rises to just above 0."""
    values, denominator = _values(program, basis)
    exponents = {v: top.bit_length() - denominator.bit_length() + 1 for v, top in values.items() if top < 0}
    least = min([0, *exponents.values()])
    steps = _combined(program, {variable: 1 << (e - least) for variable, e in exponents.items()})
    return replace(program, b=[(entry << -least) + step for entry, step in zip(program.b, steps)])


def _simplex(program: Program, basis: Basis) -> Basis | None:
    """Pivot from a feasible basis to an optimal one. Return None if the program is unbounded."""
    stalled = 0
    for pivots in count():
        progress.report(f"pivoting in exact arithmetic: {pivots:,} pivots so far")
        costs, _ = _values(program.dual, basis.transposed())
        improving = {~variable: cost for variable, cost in costs.items() if cost < 0}
        if not improving:
            break
        entering = min(improving) if stalled > PATIENCE else min(improving, key=improving.__getitem__)
        values, _ = _values(program, basis)
        rates, _ = _values(replace(program, b=_combined(program, {entering: 1})), basis)
        ratios = [(Fraction(values[v], rate), v) for v, rate in rates.items() if rate > 0]
        if not ratios:
            return None
        step, leaving = min(ratios)
        stalled = 0 if step else stalled + 1
        basic = values.keys() - {leaving} | {entering}
        tight = [i for i in range(len(program.b)) if ~i not in basic]
        basis = Basis(tight, sorted(j for j in basic if j >= 0))
    return basis


def _vertex(program: Program, basis: Basis) -> Vertex:
    return Vertex(basis, _values(program, basis), _values(program.dual, basis.transposed()))


def _solve(program: Program, basis: Basis, divisor: int = 1) -> Ratios:
    return program.M.solve(*basis, [program.b[i] for i in basis.rows], divisor) if basis.rows else ([], 1)


def _in_place(program: Program, basis: Basis, basic: list[int]) -> list[int]:
    weights = [0] * len(program.c)
    for j, weight in zip(basis.columns, basic):
        weights[j] = weight
    return weights


def _values(program: Program, basis: Basis) -> Values:
    used, denominator = _solve(program, basis)
    tight, taken = set(basis.rows), program.M.times(basis.columns, used)
    slacks = {~i: bound * denominator - taken[i] for i, bound in enumerate(program.b) if i not in tight}
    return Values(dict(zip(basis.columns, used)) | slacks, denominator)


def _combined(program: Program, weights: dict[int, int]) -> list[int]:
    """The weighted sum of these variables' columns."""
    columns = [variable for variable in weights if variable >= 0]
    totals = program.M.times(columns, [weights[j] for j in columns])
    return [total + weights.get(~i, 0) for i, total in enumerate(totals)]
