"""Iterated removal of dominated strategies. Pure strategies are tried before a linear program is."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from matrixgames.checks.dominance import Mixture, Remainder, Round, Verdict, after, everything
from matrixgames.core import exact
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.runtime import progress

if TYPE_CHECKING:
    from matrixgames.solvers.lp.polyhedron import Polyhedron


# The linear program that dominance and commitment share: mixtures, with what a best reply to them earns.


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


def rounds(game: MatrixGame, weak: bool) -> Iterator[Round]:
    """Yield each round's verdicts, up to and including the first round that removes nothing."""
    survivors = everything(game)
    earlier: list[dict[int, Verdict]] = [{}, {}]
    while True:
        verdicts = [
            list(_verdicts(Remainder.of(game, survivors, player), weak, earlier[player])) for player in (0, 1)
        ]
        yield verdicts
        earlier = [dict(zip(own, judged)) for own, judged in zip(survivors, verdicts)]
        before, survivors = survivors, after(survivors, verdicts)
        if survivors == before:
            return


def _verdicts(remainder: Remainder, weak: bool, earlier: dict[int, Verdict]) -> Iterator[Verdict]:
    """Judge each of a player's strategies. An `earlier` round's verdict is kept if it still holds."""
    payoffs = remainder.payoffs
    envelope, sums = Envelope(payoffs, cautious=weak), payoffs.astype(object).sum(axis=1)
    beliefs = _pure_beliefs(payoffs, sums, weak)
    for row, strategy in enumerate(remainder.own):
        progress.report(f"judging strategy {row + 1:,} of the {len(payoffs):,} that are left")
        if row in beliefs:
            yield Verdict(False, [(remainder.other[beliefs[row]], exact.ONE)])
        elif (better := _better_row(payoffs, sums, row, weak)) is not None:
            yield Verdict(True, [(remainder.own[better], exact.ONE)])
        elif strategy in earlier and remainder.proves(row, earlier[strategy], weak):
            yield earlier[strategy]
        else:
            # The dual's rows are best replies to the belief, so they outlast this round.
            value, belief, mixture = envelope.closest(row)
            dominated = value < 0
            yield Verdict(
                dominated, _named(mixture, remainder.own) if dominated else _named(belief, remainder.other)
            )


def _pure_beliefs(payoffs: np.ndarray, sums: np.ndarray, weak: bool) -> dict[int, int]:
    """Map rows to a column that shows them to be undominated, where one column is enough."""
    beliefs: dict[int, int] = {}
    for column, best in enumerate((payoffs == payoffs.max(axis=0)).T):
        rows = np.flatnonzero(best)
        rows = rows[sums[rows] == sums[rows].max()] if weak else rows
        beliefs |= dict.fromkeys(rows.tolist(), column)
    return beliefs


def _better_row(payoffs: np.ndarray, sums: np.ndarray, row: int, weak: bool) -> int | None:
    """Find the row of greatest sum among those that dominate this one. No row dominates it in its turn."""
    everywhere = (payoffs >= payoffs[row] if weak else payoffs > payoffs[row]).all(axis=1)
    better = [other for other in np.flatnonzero(everywhere).tolist() if sums[other] > sums[row]]
    return max(better, key=sums.__getitem__, default=None)


def _named(weights: Sequence[Fraction], strategies: list[int]) -> Mixture:
    return [(strategy, p) for strategy, p in zip(strategies, exact.normalised(weights)) if p]
