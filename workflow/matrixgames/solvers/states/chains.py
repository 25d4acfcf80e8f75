"""The values of a Markov chain with rewards: a game of states in which nobody chooses.

They solve the linear system v = rewards + P v, where P holds the weights. A large system is solved in
rationals by iterative refinement from floats, and its exact solution is then recognised from its digits.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpq

from matrixgames.core import limits
from matrixgames.core.exact import from_flint
from matrixgames.games.states.graph import END, Graph, Transitions, owners
from matrixgames.runtime import progress
from matrixgames.solvers.lp import linear_systems

LONGEST_BITS = math.ceil(limits.EXACT_STATE_DIGITS * math.log2(10))
ELIMINATED = 150  # states; in a larger system, elimination might fill in before its numbers prove too long
BANDED, BANDWIDTH = 4000, 8  # but a system of so many states in a narrow band, as of a walk, cannot fill in
FACTORED = 2000  # states, up to which a system in floats is always factored
SPARE_BITS = 64  # for the condition of a system that floats can refine


class TooLong(ArithmeticError):
    """An exact value would have more than LONGEST_BITS bits in its numerator or denominator."""


def linear_solver(chain: Transitions) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function from rewards to the chain's values, in floats. It gives NaN where floats fail."""
    from scipy import sparse
    from scipy.sparse.linalg import bicgstab, splu

    graph, size = chain.graph, len(chain.graph)
    goes_on, diagonal = graph.targets != END, np.arange(size, dtype=np.int32)
    rows = np.concatenate([diagonal, owners(graph.branch_starts)[goes_on]])
    columns = np.concatenate([diagonal, graph.targets[goes_on]])
    entries = np.concatenate([np.ones(size), -chain.weights[goes_on].astype(float)])
    system = sparse.csc_array((entries, (rows, columns)), shape=(size, size))
    factors: list[Any] = []
    # Where play mixes quickly the factors are dense, but an iteration ends soon.
    may_fill_in = size > FACTORED and _bandwidth(graph) > BANDWIDTH

    def solve(rewards: np.ndarray) -> np.ndarray:
        if may_fill_in and not factors:
            scale = abs(rewards).max() or 1.0
            values, failure = bicgstab(system, rewards / scale, rtol=1e-12, maxiter=300)
            if not failure:
                return values * scale
        try:
            factors[:] = factors or [splu(system)]
        except RuntimeError:  # singular in floats
            return np.full(size, np.nan)
        return factors[0].solve(rewards)

    return solve


def exactly(chain: Transitions, guess: np.ndarray) -> np.ndarray:
    """Return the exact values. Those of a large system are recognised from enough of their digits."""
    if len(guess) <= ELIMINATED or (len(guess) <= BANDED and _bandwidth(chain.graph) <= BANDWIDTH):
        return _eliminated(chain)
    values = guess
    for bits in (LONGEST_BITS // 64, LONGEST_BITS // 8, LONGEST_BITS):
        values = nearly(chain, values, fmpq(1, 2 ** (2 * bits + SPARE_BITS)))
        fractions = _recognised(values, bits)
        if fractions is not None and (chain.cell_values(fractions) == fractions).all():
            return fractions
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
    """Round to the nearest multiple of `step`."""
    return (value / step).round() * step


def as_rationals(numbers: np.ndarray) -> np.ndarray:
    """Convert an array of floats exactly. One of rationals is returned as it is."""
    if numbers.dtype == object:
        return numbers
    return np.array([fmpq(*number.as_integer_ratio()) for number in numbers.tolist()])


def _bandwidth(chain: Graph) -> int:
    """Return the largest difference between the numbers of a state and of one that it leads to."""
    return abs(owners(chain.branch_starts) - chain.targets).max(where=chain.targets != END, initial=0)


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
