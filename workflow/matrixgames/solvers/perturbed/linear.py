"""In a zero-sum game the complementarity problem is a linear program and its dual."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from flint import fmpq

from matrixgames.runtime import progress
from matrixgames.solvers.lp import highs, models, repair
from matrixgames.solvers.lp.matrices import Sparse, over_one_denominator
from matrixgames.solvers.lp.programs import Program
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
    matrix, unit = _matrix([problem.rows[pair] for pair in variables], limits)

    def sides(e: Any) -> tuple[list[Any], list[Any]]:
        constants = [MAGNIFIED * _constant(row, e) for row in problem.rows]
        return [constants[pair] for pair in limits], [-constants[pair] for pair in variables]

    b, c = (list(map(float, side)) for side in sides(MODERATE))
    rounded = replace(matrix, entries=(matrix.entries / unit).astype(float))
    basis = highs.solve_linear(models.standard_form(Program(rounded, b, c))).basis or Basis([], [])
    for doubling in count(2):
        progress.report(f"trembles of 10^-{2 * 2**doubling}")
        # A positive factor on the matrix, the bounds or the costs leaves the optimal bases as they are.
        bounds, costs = (over_one_denominator(side)[0] for side in sides(MODERATE ** (2**doubling)))
        basis = repair.optimal_basis(Program(matrix, bounds, costs), basis)
        yield [T, *(limits[row] for row in basis.rows), *(variables[column] for column in basis.columns)]


def _matrix(columns: list[Form], limits: list[int]) -> tuple[Sparse, int]:
    """In integers, with their denominator."""
    rows = {pair: row for row, pair in enumerate(limits)}
    cells = [
        (rows[key], j, a) for j, column in enumerate(columns) for key, a in column.items() if key in rows
    ]
    places = np.array([cell[:2] for cell in cells], dtype=int).reshape(-1, 2).T
    entries, unit = over_one_denominator([entry for *_, entry in cells])
    return Sparse((len(limits), len(columns)), places[0], places[1], np.array(entries, dtype=object)), unit


def _constant(form: Form, e: Any) -> Any:
    """Its value when t is 1 and the other variables are 0."""
    return sum((entry * e**~key for key, entry in form.items() if key < 0), fmpq(form.get(T, 0)))
