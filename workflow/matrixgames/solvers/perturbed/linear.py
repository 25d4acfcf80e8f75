"""In a zero-sum game the complementarity problem is a linear program and its dual."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from flint import fmpq

from matrixgames import progress
from matrixgames.solvers.lp import highs, models, repair
from matrixgames.solvers.lp.programs import Program, Sparse
from matrixgames.solvers.lp.vertex import Basis
from matrixgames.solvers.perturbed.problem import Form, Problem, T

# HiGHS sees one moderate e, with everything magnified so that its powers stand clear of the tolerances.
MODERATE, MAGNIFIED = fmpq(1, 100), 1000


def bases(problem: Problem) -> Iterator[list[int]]:
    """Optimal bases for ever smaller e, each as the pairs whose variables have changed places."""
    firsts = [{side.offset + fork.sequences[0] for fork in side.forks} for side in problem.sides]
    pairs = [set(range(side.offset + 1, side.offset + len(side.gains))) for side in problem.sides]
    # The first player's probabilities and the second's regrets are the variables; the rest are their duals.
    variables, limits = (sorted(pairs[k] - firsts[k] | firsts[1 - k]) for k in (0, 1))
    places = {pair: place for place, pair in enumerate(limits)}
    columns = [{places[k]: a for k, a in problem.rows[pair].items() if k in places} for pair in variables]
    matrix = Sparse(len(limits), columns)

    def program(e: Any) -> Program:
        constants = [MAGNIFIED * _constant(row, e) for row in problem.rows]
        return Program(matrix, [constants[pair] for pair in limits], [-constants[pair] for pair in variables])

    basis = _suggested_basis(program(MODERATE))
    for doubling in count(2):
        progress.report(f"trembles of 10^-{2 * 2**doubling}")
        basis = repair.optimal_basis(program(MODERATE ** (2**doubling)), basis)
        yield [T, *(limits[row] for row in basis.rows), *(variables[column] for column in basis.columns)]


def _suggested_basis(program: Program) -> Basis:
    columns = [{row: float(entry) for row, entry in column.items()} for column in program.M.columns]
    rounded = Program(Sparse(len(program.b), columns), list(map(float, program.b)), program.c)
    return highs.WarmStart(models.standard_form(rounded)).maximise(np.array(program.c, dtype=float)).basis


def _constant(form: Form, e: Any) -> Any:
    """Its value when t is 1 and the other variables are 0."""
    return sum((entry * e**~key for key, entry in form.items() if key < 0), fmpq(form.get(T, 0)))
