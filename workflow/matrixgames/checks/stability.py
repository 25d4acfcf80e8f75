"""The exact check of evolutionary stability (Maynard Smith and Price, 1973).

A symmetric equilibrium x of the game A is an evolutionarily stable strategy (ESS) if x A y > y A y for every
other best response y to x. A mixture y for which that fails is an invader, and shows that x is no ESS.

With d = y - x, the condition is that Q(d) = -d A d is positive. The entries of d add up to 0, and may have
either sign in the support of x, but cannot be negative at an unplayed best response. Eliminating the free
directions, as in Cholesky's method, leaves a matrix C over the unplayed best responses. So x is an ESS if and
only if each pivot is positive and C is strictly copositive: w C w > 0 for each w >= 0 but 0 (Bomze, 1992).

Copositivity is hard to decide, so it comes with a certificate, after Dickinson (2019). Take a w with
w C w <= 0 and the least support, and a vector u within that support, with a positive entry, and with C u >= 0
on that support. Then w - t u, where it first gains a zero, is a counterexample with a smaller support, unless
u is a multiple of w. So each such u that is no counterexample itself rules out a range of supports.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.payoffs import Payoffs, product

Vector = list[Fraction]
Support = tuple[int, ...]


@dataclass(frozen=True)
class Form:
    """The quadratic form Q on some directions, each of which has an entry for every strategy."""

    directions: list[Vector]
    matrix: list[Vector]

    def eliminated(self, count: int) -> "Form":
        """Eliminate the first `count` directions, but stop at one whose pivot is not positive."""
        directions, matrix = self.directions, self.matrix
        while count and (pivot := matrix[0][0]) > 0:
            factors = [entry / pivot for entry in matrix[0][1:]]
            directions = [_minus(later, f, directions[0]) for later, f in zip(directions[1:], factors)]
            matrix = [_minus(row[1:], f, matrix[0][1:]) for row, f in zip(matrix[1:], factors)]
            count -= 1
        return Form(directions, matrix)


def best_responses(A: Payoffs, x: Sequence[Fraction]) -> list[int]:
    """List the pure best responses to x."""
    payoffs = product(A.numerators, Payoffs.of_fractions([x]).numerators[0].tolist())
    best = max(payoffs)
    return [strategy for strategy, payoff in enumerate(payoffs) if payoff == best]


def invasion_form(A: Payoffs, x: Strategy) -> tuple[Form, int]:
    """Return a positive multiple of Q with the free directions first, and how many are not free."""
    base, *others = sorted(best_responses(A, x), key=lambda strategy: not x[strategy])
    S = (A + A.T).numerators.tolist()
    directions = [[Fraction((k == i) - (k == base)) for k in range(len(x))] for i in others]
    matrix = [[Fraction(S[i][base] + S[base][j] - S[i][j] - S[base][base]) for j in others] for i in others]
    return Form(directions, matrix), sum(not x[strategy] for strategy in others)


def check_stable(A: Payoffs, x: Strategy, certificate: Sequence[tuple[Sequence[int], Vector]]) -> None:
    """Confirm that an equilibrium is an ESS. The certificate has the vector u for some supports."""
    form, unplayed = invasion_form(A, x)
    cone = form.eliminated(len(form.matrix) - unplayed)
    if len(cone.matrix) > unplayed:
        raise CheckError("an equilibrium is called stable, but a mixture within its support invades it")
    vectors = {tuple(support): u for support, u in certificate}
    check_copositive(cone, lambda support: vectors.get(support, []))


def check_copositive(cone: Form, vector_for: Callable[[Support], Vector]) -> None:
    """Rule out every support of a counterexample. `vector_for` gives the entries of u on a support."""

    def rule_out(support: Support, optional: list[int]) -> None:
        """Rule out this support with any of the optional indices added."""
        branches = optional
        if support:
            u = vector_for(support)
            Cu = [sum(row[k] * entry for k, entry in zip(support, u)) for row in cone.matrix]
            on_support = [Cu[k] for k in support]
            is_counterexample = min(u, default=0) >= 0 and sum(map(mul, u, on_support)) <= 0
            if len(u) != len(support) or max(u) <= 0 or min(on_support) < 0 or is_counterexample:
                raise CheckError("an equilibrium is called stable, but its certificate does not show that")
            branches = [k for k in optional if Cu[k] < 0]
        for position, k in enumerate(branches, 1):
            rule_out((*support, k), [index for index in optional if index not in branches[:position]])

    is_positive_definite = not cone.eliminated(len(cone.matrix)).matrix
    if not is_positive_definite:
        rule_out((), list(range(len(cone.matrix))))


def check_invader(A: Payoffs, x: Strategy, y: Sequence[Fraction]) -> None:
    """Confirm that y is another best response to x, and that y A y >= x A y."""
    if len(y) != len(x) or min(y) < 0 or sum(y) != 1 or tuple(y) == tuple(x):
        raise CheckError("an invader is no other mixture than the equilibrium")
    if sum(y[strategy] for strategy in best_responses(A, x)) < 1 or not holds_its_own(A, x, y):
        raise CheckError("a mixture is called an invader, but the equilibrium repels it")


def holds_its_own(A: Payoffs, x: Sequence[Fraction], y: Sequence[Fraction]) -> bool:
    """Tell whether y A y >= x A y."""
    x_weights, y_weights = Payoffs.of_fractions([x, y]).numerators.tolist()
    payoffs = product(A.numerators, y_weights)
    return sum(map(mul, y_weights, payoffs)) >= sum(map(mul, x_weights, payoffs))


def _minus(vector: Vector, factor: Fraction, subtracted: Vector) -> Vector:
    return [a - factor * b for a, b in zip(vector, subtracted)]
