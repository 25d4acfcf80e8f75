"""Fixation probabilities and abundances of the Moran process. checks/moran.py defines them.

With exponential fitness, log(G(k) / F(k)) is linear in k, so each product in a fixation probability is the
exponential of a quadratic. Under strong selection the chain of rare mutations is nearly reducible, so its
stationary distribution is found without subtraction, as Grassmann, Taksar and Heyman (1985) do.
"""

from fractions import Fraction
from itertools import permutations

import numpy as np

from matrixgames.checks.moran import Population, in_floats, log_sum
from matrixgames.core import exact
from matrixgames.core.errors import InputError


def with_exponential_fitness(population: Population) -> tuple[list[list[float]], list[float]]:
    """Return the fixation probabilities, and the logarithms of the abundances less a constant."""
    E, N = population.exponents(), population.size
    m, diagonal = np.arange(N).astype(E.dtype)[:, None], E.diagonal()
    log_rho = np.empty_like(E)
    for i in range(len(E)):
        intercept, slope = (N - 1) * diagonal + E[i, i] - N * E[i], E[:, i] + E[i] - diagonal - E[i, i]
        log_rho[i] = -log_sum(m * intercept + m * (m + 1) // 2 * slope)
    return np.exp(in_floats(log_rho)).tolist(), _log_stationary(log_rho.T.copy()).tolist()


def _log_stationary(rates: np.ndarray) -> np.ndarray:
    """Eliminate all states but the first. `rates[a, b]` is the logarithm of the rate from a to b."""
    for last in range(len(rates) - 1, 0, -1):
        rates[:last, last] -= log_sum(rates[last, :last])
        detours = rates[:last, last, None] + rates[last, :last]
        rates[:last, :last] = log_sum(np.stack([rates[:last, :last], detours]))[0]
    shares = np.zeros(1, dtype=rates.dtype)
    for state in range(1, len(rates)):
        shares = np.append(shares, log_sum(shares + rates[:state, state]))
    return shares


def with_linear_fitness(population: Population) -> tuple[list[list[Fraction]], list[Fraction]]:
    """Return the fixation probabilities and the abundances, exactly."""
    from flint import fmpq, fmpq_mat

    table, size = population.linear_fitnesses(), population.A.shape[0]
    rho = [[fmpq(1, population.size)] * size for _ in range(size)]
    for i, j in permutations(range(size), 2):
        numerator = denominator = 1  # of 1 + G(k) / F(k) (1 + G(k + 1) / F(k + 1) (...)), by Horner's rule
        for k in range(population.size - 1, 0, -1):
            F, G = population.totals(table, i, j, k)
            numerator, denominator = F * denominator + G * numerator, F * denominator
        rho[i][j] = fmpq(denominator, numerator or 1)
    outflows = [sum(column) for column in zip(*rho)]
    balances = [[rho[i][j] - (i == j) * outflows[j] for j in range(size)] for i in range(1, size)]
    try:
        abundance = fmpq_mat([[1] * size, *balances]).solve(fmpq_mat([[1]] + [[0]] * (size - 1)))
    except ZeroDivisionError:
        raise InputError(
            "some mutants have the fitness 0 and never spread, so the abundances depend on the start",
            hint="lower `selection`, or use exponential fitness",
        ) from None
    return [list(map(exact.from_flint, row)) for row in rho], list(map(exact.from_flint, abundance.entries()))
