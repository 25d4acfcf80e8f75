"""A quasi-perfect equilibrium: the limit of the perturbed game's solution as the trembles vanish."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np
from flint import fmpq, fmpq_poly

from matrixgames.checks.sequential import Tremble
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile
from matrixgames.games.forms import is_linear
from matrixgames.games.trees.sequence_form import DecisionPoint
from matrixgames.games.trees.tree import GameTree
from matrixgames.runtime import progress
from matrixgames.solvers import lemke
from matrixgames.solvers.lemke import Form, Problem, T, complementarity
from matrixgames.solvers.lp import exact_simplex, highs, linear_systems, models
from matrixgames.solvers.lp.programs import Basis, Program, Sparse, over_one_denominator

# In a zero-sum game the complementarity problem is a linear program and its dual.

# HiGHS sees one moderate e, with everything magnified so that its powers stand clear of the tolerances.
MODERATE, MAGNIFIED = fmpq(1, 100), 1000


def lp_bases(problem: Problem) -> Iterator[list[int]]:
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
        basis = exact_simplex.optimal_basis(Program(matrix, bounds, costs), basis)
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


SMALL = 200  # up to so many sequences, Lemke's method is done before Pyomo has loaded


def quasi_perfect(tree: GameTree) -> tuple[Profile, list[list[Tremble]], str]:
    """Return the equilibrium, the trembles that lead to it, and the method's name.

    The tree must have perfect recall, and share no nodes.
    """
    problem = complementarity(tree if tree.total is None else tree.zero_sum(0))
    method, bases = _bases(tree, problem)
    values = _solution(problem, bases)
    trembles = [
        list(_trembles(player.decision_points, [_evaluated(form, values) for form in plan]))
        for player, plan in zip(problem.players, problem.plans)
    ]
    first, second = (tuple(exact.ZERO if order else weight for order, weight in own) for own in trembles)
    return (first, second), trembles, method


def _bases(tree: GameTree, problem: Problem) -> tuple[str, Iterator[list[int] | None]]:
    """Choose a method. Return its name, and its guesses at the basis that holds for all small e."""
    if is_linear(tree) and len(problem.rows) > SMALL:
        return "perturbed sequence-form lp", lp_bases(problem)
    return "Lemke's method", (lemke.follow(problem, kind) for kind in (lemke.FLOATS, lemke.EXACT))


def _solution(problem: Problem, bases: Iterator[list[int] | None]) -> dict[int, fmpq_poly]:
    """The variables at the first basis that is feasible for all small e, as polynomials in e."""
    for pairs in filter(None, bases):
        with suppress(ZeroDivisionError):
            values = _at_basis(problem, pairs)
            variables = [*values.values(), *(_evaluated(row, values) for row in problem.rows)]
            if all(_leading_term(variable)[1] >= 0 for variable in variables):
                return values
    raise CheckError("Lemke's path did not end in an equilibrium")


def _at_basis(problem: Problem, pairs: list[int]) -> dict[int, fmpq_poly]:
    """Solve for the variables of these pairs. The result has the keys of a `Form`."""
    unknowns, rows = {pair: k for k, pair in enumerate(pairs)}, [problem.rows[pair] for pair in pairs]
    powers = range(problem.degree + 1)
    coefficients = [
        linear_systems.solve_sparse(
            [{unknowns[key]: entry for key, entry in row.items() if key in unknowns} for row in rows],
            [-row.get(~power, 0) for row in rows],
        )
        for power in powers
    ]
    constants = {~power: fmpq_poly([0] * power + [1]) for power in powers}
    return constants | {pair: fmpq_poly(list(own)) for pair, own in zip(pairs, zip(*coefficients))}


def _evaluated(form: Form, values: dict[int, fmpq_poly]) -> fmpq_poly:
    return sum((values[key] * entry for key, entry in form.items() if key in values), fmpq_poly())


def _leading_term(polynomial: fmpq_poly) -> Tremble:
    """The power and the coefficient of the term that outweighs the others for small e."""
    terms = ((power, entry) for power, entry in enumerate(polynomial.coeffs()) if entry)
    return next(((power, exact.from_flint(entry)) for power, entry in terms), (0, exact.ZERO))


def _trembles(decision_points: Sequence[DecisionPoint], plan: Sequence[fmpq_poly]) -> Iterator[Tremble]:
    """Yield the leading term of each action's probability, in the order of a strategy."""
    for decision in sorted(decision_points):
        reached, scale = _leading_term(plan[decision.parent])
        for sequence in decision.sequences:
            order, weight = _leading_term(plan[sequence])
            yield order - reached, weight / scale
