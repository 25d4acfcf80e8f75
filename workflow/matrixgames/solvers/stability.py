"""Find an invader of a symmetric equilibrium, or a certificate that it is evolutionarily stable.

checks/stability.py has the theory, and the notation. The vector for a support I solves C[I, I] u = 1, or
lies in the kernel if that matrix is singular. Either it serves in the certificate, or it gives an invader.
"""

from fractions import Fraction
from operator import mul

from flint import fmpz_mat

from matrixgames.checks.stability import (
    Support,
    Vector,
    best_responses,
    check_copositive,
    holds_its_own,
    invasion_form,
)
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Strategy, pure
from matrixgames.games.matrices.payoffs import Payoffs


def stability(A: Payoffs, x: Strategy) -> tuple[Strategy | None, list[tuple[Support, Vector]]]:
    """Return an invader, which is pure if it can be; or None, and the certificate that x is an ESS."""
    for y in (pure(len(x), strategy) for strategy in best_responses(A, x)):
        if y != x and holds_its_own(A, x, y):
            return y, []
    form, unplayed = invasion_form(A, x)
    cone = form.eliminated(len(form.matrix) - unplayed)
    if len(cone.matrix) > unplayed:
        return _at_the_boundary(x, cone.directions[0]), []
    certificate: list[tuple[Support, Vector]] = []

    def vector_for(support: Support) -> Vector:
        certificate.append((support, _solved([[cone.matrix[i][j] for j in support] for i in support])))
        return certificate[-1][1]

    try:
        check_copositive(cone, vector_for)
    except CheckError:  # the last vector has entries of one sign, and is a counterexample
        support, u = certificate[-1]
        weights, directions = [abs(entry) for entry in u], [cone.directions[k] for k in support]
        return _at_the_boundary(x, [sum(map(mul, weights, entries)) for entries in zip(*directions)]), []
    return None, certificate


def _solved(C: list[Vector]) -> Vector:
    """Return a positive multiple of the u with C u = 1, or a u with C u = 0 if there is one."""
    matrix = fmpz_mat(Payoffs.of_fractions(C).numerators.tolist())
    kernel, nullity = matrix.nullspace()
    u = kernel if nullity else matrix.solve(fmpz_mat([[1]] * len(C)))
    return [exact.from_flint(u[k, 0]) for k in range(len(C))]


def _at_the_boundary(x: Strategy, direction: Vector) -> Strategy:
    """Move from x in the direction until a probability reaches 0."""
    length: Fraction = min(-p / change for p, change in zip(x, direction) if change < 0)
    return tuple(p + length * change for p, change in zip(x, direction))
