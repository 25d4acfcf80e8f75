"""Fictitious play on a matrix game, with exact cumulative payoffs.

Payoffs too long for machine integers are played in legs, on their leading bits. A choice counts only if it
is sure by more than the bits left out can add up to. At one that is not, a leg on all their bits begins.
"""

import math
from functools import cached_property
from itertools import accumulate

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import magnitude, product
from matrixgames.learning.loops import stretches
from matrixgames.learning.loops.stretches import EXACT, Player, Rules
from matrixgames.learning.run import TIES, Run
from matrixgames.learning.starts import first_play
from matrixgames.learning.trace import Weights
from matrixgames.runtime.compiled import compiled, is_worth_loading

WORK_SECONDS = 1.7e-4  # what Python takes, for each strategy and each unit of the square root of the plays
BITS = 59  # for what a leg can add to a total; the rest of a word is for leads between totals
LEG = 2**21
START_RESOLUTION = 10**6  # times the most plays, it fits a machine integer
SLICE = 3 * 10**6  # stretches times strategies in one call of the compiled loop, which does not see Ctrl-C


def _integer_weights(mix: Strategy) -> np.ndarray:
    """Return weights in these proportions, rounded if they would add up to more than START_RESOLUTION."""
    weights, scale = exact.over_common_denominator(mix)
    if scale > START_RESOLUTION:
        return np.diff([round(so_far * START_RESOLUTION) for so_far in accumulate(mix)], prepend=0)
    return np.array(weights, dtype=np.int64)


def _pure_weights(size: int, chosen: int) -> np.ndarray:
    return (np.arange(size) == chosen).astype(np.int64)


class _History:
    """One player's payoffs and plays. A play weighs `scale`, so that a mixed start has whole weights too."""

    def __init__(self, gains: np.ndarray, start: int | Strategy) -> None:
        self.gains, size = gains, gains.shape[1]
        self.first = _pure_weights(size, start) if isinstance(start, int) else _integer_weights(start)
        self.scale = int(self.first.sum())
        self.weights = self.first.copy()


class _Totals:
    """One player's totals against the other's history, in machine integers or in Python's."""

    def __init__(self, own: _History, other: _History, leg: int) -> None:
        self.own, self.other = own, other
        self.shift = max((magnitude(own.gains) * other.scale * leg).bit_length() - BITS, 0)

    def all_bits(self) -> Player:
        return Player(self._long_gains, self._totals(), self.own.weights, self.own.scale, EXACT)

    def leading_bits(self, margin: int) -> Player:
        totals = np.array(self._totals(), dtype=object)
        # A strategy too far behind to catch up within a leg may as well be less far.
        leads = np.maximum(totals - totals.max() >> self.shift, -(4 << BITS)).astype(np.int64)
        return Player(self._short_gains, leads, self.own.weights, self.own.scale, margin)

    def _totals(self) -> list[int]:
        return product(self.own.gains.T, self.other.weights.tolist())

    @cached_property
    def _long_gains(self) -> list[list[int]]:
        return (self.own.gains.astype(object) * self.other.scale).tolist()

    @cached_property
    def _short_gains(self) -> np.ndarray:
        gains = self.own.gains.astype(object) if self.shift and self.other.scale > 1 else self.own.gains
        return np.ascontiguousarray(gains * self.other.scale >> self.shift, dtype=np.int64)


class MatrixReplies:
    """A run of fictitious play on a matrix, which is a `Process`."""

    def __init__(self, game: MatrixGame, run: Run) -> None:
        self.iteration, self._run = 0, run
        self._rng = np.random.default_rng(run.seed) if run.ties == "random" else None
        row = _History(game.A.numerators.T, first_play(run, 0, game.shape[0]))
        column = _History(game.payoffs[1].numerators, first_play(run, 1, game.shape[1]))
        self._histories, self._strategies = (row, column), sum(game.shape)
        largest = max(magnitude(row.gains) * column.scale, magnitude(column.gains) * row.scale)
        self._leg = run.iterations if largest * run.iterations < 2**BITS else min(run.iterations, LEG)
        self._totals = _Totals(row, column, self._leg), _Totals(column, row, self._leg)
        self._begin_leg()

    def advance(self, stop: int) -> None:
        if not self.iteration:  # the first play is the start, which the totals hold already
            self.iteration, stop = 1, 1
        if self.iteration >= self._leg_end:
            self._begin_leg()
        plays = min(stop, self._leg_end) - self.iteration
        row, column = self._players
        made, *self._pair, sure = self._loop(tuple(row), tuple(column), plays, tuple(self._rules), self._rng)
        self.iteration += int(made)
        if not sure:
            self._begin_long_leg(min(self.iteration, LEG))

    def plans(self) -> list[np.ndarray]:
        return [np.append(1.0, weights / weights.sum()) for weights in self.average()]

    def average(self) -> Weights:
        return self._histories[0].weights.copy(), self._histories[1].weights.copy()

    def last(self) -> Weights:
        row, column = (
            own.first if self.iteration == 1 else _pure_weights(len(own.first), chosen)
            for own, chosen in zip(self._histories, self._pair)
        )
        return row, column

    def _begin_leg(self) -> None:
        seconds = self._strategies * math.sqrt(self._run.iterations) * WORK_SECONDS
        if not is_worth_loading("fictitious play", seconds):
            return self._begin_long_leg(self._run.iterations)
        margin = self._leg + 2 if any(totals.shift for totals in self._totals) else EXACT
        self._players = [totals.leading_bits(margin) for totals in self._totals]
        self._loop = compiled(stretches.play_stretches, *stretches.HELPERS)
        self._leg_end, self._rules = self.iteration + self._leg, self._rules_for(SLICE)

    def _begin_long_leg(self, plays: int) -> None:
        self._players = [totals.all_bits() for totals in self._totals]
        self._loop = stretches.play_stretches
        self._leg_end, self._rules = self.iteration + plays, self._rules_for(SLICE // 100)

    def _rules_for(self, work: int) -> Rules:
        return Rules(TIES.index(self._run.ties), self._run.alternating, 1 + work // self._strategies)
