"""The exact solution at a basis, and exact pivoting from a basis that floating point got wrong.

Variable j is column j of the program, and variable ~i (a negative number) is the slack of row i.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import count

from matrixgames.runtime import progress
from matrixgames.solvers.lp.matrices import Ratios
from matrixgames.solvers.lp.programs import Program
from matrixgames.solvers.lp.vertex import Basis

Values = tuple[dict[int, int], int]  # each basic variable's numerator, and their positive denominator
PATIENCE = 5  # after this many pivots that gain nothing, Bland's rule takes over: it cannot cycle


class Infeasible(ArithmeticError):
    """No point keeps to all limits."""


class Unbounded(ArithmeticError):
    """The objective has no greatest value."""


def variables(program: Program, basis: Basis) -> list[int]:
    """Integers in proportion to the variables at this basis, whether or not they are feasible."""
    return _in_place(program, basis, _solve(program, basis)[0])


def solution(program: Program, basis: Basis) -> tuple[list[int], list[int]]:
    """The `variables` of the dual program, and of this one."""
    values, denominator = _solve(program, basis)
    # The transposed block has the same determinant, of which the denominator is a divisor.
    duals, _ = _solve(program.dual, basis.transposed(), denominator)
    return _in_place(program.dual, basis.transposed(), duals), _in_place(program, basis, values)


def values_and_duals(program: Program, basis: Basis) -> tuple[Values, Values]:
    """Raises ZeroDivisionError if the basis is singular."""
    return _values(program, basis), _values(program.dual, basis.transposed())


def is_feasible(values: Values) -> bool:
    return all(number >= 0 for number in values[0].values())


def optimum(program: Program, start: Basis) -> tuple[Basis, Values, Values]:
    """An optimal basis, with the basic variables of this program and of its dual."""
    try:
        values, duals = values_and_duals(program, start)
        if is_feasible(values) and is_feasible(duals):
            return start, values, duals
    except ZeroDivisionError:
        pass
    return optimum(program, optimal_basis(program, start))


def optimal_basis(program: Program, start: Basis) -> Basis:
    """Raises Infeasible or Unbounded if there is none."""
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
    """With b moved, and then scaled to integers, so that each negative variable rises to just above 0."""
    values, denominator = _values(program, basis)
    exponents = {v: top.bit_length() - denominator.bit_length() + 1 for v, top in values.items() if top < 0}
    least = min([0, *exponents.values()])
    steps = _combined(program, {variable: 1 << (e - least) for variable, e in exponents.items()})
    return replace(program, b=[(entry << -least) + step for entry, step in zip(program.b, steps)])


def _simplex(program: Program, basis: Basis) -> Basis | None:
    """From a feasible basis to an optimal one. None if the program is unbounded."""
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
        basis = Basis(
            [i for i in range(len(program.b)) if ~i not in basic], sorted(j for j in basic if j >= 0)
        )
    return basis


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
    return dict(zip(basis.columns, used)) | slacks, denominator


def _combined(program: Program, weights: dict[int, int]) -> list[int]:
    """The weighted sum of these variables' columns."""
    columns = [variable for variable in weights if variable >= 0]
    totals = program.M.times(columns, [weights[j] for j in columns])
    return [total + weights.get(~i, 0) for i, total in enumerate(totals)]
