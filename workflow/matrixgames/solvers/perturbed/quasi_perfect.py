"""A quasi-perfect equilibrium: the limit of the perturbed game's solution as the trembles vanish."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq_poly

from matrixgames.checks.sequential import Tremble
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile
from matrixgames.games.forms import is_linear
from matrixgames.games.trees.sequence_form import DecisionPoint
from matrixgames.games.trees.tree import GameTree
from matrixgames.solvers.lp import elimination
from matrixgames.solvers.perturbed import lemke
from matrixgames.solvers.perturbed.problem import Form, Problem, complementarity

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
        from matrixgames.solvers.perturbed import linear

        return "perturbed sequence-form lp", linear.bases(problem)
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
        elimination.solve(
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
