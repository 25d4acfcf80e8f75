"""The exact solution at a basis, and exact pivoting from a basis that floating point got wrong.

Variable j is column j of the program, and variable ~i (a negative number) is the slack of row i.
"""

from dataclasses import replace
from typing import Any

from flint import fmpq

from matrixgames.solvers.lp.programs import Program, Vector, whole
from matrixgames.solvers.lp.vertex import Basis


def solution(program: Program, basis: Basis) -> tuple[list[int], list[int]]:
    """The `variables` of the dual program, and of this one."""
    return variables(program.dual, _swapped(basis)), variables(program, basis)


def optimal_basis(program: Program, basis: Basis) -> Basis:
    try:
        values = _values(program.M, basis, program.b)
    except ZeroDivisionError:
        basis, values = Basis([], []), {}
    # Move b until the basis is feasible, and solve that program. Its optimal basis is feasible for the
    # dual of the true one, which the same loop then solves.
    b = list(program.b)
    for variable, value in values.items():
        if value < 0:
            lift = fmpq(2) ** (int(value.numerator).bit_length() - int(value.denominator).bit_length() + 1)
            b = [entry + lift * step for entry, step in zip(b, _column(program, variable))]
    basis = _simplex(replace(program, b=b), basis)
    return _swapped(_simplex(program.dual, _swapped(basis)))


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


def _column(program: Program, variable: int) -> Vector:
    if variable >= 0:
        return program.M.times([variable], [1])
    return [int(i == ~variable) for i in range(len(program.b))]


def _simplex(program: Program, basis: Basis) -> Basis:
    """From a feasible basis to an optimal one. While steps stall, Bland's rule keeps it from cycling."""
    dual = program.dual
    values = _values(program.M, basis, program.b)
    stalled = 0
    while True:
        costs = _values(dual.M, _swapped(basis), dual.b)
        improving = {~variable: cost for variable, cost in costs.items() if cost < 0}
        if not improving:
            return basis
        entering = min(improving) if stalled > 5 else min(improving, key=improving.__getitem__)
        direction = _values(program.M, basis, _column(program, entering))
        step, leaving = min((values[v] / rate, v) for v, rate in direction.items() if rate > 0)
        stalled = 0 if step else stalled + 1
        values = {v: value - step * direction[v] for v, value in values.items() if v != leaving}
        values[entering] = step
        rows = [i for i in range(len(program.b)) if ~i not in values]
        basis = Basis(rows, [variable for variable in values if variable >= 0])
