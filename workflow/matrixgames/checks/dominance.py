"""Check the iterated removal of dominated strategies.

Every strategy gets a verdict in every round. One that is removed comes with a mixture that dominates it. One
that stays comes with a belief about the opponent to which it is a best response, so that nothing can
dominate it. Strategies are numbered from 0, as in the whole game.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.games.matrices.payoffs import product

Mixture = Sequence[tuple[int, Fraction]]  # strategies that are still in the game, with positive probabilities
Survivors = tuple[list[int], list[int]]  # the rows and the columns that are still in the game


class Verdict(NamedTuple):
    """Whether a strategy is dominated in one round, with the evidence."""

    dominated: bool
    mixture: Mixture  # the player's that dominates it, or else the opponent's to which it is a best response


Round = Sequence[Sequence[Verdict]]  # for each player, a verdict on each strategy that is left


@dataclass(frozen=True)
class Removal:
    """A strategy that is removed, with the mixture that dominates it."""

    round: int  # from 1
    player: int
    strategy: int
    mixture: Mixture


@dataclass(frozen=True)
class Remainder:
    """What is left of the game, as one player sees it."""

    payoffs: np.ndarray  # a row for each of `strategies`, and a column for each of `opponent_strategies`
    strategies: list[int]
    opponent_strategies: list[int]

    @staticmethod
    def of(game: MatrixGame, survivors: Survivors, player: int) -> "Remainder":
        """Restrict a player's payoffs to the surviving strategies."""
        rows, columns = survivors[player], survivors[1 - player]
        return Remainder(own_payoffs(game, player).block(rows, columns).numerators, rows, columns)

    def proves(self, row: int, verdict: Verdict, weak: bool) -> bool:
        """Whether a verdict's mixture shows that the row is dominated, or that it is not."""
        dominated, mixture = verdict
        weights = _weights(mixture, self.strategies if dominated else self.opponent_strategies)
        if weights is None:
            return False
        return self._dominates(weights, row, weak) if dominated else self._justifies(weights, row, weak)

    def _dominates(self, weights: list[int], row: int, weak: bool) -> bool:
        total, mixed = sum(weights), product(self.payoffs.T, weights)
        margins = [earned - total * payoff for earned, payoff in zip(mixed, self.payoffs[row].tolist())]
        if weak:
            return min(margins) >= 0 and max(margins) > 0
        return min(margins) > 0

    def _justifies(self, belief: list[int], row: int, weak: bool) -> bool:
        expected = product(self.payoffs, belief)
        if expected[row] < max(expected):
            return False
        if not weak or all(belief):
            return True
        # Against weak dominance the belief needs full support, so a trace of the uniform belief is added.
        # The row stays a best response if its sum is the greatest among the rows that tie with it.
        tied = [k for k, payoff in enumerate(expected) if payoff == expected[row]]
        sums = product(self.payoffs[tied], [1] * len(belief))
        return sums[tied.index(row)] == max(sums)


def check_rounds(game: MatrixGame, rounds: Sequence[Round], weak: bool) -> tuple[list[Removal], Survivors]:
    """Check that each round removes all that it can, and that the last finds nothing to remove."""
    survivors = all_strategies(game)
    removals: list[Removal] = []
    for number, verdicts in enumerate(rounds, 1):
        if list(map(len, verdicts)) != list(map(len, survivors)):
            raise CheckError(f"round {number} does not judge the strategies that are left")
        removals += _checked_removals(game, survivors, verdicts, weak, number)
        before, survivors = survivors, survivors_after(survivors, verdicts)
        if survivors == before:
            return removals, survivors
    raise CheckError("the removal of dominated strategies stops too early")


def all_strategies(game: MatrixGame) -> Survivors:
    """The rows and the columns before the first round."""
    return list(range(game.shape[0])), list(range(game.shape[1]))


def survivors_after(survivors: Survivors, verdicts: Round) -> Survivors:
    """The strategies that are left after a round with these verdicts."""
    rows, columns = (
        [strategy for strategy, (dominated, _) in zip(survivors[player], verdicts[player]) if not dominated]
        for player in (0, 1)
    )
    return rows, columns


def _checked_removals(
    game: MatrixGame, survivors: Survivors, verdicts: Round, weak: bool, number: int
) -> Iterator[Removal]:
    for player, name in enumerate(game.players):
        remainder = Remainder.of(game, survivors, player)
        for row, (strategy, verdict) in enumerate(zip(remainder.strategies, verdicts[player])):
            dominated, mixture = verdict
            if not remainder.proves(row, verdict, weak):
                label = game.infosets[player][0].actions[strategy]
                claim = "dominated" if dominated else "undominated"
                raise CheckError(f"round {number}: {label} of {name} is not shown to be {claim}")
            if dominated:
                yield Removal(number, player, strategy, mixture)


def _weights(mixture: Mixture, strategies: list[int]) -> list[int] | None:
    """Return integers in proportion to the mixture, or None if it is no distribution on these strategies."""
    numerators, scale = exact.over_common_denominator([p for _, p in mixture])
    by_strategy = dict(zip((strategy for strategy, _ in mixture), numerators))
    weights = [by_strategy.get(strategy, 0) for strategy in strategies]
    is_distribution = sum(weights) == sum(numerators) == scale and min(numerators) > 0
    return weights if is_distribution else None
