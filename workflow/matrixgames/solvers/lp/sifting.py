"""Mend the basis of a dense program by pivoting in long numbers, on only the rows and columns that matter.

Exact arithmetic shows which rows are broken and which columns would gain. The worst join the working part.
"""

from contextlib import suppress
from itertools import pairwise

import numpy as np

from matrixgames.solvers.lp import precise, repair
from matrixgames.solvers.lp.matrices import Dense
from matrixgames.solvers.lp.programs import Program
from matrixgames.solvers.lp.vertex import Basis

BITS = (256, 512, 1024, 2048, 4096)
BATCH = 40  # how many rows, and how many columns, may join at a time


def optimum(program: Program, basis: Basis) -> tuple[Basis, repair.Values, repair.Values]:
    """As `repair.optimum`, which is left little to do."""
    if not (isinstance(program.M, Dense) and program.M.entries.size):
        return repair.optimum(program, basis)
    # Without the rows that have a bound, the part would be a cone.
    rows, columns = {*basis.rows, *(i for i, bound in enumerate(program.b) if bound)}, set(basis.columns)
    for bits, more in pairwise(BITS):
        with suppress(ZeroDivisionError):  # a singular basis
            while True:
                values, duals = repair.values_and_duals(program, basis)
                if repair.is_feasible(values) and repair.is_feasible(duals):
                    return basis, values, duals
                broken, gaining = _worst(values, rows), _worst(duals, columns)
                if not (broken or gaining):
                    break
                rows, columns = rows | broken, columns | gaining
                basis = _best_within(program, sorted(rows), sorted(columns), basis, bits)
        stuck, basis = basis, _best_within(program, sorted(rows), sorted(columns), basis, more)
        if [*map(set, basis)] == [*map(set, stuck)]:  # the part may have too few columns to hold a point
            columns = set(range(len(program.c)))
            basis = _best_within(program, sorted(rows), sorted(columns), basis, more)
    return repair.optimum(program, basis)


def _worst(values: repair.Values, working: set[int]) -> set[int]:
    """The other rows whose slacks are furthest below 0."""
    slacks = sorted((x, ~v) for v, x in values[0].items() if v < 0 and x < 0 and ~v not in working)
    return {row for _, row in slacks[:BATCH]}


def _best_within(program: Program, rows: list[int], columns: list[int], start: Basis, bits: int) -> Basis:
    assert isinstance(program.M, Dense)
    M = Dense(program.M.entries[np.ix_(rows, columns)])
    part = Program(M, [program.b[i] for i in rows], [program.c[j] for j in columns])
    inside = Basis([*map(rows.index, start.rows)], [*map(columns.index, start.columns)])
    best = precise.likely_basis(part, inside, bits)
    return Basis([rows[i] for i in best.rows], [columns[j] for j in best.columns])
