"""What the search needs of the numbers that it works in, which are floats or rationals."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from matrixgames.games.states.graph import END, Transitions, owners

Number = Any  # a float or an fmpq, like the entries of the arrays
Mixes = tuple[np.ndarray, np.ndarray]
FACTORED = 2000  # states, up to which a linear system is always factored


class Play(NamedTuple):
    """The solution of each state's matrix: optimal mixes, and the least and the most that they guarantee."""

    mixes: Mixes
    lower: np.ndarray
    upper: np.ndarray


class Arithmetic(Protocol):
    def solve(self, game: Transitions, guess: np.ndarray) -> np.ndarray:
        """Return values that one step of best play changes by no more than the tolerance."""

    def best_play(self, game: Transitions, values: np.ndarray) -> Play:
        """Solve each state's matrix, with the next states worth `values`."""

    def evaluate(self, chain: Transitions, guess: np.ndarray) -> np.ndarray:
        """Return the values of a game in which nobody chooses, and which is discounted or sure to end."""

    def tolerance(self, values: np.ndarray) -> Number:
        """Return the largest difference that counts as none, among values of this size."""

    def ratio(self, top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        """Divide, with a result in these numbers even if both arrays hold integers."""


def linear_solver(chain: Transitions) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function from rewards to the chain's values, in floats. It gives NaN where floats fail."""
    from scipy import sparse
    from scipy.sparse.linalg import bicgstab, splu

    graph, size = chain.graph, len(chain.graph)
    goes_on = graph.targets != END
    links = owners(graph.branch_starts)[goes_on], graph.targets[goes_on]
    steps = sparse.csc_array((chain.weights[goes_on].astype(float), links), shape=(size, size))
    system = sparse.csc_array(sparse.eye_array(size) - steps)
    factors: list[Any] = []

    def solve(rewards: np.ndarray) -> np.ndarray:
        # Where play mixes quickly the factors are dense, but an iteration ends soon.
        if size > FACTORED and not factors:
            values, failure = bicgstab(system, rewards, rtol=1e-12, maxiter=300)
            if not failure:
                return values
        try:
            factors[:] = factors or [splu(system)]
        except RuntimeError:  # singular in floats
            return np.full(size, np.nan)
        return factors[0].solve(rewards)

    return solve
