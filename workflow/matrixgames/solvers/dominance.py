"""Iterated removal of dominated strategies, by pure or mixed ones.

A strategy is strictly dominated exactly if it is a best response to no belief about the opponent. It is
weakly dominated exactly if it is a best response to no belief that has full support. So one linear program
gives either a mixture that dominates the strategy or, as its dual, a belief that justifies it. Pure
strategies and pure beliefs are tried first, since they settle most cases. In a large game, so is a chain of
weakly dominating strategies.

Reference: Pearce (1984), "Rationalizable Strategic Behavior and the Problem of Perfection".
"""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from matrixgames.checks.dominance import (
    Mixture,
    Remainder,
    Round,
    Survivors,
    Verdict,
    all_strategies,
    survivors_after,
)
from matrixgames.core import exact
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.lp.polyhedron import UpperEnvelope
from matrixgames.solvers.lp.tableau import SMALL


def rounds(game: MatrixGame, weak: bool, deadline: float = math.inf) -> Iterator[Round]:
    """Yield each round's verdicts, up to and including the first round that removes nothing.

    A round removes both players' dominated strategies at once. Raises TimeoutError once `time.monotonic`
    has passed the deadline.
    """
    survivors = all_strategies(game)
    earlier: list[dict[int, Verdict]] = [{}, {}]
    while True:
        verdicts = [
            list(_verdicts(Remainder.of(game, survivors, player), weak, earlier[player], deadline))
            for player in (0, 1)
        ]
        yield verdicts
        earlier = [dict(zip(survivors[player], verdicts[player])) for player in (0, 1)]
        before, survivors = survivors, survivors_after(survivors, verdicts)
        if survivors == before:
            return


def undominated_strategies(game: MatrixGame, deadline: float = math.inf) -> Survivors:
    """Find the rows and columns that survive iterated strict dominance, or the rounds before a deadline.

    Example:
        An even mixture of the first two rows beats the third, and then the third column is beaten too.

        >>> from matrixgames.games.inputs.arrays import matrix_game
        >>> A, B = [[3, 0, 3], [0, 3, 0], [1, 1, 1]], [[2, 1, 0], [1, 2, 0], [0, 0, 9]]
        >>> undominated_strategies(matrix_game(A, B))
        ([0, 1], [0, 1])
    """
    survivors = all_strategies(game)
    with suppress(TimeoutError):
        for verdicts in rounds(game, weak=False, deadline=deadline):
            survivors = survivors_after(survivors, verdicts)
    return survivors


def _verdicts(
    remainder: Remainder, weak: bool, earlier: dict[int, Verdict], deadline: float
) -> Iterator[Verdict]:
    """Judge each of a player's strategies. An `earlier` round's verdict is kept if it still holds."""
    payoffs = remainder.payoffs
    envelope, sums = UpperEnvelope(payoffs, full_support=weak), payoffs.astype(object).sum(axis=1)
    pure_beliefs = _pure_beliefs(payoffs, sums, weak)
    for row, strategy in enumerate(remainder.strategies):
        progress.report(f"judging strategy {row + 1:,} of the {len(payoffs):,} that are left")
        if time.monotonic() > deadline:
            raise TimeoutError
        if row in pure_beliefs:
            yield Verdict(False, [(remainder.opponent_strategies[pure_beliefs[row]], exact.ONE)])
        elif (better := _dominating_row(payoffs, sums, row, weak)) is not None:
            yield Verdict(True, [(remainder.strategies[better], exact.ONE)])
        elif strategy in earlier and remainder.proves(row, earlier[strategy], weak):
            yield earlier[strategy]
        elif payoffs.size > SMALL and (weights := _dominating_chain(payoffs, row)):
            yield Verdict(True, _mixture(weights, remainder.strategies))
        else:
            margin, belief, mixture = envelope.least_regret(row)
            if margin < 0:  # the mixture's rows are best responses to the belief, so they outlast this round
                yield Verdict(True, _mixture(mixture, remainder.strategies))
            else:
                yield Verdict(False, _mixture(belief, remainder.opponent_strategies))


def _pure_beliefs(payoffs: np.ndarray, sums: np.ndarray, weak: bool) -> dict[int, int]:
    """Map each row that is a best response to some column to such a column.

    Against weak dominance the row must also win the tie against uniform play, by its sum.
    """
    beliefs: dict[int, int] = {}
    for column, is_best in enumerate((payoffs == payoffs.max(axis=0)).T):
        rows = np.flatnonzero(is_best)
        rows = rows[sums[rows] == sums[rows].max()] if weak else rows
        beliefs |= dict.fromkeys(rows.tolist(), column)
    return beliefs


def _dominating_row(payoffs: np.ndarray, sums: np.ndarray, row: int, weak: bool) -> int | None:
    """Find the row of greatest sum among those that dominate this one. No row dominates it in its turn."""
    everywhere = (payoffs >= payoffs[row] if weak else payoffs > payoffs[row]).all(axis=1)
    dominating = [k for k in np.flatnonzero(everywhere).tolist() if sums[k] > sums[row]]
    return max(dominating, key=sums.__getitem__, default=None)


def _dominating_chain(payoffs: np.ndarray, row: int) -> list[int] | None:
    """Try to find the weights of a strictly dominating mixture without a linear program.

    Take a row that dominates this one weakly. On the columns where the two tie, take another that does so,
    and go on until no tie is left. Each row of that chain then gets enough weight to outweigh the later ones.
    The weights may grow geometrically, as in the traveller's dilemma, which is beyond floats.
    """
    chain, tied = [], np.arange(payoffs.shape[1])
    while len(tied):
        block = payoffs[:, tied]
        is_better = block > block[row]
        columns_won = is_better.sum(axis=1) * (block >= block[row]).all(axis=1)
        best = int(columns_won.argmax())
        if not columns_won[best]:
            return None
        chain.append((best, tied[is_better[best]]))
        tied = tied[~is_better[best]]
    weights, margins = [0] * len(payoffs), np.zeros(payoffs.shape[1], dtype=object)
    for k, won in reversed(chain):
        gains = payoffs[k].astype(object) - payoffs[row].astype(object)
        weights[k] = max(0, *(-margins[won] // gains[won] + 1))  # the least that makes these margins positive
        margins += weights[k] * gains
    return weights


def _mixture(weights: Sequence[Fraction | int], strategies: list[int]) -> Mixture:
    return [(strategy, p) for strategy, p in zip(strategies, exact.normalised(weights)) if p]
