"""The Moran process of a symmetric game by its definition, and the check of an answer against that.

Among N individuals, k are mutants that play i, and the rest are residents that play j. Each meets the other
N - 1, so the two kinds earn

    f(k) = ((k - 1) A[i, i] + (N - k) A[i, j]) / (N - 1)
    g(k) = (k A[j, i] + (N - k - 1) A[j, j]) / (N - 1)

With the selection s, a payoff f gives the fitness F = exp(s f), or F = 1 - s + s f. One mutant takes over
with the fixation probability (Nowak, Sasaki, Taylor and Fudenberg, 2004)

    rho[i, j] = 1 / (1 + sum over m = 1 .. N - 1 of the product over k = 1 .. m of G(k) / F(k))

When mutations are rare, the population moves from all j to all i at a rate in proportion to rho[i, j]. The
abundances are the stationary distribution of that chain (Fudenberg and Imhof, 2006).

Linear fitness is checked exactly. Exponential fitness is worked in logarithms: floats under weak selection,
and integer multiples of 1 / UNIT under strong selection, where floats would lose the last digits.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

import numpy as np

from matrixgames.core.errors import CheckError
from matrixgames.games.matrices.payoffs import Payoffs

TOLERANCE = 1e-8  # the relative error of a fixation probability, and of the balance of the abundances
UNIT = 2**128
FLOAT_LIMIT = 10**5  # while logarithms stay below it, the rounding errors of floats stay below 1e-10
NEGLIGIBLE = -1000  # a logarithm whose exponential is 0 in floats


@dataclass(frozen=True)
class Population:
    """A population that plays the symmetric game A."""

    A: Payoffs
    size: int
    selection: Fraction

    def exponents(self) -> np.ndarray:
        """Return s A / (N - 1), less a constant, as the logarithms in which exponential fitness is worked."""
        factor = self.selection / (self.A.denominator * (self.size - 1))
        shifted = self.A.numerators.astype(object) - int(self.A.numerators.min())
        if self.selection * self.A.range * self.size * math.isqrt(self.size) <= 10 * FLOAT_LIMIT:
            return (shifted * factor.numerator / factor.denominator).astype(float)
        return shifted * (factor.numerator * UNIT) // factor.denominator

    def linear_fitnesses(self) -> list[list[int]]:
        """Return a positive multiple of 1 - s + s A."""
        s, denominator = self.selection, self.A.denominator
        scaled = self.A.numerators.astype(object) * s.numerator + (s.denominator - s.numerator) * denominator
        return scaled.tolist()

    def totals(self, table: Sequence[Sequence[int]], mutant: int, resident: int, k: int) -> tuple[int, int]:
        """Return what a mutant and a resident get from all their meetings, when there are k mutants."""
        i, j, N = mutant, resident, self.size
        return (k - 1) * table[i][i] + (N - k) * table[i][j], k * table[j][i] + (N - k - 1) * table[j][j]


def in_floats(logarithms: np.ndarray) -> np.ndarray:
    """Turn logarithms that are at most 0 into floats."""
    if logarithms.dtype == object:
        return (np.maximum(logarithms, NEGLIGIBLE * UNIT) / UNIT).astype(float)
    return logarithms


def log_sum(logarithms: np.ndarray) -> np.ndarray:
    """Return the logarithm of the sum of the exponentials, along the first axis, which stays with size 1."""
    greatest = logarithms.max(axis=0, keepdims=True)
    rest = np.log(np.exp(in_floats(logarithms - greatest)).sum(axis=0, keepdims=True))
    return greatest + (np.frompyfunc(int, 1, 1)(rest * float(UNIT)) if logarithms.dtype == object else rest)


def check_exponential(
    population: Population, fixation: Sequence[Sequence[float]], log_abundance: Sequence[float]
) -> list[float]:
    """Check the fixation probabilities and the logarithms of the abundances, and return the abundances."""
    E, N = population.exponents(), population.size
    k, diagonal = np.arange(1, N).astype(E.dtype)[:, None], E.diagonal()
    log_rho = np.empty_like(E)
    for i in range(len(E)):
        log_ratios = (k * E[:, i] + (N - k - 1) * diagonal) - ((k - 1) * E[i, i] + (N - k) * E[i])
        log_rho[i] = -log_sum(np.vstack([0 * diagonal, log_ratios.cumsum(axis=0)]))
    if np.shape(fixation) != E.shape or not np.allclose(
        fixation, np.exp(in_floats(log_rho)), rtol=TOLERANCE, atol=1e-300
    ):
        raise CheckError("a fixation probability is not that of the Moran process")
    logarithms = np.array(log_abundance, dtype=E.dtype)
    if logarithms.shape != diagonal.shape or not _is_balanced(log_rho + logarithms):
        raise CheckError("the abundances are not stationary")
    return np.exp(in_floats(logarithms - log_sum(logarithms))).tolist()


def _is_balanced(log_flows: np.ndarray) -> bool:
    """Tell whether as much flows into each of a chain of growing sets of strategies as out of it.

    Each set grows along its greatest flow, as in Prim's algorithm. Balance at each single strategy would not
    do: it cannot see the tiny flows between groups of strategies, which decide the groups' shares.
    """
    inside = np.arange(len(log_flows)) == 0
    while not inside.all():
        crossing = np.stack([log_flows[np.ix_(inside, ~inside)], log_flows.T[np.ix_(inside, ~inside)]])
        inward, outward = np.exp(in_floats(crossing - crossing.max()))
        if not math.isclose(inward.sum(), outward.sum(), rel_tol=TOLERANCE):
            return False
        inside[np.flatnonzero(~inside)[(inward + outward).max(axis=0).argmax()]] = True
    return True


def check_linear(
    population: Population, fixation: Sequence[Sequence[Fraction]], abundance: Sequence[Fraction]
) -> None:
    """Check the fixation probabilities and the abundances exactly."""
    table, size = population.linear_fitnesses(), population.A.shape[0]
    expected = [[Fraction(1, population.size)] * size for _ in range(size)]
    for i, j in permutations(range(size), 2):
        mutants = residents = total = 1  # the products of F and of G so far, and the sum times the first
        for k in range(1, population.size):
            F, G = population.totals(table, i, j, k)
            mutants, residents = mutants * F, residents * G
            total = total * F + residents
        expected[i][j] = Fraction(mutants, total or 1)
    if [list(row) for row in fixation] != expected:
        raise CheckError("a fixation probability is not that of the Moran process")
    if len(abundance) != size or not _is_stationary(expected, abundance):
        raise CheckError("the abundances are not stationary")


def _is_stationary(rho: Sequence[Sequence[Fraction]], abundance: Sequence[Fraction]) -> bool:
    from flint import fmpq  # its long fractions are many times as fast as Python's

    rates = np.array([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in rho])
    shares = np.array([fmpq(*share.as_integer_ratio()) for share in abundance])
    return shares.sum() == 1 and min(shares) >= 0 and all(rates @ shares == rates.sum(axis=0) * shares)
