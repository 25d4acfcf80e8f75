"""Mend a wrong basis by precision boosting: pivot in ever longer numbers, and check each end exactly.

Exact pivots would do, but their numbers grow with the basis to thousands of digits, while a few hundred bits
usually find the same basis. The pivots are made on a working part of a dense program. The exact check shows
which other rows are broken and which other columns would gain, and the worst of them join the part.
"""

import random
from collections.abc import Collection

import numpy as np

from matrixgames.solvers.lp import exact_simplex
from matrixgames.solvers.lp.exact_simplex import Vertex
from matrixgames.solvers.lp.programs import Basis, Dense, Program
from matrixgames.solvers.lp.self_dual import Dictionary, FixedPointMatrix, long_integers

BITS = (256, 1024, 4096)
BATCH = 40  # how many rows, and how many columns, may join at a time
PIVOTS = 30  # for each row and column; a longer path is taken to be lost in rounding


def optimum(program: Program, basis: Basis) -> Vertex:
    """The exact optimum, from a basis that is probably right. Raises Infeasible or Unbounded."""
    if not (isinstance(program.M, Dense) and program.M.entries.size):
        return exact_simplex.exact_optimum(program, basis)
    if not (vertex := exact_simplex.vertex_at(program, basis)):
        return mended(program, basis)
    if vertex.is_optimal:
        return vertex
    return mended(program, basis, _most_broken(vertex.values, ()), _most_broken(vertex.duals, ()))


def mended(
    program: Program, basis: Basis, rows: Collection[int] = (), columns: Collection[int] = ()
) -> Vertex:
    """The exact optimum of a dense program, from a wrong basis. The part starts with these rows and columns.

    If even the longest numbers fail, exact pivoting finishes the work.
    """
    # Without the rows that have a bound, the part would be a cone.
    rows = {*rows, *basis.rows, *(i for i, bound in enumerate(program.b) if bound)}
    columns = {*columns, *basis.columns}
    for bits in BITS:
        while True:
            start, basis = basis, _best_within(program, sorted(rows), sorted(columns), basis, bits)
            if not (vertex := exact_simplex.vertex_at(program, basis)):
                break
            if vertex.is_optimal:
                return vertex
            broken, gaining = _most_broken(vertex.values, rows), _most_broken(vertex.duals, columns)
            is_stuck = [*map(set, basis)] == [*map(set, start)]
            if is_stuck and not (broken or gaining):  # the part may have too few columns to hold a point
                gaining = set(range(len(program.c))) - columns
            if not (broken or gaining):
                break
            rows, columns = rows | broken, columns | gaining
    return exact_simplex.exact_optimum(program, basis)


def likely_basis(M: np.ndarray, b: list[int], c: list[int], start: Basis, bits: int) -> Basis:
    """A basis that is probably optimal for a program in integers, found in numbers of so many bits."""
    entries, bounds, costs = (long_integers(np.array(own, object)) for own in (M, b, c))
    sizes = abs(entries).max(axis=1, initial=1)
    matrix = FixedPointMatrix((entries << bits) // sizes[:, None], bits)
    values = np.concatenate([(bounds << bits) // sizes, (-costs << bits) // abs(costs).max(initial=1)])
    dictionary = Dictionary(matrix, values, 0 * values, [~i for i in range(len(b))], [*range(len(c))])
    _enter(dictionary, start)
    draw = random.Random(0)
    shifts = [draw.randrange(matrix.one, 2 * matrix.one) for _ in values]
    dictionary.shifts = long_integers(np.array(shifts, object))
    dictionary.optimise(PIVOTS * len(values))
    return dictionary.basis


def _enter(dictionary: Dictionary, basis: Basis) -> None:
    """Pivot from the origin to as much of the basis as is not singular."""
    matrix, rows = dictionary.matrix, list(basis.rows)
    for s in basis.columns:
        column = matrix.column(s)
        r = rows[abs(column[rows]).argmax()]
        if abs(column[r]) > matrix.tiny:
            dictionary.pivot(r, s, matrix.row(r), column)
            rows.remove(r)


def _most_broken(values: exact_simplex.Values, working: Collection[int]) -> set[int]:
    """The rows outside the working part whose slacks are furthest below 0."""
    slacks = ((value, ~label) for label, value in values.numerators.items() if label < 0)
    broken = sorted((slack, row) for slack, row in slacks if slack < 0 and row not in working)
    return {row for _, row in broken[:BATCH]}


def _best_within(program: Program, rows: list[int], columns: list[int], start: Basis, bits: int) -> Basis:
    M = program.M.entries[np.ix_(rows, columns)]
    inside = Basis([*map(rows.index, start.rows)], [*map(columns.index, start.columns)])
    best = likely_basis(M, [program.b[i] for i in rows], [program.c[j] for j in columns], inside, bits)
    return Basis([rows[i] for i in best.rows], [columns[j] for j in best.columns])
