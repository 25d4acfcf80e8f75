"""Iterated dominance: a better mixture for each strategy that goes, and a belief for each that stays."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.games.matrices.payoffs import product

Mixture = Sequence[tuple[int, Fraction]]  # strategies that are still in the game, with positive probabilities
Survivors = tuple[list[int], list[int]]


class Verdict(NamedTuple):
    """The judgement on one strategy in one round. Strategies are numbered from 0, as in the whole game."""

    dominated: bool
    mixture: Mixture  # the player's own that dominates it, or else the other's to which it is a best reply


Round = Sequence[Sequence[Verdict]]  # for each player, on each strategy that is left


@dataclass(frozen=True)
class Removal:
    round: int  # from 1
    player: int
    strategy: int
    mixture: Mixture


@dataclass(frozen=True)
class Remainder:
    """One player's payoffs, a row for each own strategy, with the strategies that are left."""

    payoffs: np.ndarray
    own: list[int]
    other: list[int]

    @staticmethod
    def of(game: MatrixGame, survivors: Survivors, player: int) -> "Remainder":
        own, other = survivors[player], survivors[1 - player]
        return Remainder(own_payoffs(game, player).block(own, other).numerators, own, other)

    def proves(self, row: int, verdict: Verdict, weak: bool) -> bool:
        """Whether a verdict's mixture shows that the row is dominated, or that it is not."""
        dominated, mixture = verdict
        weights = _weights(mixture, self.own if dominated else self.other)
        if weights is None:
            return False
        return self._dominates(weights, row, weak) if dominated else self._justifies(weights, row, weak)

    def _dominates(self, weights: list[int], row: int, weak: bool) -> bool:
        total, mixed = sum(weights), product(self.payoffs.T, weights)
        margins = [gain - total * own for gain, own in zip(mixed, self.payoffs[row].tolist())]
        if weak:
            return min(margins) >= 0 and max(margins) > 0
        return min(margins) > 0

    def _justifies(self, weights: list[int], row: int, weak: bool) -> bool:
        gains = product(self.payoffs, weights)
        if gains[row] < max(gains):
            return False
        if not weak or all(weights):
            return True
        # Against weak dominance the belief must leave nothing out, so it gains a trace of the uniform one.
        tied = [other for other, gain in enumerate(gains) if gain == gains[row]]
        sums = product(self.payoffs[tied], [1] * len(weights))
        return sums[tied.index(row)] == max(sums)


def check_rounds(game: MatrixGame, rounds: Sequence[Round], weak: bool) -> tuple[list[Removal], Survivors]:
    """Check that each round removes all that it can, and that the last finds nothing to remove."""
    survivors = everything(game)
    removals: list[Removal] = []
    for number, verdicts in enumerate(rounds, 1):
        if [len(own) for own in verdicts] != [len(own) for own in survivors]:
            raise CheckError(f"round {number} does not judge the strategies that are left")
        for player in (0, 1):
            removals += _removals(game, survivors, player, verdicts[player], weak, number)
        before, survivors = survivors, after(survivors, verdicts)
        if survivors == before:
            return removals, survivors
    raise CheckError("the removal of dominated strategies stops too early")


def everything(game: MatrixGame) -> Survivors:
    return list(range(game.shape[0])), list(range(game.shape[1]))


def after(survivors: Survivors, verdicts: Round) -> Survivors:
    """The strategies that are left after a round with these verdicts."""
    rows, columns = (
        [strategy for strategy, (dominated, _) in zip(own, judged) if not dominated]
        for own, judged in zip(survivors, verdicts)
    )
    return rows, columns


def _removals(
    game: MatrixGame, survivors: Survivors, player: int, verdicts: Sequence[Verdict], weak: bool, number: int
) -> list[Removal]:
    remainder, removals = Remainder.of(game, survivors, player), []
    for row, (strategy, verdict) in enumerate(zip(remainder.own, verdicts)):
        dominated, mixture = verdict
        if not remainder.proves(row, verdict, weak):
            label = game.infosets[player][0].actions[strategy]
            claim = "dominated" if dominated else "undominated"
            raise CheckError(f"round {number}: {label} of {game.players[player]} is not shown to be {claim}")
        if dominated:
            removals.append(Removal(number, player, strategy, mixture))
    return removals


def _weights(mixture: Mixture, strategies: list[int]) -> list[int] | None:
    """Return integers in proportion to the mixture, or None if it is no distribution on these strategies."""
    numerators, scale = exact.over_common_denominator([p for _, p in mixture])
    given = dict(zip((strategy for strategy, _ in mixture), numerators))
    weights = [given.get(strategy, 0) for strategy in strategies]
    is_distribution = sum(weights) == sum(numerators) == scale and min(numerators) > 0
    return weights if is_distribution else None
