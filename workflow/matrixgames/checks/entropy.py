"""An optimal strategy of a constant-sum matrix is close to the one of greatest entropy.

For any weights y >= 0 on the other's strategies, no optimal strategy has more entropy than
log sum exp((A - value) y). And one that lacks d of the greatest entropy is within sqrt(d / 2) of that
strategy in every probability (Pinsker's inequality).
"""

from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.payoffs import Payoffs, product

ERROR = Decimal("1e-6")
# Each operation, ln and exp included, is correctly rounded to DIGITS, so their errors add up to far less.
DIGITS, ROUNDING = 50, Decimal("1e-40")
LARGEST_EXPONENT = Fraction(100)  # no bound past it is of use


def advantages(payoffs: Payoffs, value: Fraction, prices: Sequence[Fraction]) -> list[Fraction]:
    """Compute (A - value) y: how much more than the value each row earns against the prices y."""
    weights, scale = exact.over_common_denominator(prices)
    fair = value * Fraction(sum(weights), scale)
    return [
        Fraction(gain, scale * payoffs.denominator) - fair for gain in product(payoffs.numerators, weights)
    ]


def check_entropy(payoffs: Payoffs, value: Fraction, strategy: Strategy, prices: Sequence[Fraction]) -> None:
    """Raise CheckError unless the prices show that a strategy, known to be optimal, has the most entropy."""
    if len(prices) != payoffs.shape[1] or min(prices) < 0:
        raise CheckError("a dual needs a price of 0 or more for each reply")
    exponents = advantages(payoffs, value, prices)
    with localcontext(Context(prec=DIGITS)):
        if max(exponents) <= LARGEST_EXPONENT:
            ceiling = sum((_decimal(max(x, -LARGEST_EXPONENT)).exp() for x in exponents), Decimal()).ln()
            entropy = -sum(p * p.ln() for p in map(_decimal, strategy) if p)
            if ceiling - entropy + ROUNDING <= 2 * ERROR**2:
                return
    raise CheckError("another optimal strategy may have more entropy")


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator
