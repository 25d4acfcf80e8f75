"""In a zero-sum game the complementarity problem is a linear program and its dual."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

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
    """Yield optimal bases for ever smaller e, each as the pairs whose variables have changed places."""
    firsts = [
        {player.offset + decision.sequences[0] for decision in player.decision_points}
        for player in problem.players
    ]
    pairs = [set(range(player.offset + 1, player.offset + len(player.gains))) for player in problem.players]
    # The first player's probabilities and the second's regrets are the variables; the rest are their duals.
    variables, constraints = (sorted((pairs[k] - firsts[k]) | firsts[1 - k]) for k in (0, 1))
    matrix, unit = _matrix([problem.rows[pair] for pair in variables], constraints)

    def bounds_and_costs(e: fmpq) -> tuple[list[fmpq], list[fmpq]]:
        constants = [MAGNIFIED * _constant(row, e) for row in problem.rows]
        return [constants[pair] for pair in constraints], [-constants[pair] for pair in variables]

    b, c = (list(map(float, own)) for own in bounds_and_costs(MODERATE))
    rounded = replace(matrix, entries=(matrix.entries / unit).astype(float))
    basis = highs.solve_linear(models.standard_form(Program(rounded, b, c))).basis or Basis([], [])
    for doubling in count(2):
        progress.report(f"trembles of 10^-{2 * 2**doubling}")
        # A positive factor on the matrix, the bounds or the costs leaves the optimal bases as they are.
        e = MODERATE ** (2**doubling)
        bounds, costs = (over_one_denominator(own)[0] for own in bounds_and_costs(e))
        basis = repair.optimal_basis(Program(matrix, bounds, costs), basis)
        yield [T, *(constraints[row] for row in basis.rows), *(variables[column] for column in basis.columns)]


def _matrix(columns: list[Form], constraints: list[int]) -> tuple[Sparse, int]:
    """The program's matrix in integers, and their denominator."""
    rows = {pair: row for row, pair in enumerate(constraints)}
    cells = [
        (rows[key], j, a) for j, column in enumerate(columns) for key, a in column.items() if key in rows
    ]
    places = np.array([cell[:2] for cell in cells], dtype=int).reshape(-1, 2).T
    entries, unit = over_one_denominator([entry for *_, entry in cells])
    return Sparse(
        (len(constraints), len(columns)), places[0], places[1], np.array(entries, dtype=object)
    ), unit


def _constant(form: Form, e: fmpq) -> fmpq:
    """A form's value when t is 1 and the other variables are 0."""
    return sum((entry * e**~key for key, entry in form.items() if key < 0), fmpq(form.get(T, 0)))
