"""The upper envelope of a player's payoffs, over which dominance and commitment both optimise.

For the payoff matrix U it is the polyhedron of beliefs y about the opponent, with a level u such that
U y <= u. Row i is a best response to y if u can be as low as (U y)[i], and u - (U y)[i] is its regret.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.solvers.lp.polyhedron import Polyhedron


class UpperEnvelope:
    """The envelope of one matrix. Every row's program has its constraints, and starts at the last basis.

    The weights y add up to 1. With `full_support` each is at least 1 instead, which is stated as y = 1 + z.
    """

    def __init__(self, U: np.ndarray, full_support: bool = False) -> None:
        self._U = Payoffs(U).positive().astype(object)
        self._full_support = full_support

    def least_regret(
        self, i: int, reward: Sequence[Fraction] | None = None
    ) -> tuple[Fraction, Sequence[Fraction], Sequence[Fraction]]:
        """Maximise `reward` y minus the regret of row i.

        Return the maximum, the belief y, and the dual solution, which is a mixture of the rows.
        """
        payoffs = self._U[i]
        optimum = self._polyhedron.maximise([*(payoffs if reward is None else payoffs + reward), -self._unit])
        weights, mixture = optimum.point[:-1], optimum.duals[: len(self._U)]
        if self._full_support:
            return optimum.value + payoffs.sum(), [1 + z for z in weights], mixture
        return optimum.value, weights, mixture

    @cached_property
    def _unit(self) -> int:
        """The unit of u, which brings its column to the size of the others."""
        return int(self._U.max())

    @cached_property
    def _polyhedron(self) -> Polyhedron:
        n = self._U.shape[1]
        below_u = [([*row, -self._unit], -sum(row) if self._full_support else 0) for row in self._U.tolist()]
        return Polyhedron(n + 1, below_u, equal=[] if self._full_support else [([1] * n + [0], 1)])
