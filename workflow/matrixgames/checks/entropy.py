"""Check that an optimal strategy of a constant-sum matrix game is close to the one of greatest entropy.

Let v be the value. For any weights y >= 0 on the opponent's strategies, no optimal strategy has more entropy
than log sum exp((A - v) y), by Lagrangian duality. An optimal strategy that lacks d of the greatest entropy
is within sqrt(d / 2) of the maximiser in every probability, by Pinsker's inequality.
"""

from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.payoffs import Payoffs, product

ERROR = Decimal("1e-6")  # the most by which a checked probability may differ from the maximiser's
# Each operation, ln and exp included, is correctly rounded to DIGITS, so their errors add up to far less.
DIGITS, ROUNDING = 50, Decimal("1e-40")
LARGEST_EXPONENT = Fraction(100)  # no bound past it is of use


def advantages(A: Payoffs, value: Fraction, y: Sequence[Fraction]) -> list[Fraction]:
    """Compute (A - value) y: how much more than the value each row earns against the weights y."""
    weights, scale = exact.over_common_denominator(y)
    at_value = value * Fraction(sum(weights), scale)
    return [Fraction(earned, scale * A.denominator) - at_value for earned in product(A.numerators, weights)]


def check_entropy(A: Payoffs, value: Fraction, strategy: Strategy, y: Sequence[Fraction]) -> None:
    """Raise CheckError unless the dual y shows that a strategy, known to be optimal, has the most entropy."""
    if len(y) != A.shape[1] or min(y) < 0:
        raise CheckError("a dual needs a weight of 0 or more for each of the opponent's strategies")
    exponents = advantages(A, value, y)
    with localcontext(Context(prec=DIGITS)):
        if max(exponents) <= LARGEST_EXPONENT:
            bound = sum((_decimal(max(x, -LARGEST_EXPONENT)).exp() for x in exponents), Decimal()).ln()
            entropy = -sum(p * p.ln() for p in map(_decimal, strategy) if p)
            if bound - entropy + ROUNDING <= 2 * ERROR**2:
                return
    raise CheckError("another optimal strategy may have more entropy")


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator
