"""The exact solution at a basis, and exact pivoting from a basis that floating point got wrong.

Variable j is column j of the program, and variable ~i (a negative number) is the slack of row i.
"""

from dataclasses import replace
from typing import Any

from flint import fmpq

from matrixgames.solvers.lp.programs import Program, Vector, whole
from matrixgames.solvers.lp.vertex import Basis


class Infeasible(ArithmeticError):
    """No point keeps to all limits."""


class Unbounded(ArithmeticError):
    """The objective has no greatest value."""


def solution(program: Program, basis: Basis) -> tuple[list[int], list[int]]:
    """The `variables` of the dual program, and of this one."""
    return variables(program.dual, _swapped(basis)), variables(program, basis)


def optimum(program: Program, start: Basis) -> tuple[Basis, Vector, Vector]:
    """An optimal basis, with the values of its columns and the duals of its rows."""
    try:
        values, costs = _values(program.M, start, program.b), _costs(program, start)
        settled = all(number >= 0 for number in (*values.values(), *costs.values()))
    except ZeroDivisionError:
        settled = False
    if not settled:
        return optimum(program, optimal_basis(program, start))
    return start, [values[j] for j in start.columns], [costs[i] for i in start.rows]


def optimal_basis(program: Program, basis: Basis) -> Basis:
    """Raises Infeasible or Unbounded if there is none."""
    try:
        values = _values(program.M, basis, program.b)
    except ZeroDivisionError:
        return optimal_basis(program, Basis([], []))
    # Move b until the basis is feasible, and solve that program. Its optimal basis is feasible for the
    # dual of the true one, which the same loop then solves.
    b = list(program.b)
    for variable, value in values.items():
        if value < 0:
            lift = fmpq(2) ** (int(value.numerator).bit_length() - int(value.denominator).bit_length() + 1)
            b = [entry + lift * step for entry, step in zip(b, _column(program, variable))]
    moved = _simplex(replace(program, b=b), basis)
    if moved is None:
        optimal_basis(replace(program, c=[0] * len(program.c)), basis)  # a ray counts only if a point does
        raise Unbounded
    if (best := _simplex(program.dual, _swapped(moved))) is None:
        raise Infeasible
    return _swapped(best)


def _swapped(basis: Basis) -> Basis:
    return Basis(basis.columns, basis.rows)


def _solve(M: Any, basis: Basis, right: Vector) -> Vector:
    return M.solve(basis.rows, basis.columns, [right[i] for i in basis.rows]) if basis.rows else []


def variables(program: Program, basis: Basis) -> list[int]:
    """Integers in proportion to the variables at this basis, whether or not they are feasible."""
    weights = [0] * len(program.c)
    for j, weight in zip(basis.columns, whole(_solve(program.M, basis, program.b))[0]):
        weights[j] = weight
    return weights


def _values(M: Any, basis: Basis, right: Vector) -> dict[int, Any]:
    """The basic variables, when the right-hand side is `right`."""
    used = _solve(M, basis, right)
    tight = set(basis.rows)
    taken = M.times(basis.columns, used)
    slacks = {~i: fmpq(right[i]) - taken[i] for i in range(len(right)) if i not in tight}
    return dict(zip(basis.columns, used)) | slacks


def _costs(program: Program, basis: Basis) -> dict[int, Any]:
    """The dual's basic variables: the duals of the tight rows, and the reduced costs of unused columns."""
    dual = program.dual
    return _values(dual.M, _swapped(basis), dual.b)


def _column(program: Program, variable: int) -> Vector:
    if variable >= 0:
        return program.M.times([variable], [1])
    return [int(i == ~variable) for i in range(len(program.b))]


def _simplex(program: Program, basis: Basis) -> Basis | None:
    """From a feasible basis to an optimal one, if any. While steps stall, Bland's rule prevents cycling."""
    values = _values(program.M, basis, program.b)
    stalled = 0
    while True:
        improving = {~variable: cost for variable, cost in _costs(program, basis).items() if cost < 0}
        if not improving:
            return basis
        entering = min(improving) if stalled > 5 else min(improving, key=improving.__getitem__)
        direction = _values(program.M, basis, _column(program, entering))
        ratios = [(values[v] / rate, v) for v, rate in direction.items() if rate > 0]
        if not ratios:
            return None
        step, leaving = min(ratios)
        stalled = 0 if step else stalled + 1
        values = {v: value - step * direction[v] for v, value in values.items() if v != leaving}
        values[entering] = step
        rows = [i for i in range(len(program.b)) if ~i not in values]
        basis = Basis(rows, [variable for variable in values if variable >= 0])
