"""Repair a wrong basis by precision boosting: pivot in ever longer numbers, and check each result exactly.

Exact pivots would do, but their numbers grow with the basis to thousands of digits, while a few hundred bits
usually find the same basis. The pivots are made on a working set of the rows and columns of a dense program.
The exact check shows which other rows are violated and which other columns would improve the objective, and
the worst of those join the working set.

Reference: Applegate, Cook, Dash and Espinoza (2007), "Exact solutions to linear programming problems".
"""

import random
from collections.abc import Collection

import numpy as np

from matrixgames.solvers.lp import exact_simplex
from matrixgames.solvers.lp.exact_simplex import BasicSolution, BasicValues
from matrixgames.solvers.lp.programs import Basis, Dense, Program
from matrixgames.solvers.lp.self_dual import Dictionary, FixedPointMatrix, long_integers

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
    return exact_simplex.basic_solution(program, exact_simplex.optimal_basis(program, basis))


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
    return exact_simplex.basic_solution(program, exact_simplex.optimal_basis(program, basis))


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
        return exact_simplex.basic_solution(program, basis)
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
