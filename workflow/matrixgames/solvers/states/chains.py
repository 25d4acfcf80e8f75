"""The values of a game in which nobody chooses, which solve a linear system, in rationals."""

import math

import numpy as np
from flint import fmpq

from matrixgames.core import limits
from matrixgames.core.exact import from_flint
from matrixgames.games.states.graph import END, Transitions, owners
from matrixgames.runtime import progress
from matrixgames.solvers.lp import linear_systems
from matrixgames.solvers.states.arithmetic import linear_solver

LONGEST_BITS = math.ceil(limits.EXACT_STATE_DIGITS * math.log2(10))
ELIMINATED = 150  # states; in a larger system, elimination might fill in before its numbers prove too long
SPARE_BITS = 64  # for the condition of a system that floats can refine


class TooLong(Exception):
    """An exact value would have more than LONGEST_BITS bits above or below the line."""


def exactly(chain: Transitions, guess: np.ndarray) -> np.ndarray:
    """Return the exact values. Those of a large system are recognised from enough of their digits."""
    if len(guess) <= ELIMINATED:
        return _eliminated(chain)
    values = guess
    for bits in (LONGEST_BITS // 64, LONGEST_BITS // 8, LONGEST_BITS):
        values = nearly(chain, values, fmpq(1, 2 ** (2 * bits + SPARE_BITS)))
        found = _recognised(values, bits)
        if found is not None and (chain.cell_values(found) == found).all():
            return found
    raise TooLong


def nearly(chain: Transitions, guess: np.ndarray, precision: fmpq) -> np.ndarray:
    """Return values that one step changes by at most `precision`, by iterative refinement."""
    solve, values = linear_solver(chain), guess
    errors = chain.cell_values(values) - values
    while (largest := abs(errors).max()) > precision:
        progress.report(f"refining the values on a cycle of {len(values):,} states")
        scale = fmpq(2) ** (largest.p.bit_length() - largest.q.bit_length())
        correction = solve((errors / scale).astype(float))
        if np.isfinite(correction).all():
            values = values + as_rationals(correction) * scale
            errors = chain.cell_values(values) - values
        if 2 * abs(errors).max() > largest:  # the system is too near to singular for floats
            return np.array([rounded(value, precision / 2) for value in _eliminated(chain)])
    return values


def rounded(value: fmpq, step: fmpq) -> fmpq:
    return (value / step).round() * step


def as_rationals(numbers: np.ndarray) -> np.ndarray:
    if numbers.dtype == object:
        return numbers
    return np.array([fmpq(*number.as_integer_ratio()) for number in numbers.tolist()])


def _eliminated(chain: Transitions) -> np.ndarray:
    graph = chain.graph
    equations = [{state: fmpq(1)} for state in range(len(graph))]
    sources = owners(graph.branch_starts).tolist()
    for state, target, weight in zip(sources, graph.targets.tolist(), chain.weights):
        if target != END and weight:
            equations[state][target] = equations[state].get(target, 0) - weight
    return np.array(linear_systems.solve_sparse(equations, chain.rewards.tolist()))


def _recognised(values: np.ndarray, bits: int) -> np.ndarray | None:
    """Return the fractions next to these values that share a denominator of so many bits, or None."""
    denominator, slack = 1, fmpq(1, 2 ** (bits + 8))

    def is_whole(number: fmpq) -> bool:
        return abs(number - number.round()) < slack

    for value in values:
        if not is_whole(scaled := value * denominator):
            near = from_flint(scaled).limit_denominator(2**bits // denominator)
            denominator *= near.denominator
            if not is_whole(value * denominator):
                return None
    return np.array([rounded(value, fmpq(1, denominator)) for value in values])
