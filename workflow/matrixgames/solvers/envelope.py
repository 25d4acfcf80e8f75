"""The linear program that dominance and commitment share: mixtures, with what a best reply to them earns."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from matrixgames.games.matrices.payoffs import Payoffs

if TYPE_CHECKING:
    from matrixgames.solvers.lp.polyhedron import Polyhedron


class Envelope:
    """Weights y on the columns, and a level u that no row's payoff against y passes.

    The weights add up to 1. If `cautious`, each is at least 1 instead.
    """

    def __init__(self, payoffs: np.ndarray, cautious: bool = False) -> None:
        self._payoffs = Payoffs(payoffs).positive().astype(object)
        self._cautious = cautious

    def closest(
        self, row: int, reward: Sequence[Fraction] | None = None
    ) -> tuple[Fraction, Sequence[Fraction], Sequence[Fraction]]:
        """Maximise `reward` y, less what `row` loses against y beside a best reply.

        Return that maximum, the weights y, and the dual, which is a mixture of the rows.
        """
        payoffs, unit = self._payoffs[row], self._unit
        best = self._polyhedron.maximise([*(payoffs if reward is None else payoffs + reward), -unit])
        weights, mixture = best.point[:-1], best.duals[: len(self._payoffs)]
        if self._cautious:
            return best.value + payoffs.sum(), [1 + weight for weight in weights], mixture
        return best.value, weights, mixture

    @cached_property
    def _unit(self) -> int:
        """The unit of u, which brings its column to the size of the others."""
        return int(self._payoffs.max())

    @cached_property
    def _polyhedron(self) -> "Polyhedron":
        from matrixgames.solvers.lp.polyhedron import Polyhedron

        width = self._payoffs.shape[1]
        rows = [([*row, -self._unit], -sum(row) if self._cautious else 0) for row in self._payoffs.tolist()]
        return Polyhedron(width + 1, at_most=rows, equal=[] if self._cautious else [([1] * width + [0], 1)])
