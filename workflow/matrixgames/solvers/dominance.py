"""Iterated removal of dominated strategies. Pure strategies are tried before a linear program is."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from matrixgames.checks.dominance import Mixture, Remainder, Round, Verdict, after, everything
from matrixgames.core import exact
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.envelope import Envelope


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
