"""Fictitious play (Brown, 1951): each player makes a best response to all of the opponent's plays so far.

With counts c of the opponent's plays, the row player's cumulative payoffs are A c, and the next play is their
argmax. They are exact, so no rounding ever decides a tie.

On a matrix, payoffs that are too long for machine integers are played in batches, on their leading bits. A
choice counts only if its lead is more than the omitted bits can add up to. Otherwise an exact batch begins.
A tree with perfect recall is played in its sequence form, without building its normal form.
"""

import math
from functools import cached_property
from itertools import accumulate
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from matrixgames.core import exact
from matrixgames.games.choices import Strategy
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import magnitude, product
from matrixgames.games.trees.sequence_form import SequenceForm, sequence_form
from matrixgames.learning.run import RANDOM, TIES, Run, first_play
from matrixgames.learning.trace import Weights
from matrixgames.runtime.compiled import compiled, is_worth_loading

# The loop of fictitious play on a matrix. It runs compiled on machine integers, and as it is on Python's.
#
# Play stays at one pair of strategies for ever longer streaks. If a rival strategy trails by `lead`, and
# gains `closing` more in each play, the streak ends within lead // closing + 1 plays. So the loop jumps over
# each streak at once, and gives the same counts as a loop over single plays.

LOWEST, HIGHEST, DRAWN = range(3)  # the rules for ties, in the order of `run.TIES`
EXACT = -1  # the margin of totals from which no bits are left out
Integers = np.ndarray | list  # machine integers, or Python's


class Player(NamedTuple):
    """One player, as the loop reads and updates it."""

    gains: Integers  # row k: what each strategy gains when the opponent plays k
    totals: Integers  # what each strategy would have gained so far
    weights: np.ndarray  # of each in the plays so far
    scale: int  # the weight of one play
    margin: int  # a lead must be longer than this to be sure


class Rules(NamedTuple):
    """The settings of one call of the loop."""

    ties: int
    alternating: bool
    streaks: int  # the most that one call makes


def play_streaks(
    first: tuple, second: tuple, plays: int, settings: tuple, rng: Generator | None
) -> tuple[int, int, int, bool]:
    """Make up to so many plays, and return their number, the last pair, and whether each choice was sure.

    The loop ends before a choice that is not, and the totals are then of no use.
    `rng` is for random ties, and else is None.
    """
    # Numba takes plain tuples much more quickly than named ones.
    row, column, rules = Player(*first), Player(*second), Rules(*settings)
    has_margins = row.margin != EXACT  # both players have one, or neither
    made = i = j = 0
    best_row, best_column = _add_plays(row, 0, 0), _add_plays(column, 0, 0)
    for _ in range(rules.streaks):
        if made == plays:
            break
        i = best_row if rules.ties == LOWEST else _break_tie(row, best_row, rng)
        if rules.alternating:
            best_column = _add_plays(column, i, 1)
        j = best_column if rules.ties == LOWEST else _break_tie(column, best_column, rng)
        length = _streak_length(column, j, i, rules.ties, _streak_length(row, i, j, rules.ties, plays - made))
        if has_margins and not (_is_sure(row, i, j, length) and _is_sure(column, j, i, length)):
            return made, i, j, False
        unseen = length - 1 if rules.alternating else length  # of the row's plays, by the column player
        best_row, best_column = _add_plays(row, j, length), _add_plays(column, i, unseen)
        row.weights[i] += length * row.scale
        column.weights[j] += length * column.scale
        made += length
    return made, i, j, True


def _add_plays(player: Player, against: int, plays: int) -> int:
    """Add the gains of so many plays against this strategy, and return the first best response."""
    totals, gains, best = player.totals, player.gains[against], 0
    top = totals[0] + plays * gains[0]
    for strategy in range(len(totals)):
        totals[strategy] += plays * gains[strategy]
        top = max(top, totals[strategy])
    while totals[best] != top:
        best += 1
    return best


def _break_tie(player: Player, first: int, rng: Generator | None) -> int:
    # A tie within a margin is not sure, and so must draw no number.
    if player.margin != EXACT:
        return first
    totals = player.totals
    tied = [strategy for strategy in range(first, len(totals)) if totals[strategy] == totals[first]]
    return tied[-1 if rng is None or len(tied) == 1 else int(rng.random() * len(tied))]


def _streak_length(player: Player, best: int, against: int, ties: int, most: int) -> int:
    """Count the plays against this strategy, up to `most`, in which `best` is chosen without a new draw."""
    totals, gains = player.totals, player.gains[against]
    total, gain = totals[best], gains[best]
    for rival in range(len(totals)):
        lead, closing = total - totals[rival], gains[rival] - gain
        catches_up = lead <= closing * (most - 1) or not lead
        if catches_up and rival != best:
            rival_takes_a_tie = ties == DRAWN or (rival < best if ties == LOWEST else rival > best)
            if rival_takes_a_tie:
                lead -= 1
            if lead < 0:
                return 1
            if closing > 0:
                most = lead // closing + 1
    return most


def _is_sure(player: Player, best: int, against: int, plays: int) -> bool:
    """Return whether `best` leads by more than the margin at the first and at the last of these plays."""
    totals, gains, close = player.totals, player.gains[against], 0
    for rival in range(len(totals)):
        lead = totals[best] - totals[rival]
        close += min(lead, lead - (gains[rival] - gains[best]) * (plays - 1)) <= player.margin
    return close == 1  # only `best` itself


HELPERS = (_add_plays, _break_tie, _streak_length, _is_sure)


# The runs, on a matrix and on a tree.

WORK_SECONDS = 1.7e-4  # what Python takes, for each strategy and each unit of the square root of the plays
LITTLE_WORK = 500  # in those units; such a run spends its time on checkpoints, so compiling gains nothing
BITS = 59  # for what a batch can add to a total; the rest of a word is for leads between totals
BATCH = 2**21
START_RESOLUTION = 10**6  # times the most plays, it fits a machine integer
SLICE = 3 * 10**6  # streaks times strategies in one call of the compiled loop, which does not see Ctrl-C


def _integer_weights(mix: Strategy) -> np.ndarray:
    """Return weights in these proportions, rounded if they would add up to more than START_RESOLUTION."""
    weights, scale = exact.over_common_denominator(mix)
    if scale > START_RESOLUTION:
        return np.diff([round(so_far * START_RESOLUTION) for so_far in accumulate(mix)], prepend=0)
    return np.array(weights, dtype=np.int64)


def _pure_weights(size: int, chosen: int) -> np.ndarray:
    return (np.arange(size) == chosen).astype(np.int64)


class _History:
    """A player's payoffs and plays. A play weighs `scale`, so that a mixed start has whole weights too."""

    def __init__(self, gains: np.ndarray, start: int | Strategy) -> None:
        self.gains, size = gains, gains.shape[1]
        self.first = _pure_weights(size, start) if isinstance(start, int) else _integer_weights(start)
        self.scale = int(self.first.sum())
        self.weights = self.first.copy()


class _Totals:
    """A player's totals against the opponent's history, in machine integers or in Python's."""

    def __init__(self, player: _History, opponent: _History, batch: int) -> None:
        self.player, self.opponent = player, opponent
        self.shift = max((magnitude(player.gains) * opponent.scale * batch).bit_length() - BITS, 0)

    def all_bits(self) -> Player:
        return Player(self._long_gains, self._totals(), self.player.weights, self.player.scale, EXACT)

    def leading_bits(self, margin: int) -> Player:
        totals = np.array(self._totals(), dtype=object)
        # A strategy too far behind to catch up within a batch may as well be less far.
        leads = np.maximum(totals - totals.max() >> self.shift, -(4 << BITS)).astype(np.int64)
        return Player(self._short_gains, leads, self.player.weights, self.player.scale, margin)

    def _totals(self) -> list[int]:
        return product(self.player.gains.T, self.opponent.weights.tolist())

    @cached_property
    def _long_gains(self) -> list[list[int]]:
        return (self.player.gains.astype(object) * self.opponent.scale).tolist()

    @cached_property
    def _short_gains(self) -> np.ndarray:
        gains = (
            self.player.gains.astype(object) if self.shift and self.opponent.scale > 1 else self.player.gains
        )
        return np.ascontiguousarray(gains * self.opponent.scale >> self.shift, dtype=np.int64)


class _MatrixPlay:
    """A run of fictitious play on a matrix, which is a `Process`."""

    def __init__(self, game: MatrixGame, run: Run) -> None:
        self.iteration, self._run = 0, run
        self._rng = np.random.default_rng(run.seed) if run.ties == "random" else None
        row = _History(game.A.numerators.T, first_play(run, 0, game.shape[0]))
        column = _History(game.payoffs[1].numerators, first_play(run, 1, game.shape[1]))
        self._histories, self._strategies = (row, column), sum(game.shape)
        largest = max(magnitude(row.gains) * column.scale, magnitude(column.gains) * row.scale)
        self._batch = run.iterations if largest * run.iterations < 2**BITS else min(run.iterations, BATCH)
        self._totals = _Totals(row, column, self._batch), _Totals(column, row, self._batch)
        self._begin_batch()

    def advance(self, stop: int) -> None:
        if not self.iteration:  # the first play is the start, which the totals hold already
            self.iteration, stop = 1, 1
        if self.iteration >= self._batch_end:
            self._begin_batch()
        plays = min(stop, self._batch_end) - self.iteration
        row, column = self._players
        made, *self._pair, sure = self._loop(tuple(row), tuple(column), plays, tuple(self._rules), self._rng)
        self.iteration += int(made)
        if not sure:
            self._begin_exact_batch(min(self.iteration, BATCH))

    def plans(self) -> list[np.ndarray]:
        return [np.append(1.0, weights / weights.sum()) for weights in self.average()]

    def average(self) -> Weights:
        return self._histories[0].weights.copy(), self._histories[1].weights.copy()

    def last(self) -> Weights:
        row, column = (
            history.first if self.iteration == 1 else _pure_weights(len(history.first), chosen)
            for history, chosen in zip(self._histories, self._pair)
        )
        return row, column

    def _begin_batch(self) -> None:
        work = self._strategies * math.sqrt(self._run.iterations)
        if work < LITTLE_WORK or not is_worth_loading("fictitious play", work * WORK_SECONDS):
            return self._begin_exact_batch(self._run.iterations)
        margin = self._batch + 2 if any(totals.shift for totals in self._totals) else EXACT
        self._players = [totals.leading_bits(margin) for totals in self._totals]
        self._loop = compiled(play_streaks, *HELPERS)
        self._batch_end, self._rules = self.iteration + self._batch, self._rules_for(SLICE)

    def _begin_exact_batch(self, plays: int) -> None:
        self._players = [totals.all_bits() for totals in self._totals]
        self._loop = play_streaks
        self._batch_end, self._rules = self.iteration + plays, self._rules_for(SLICE // 100)

    def _rules_for(self, work: int) -> Rules:
        return Rules(TIES.index(self._run.ties), self._run.alternating, 1 + work // self._strategies)


class _TreePlay:
    """A run of fictitious play on a tree. A pure plan has 1 for each sequence that it plays."""

    def __init__(self, form: SequenceForm, run: Run) -> None:
        self.iteration, self._form, self._run, self._rng = 0, form, run, np.random.default_rng(run.seed)
        self._counts = [np.zeros(form.size(player), dtype=np.int64) for player in (0, 1)]
        self._totals = [[0] * form.size(player) for player in (0, 1)]
        self._plans: list[list[int]] = [[], []]

    def advance(self, stop: int) -> None:
        self._plans[0] = self._best_response(0)
        if self._run.alternating:
            self._record(0)
        self._plans[1] = self._best_response(1)
        if not self._run.alternating:
            self._record(0)
        self._record(1)
        self.iteration += 1

    def plans(self) -> list[np.ndarray]:
        return [counts / self.iteration for counts in self._counts]

    def average(self) -> Weights:
        return self._on_actions([counts.tolist() for counts in self._counts])

    def last(self) -> Weights:
        return self._on_actions(self._plans)

    def _on_actions(self, plans: list[list[int]]) -> Weights:
        row, column = (np.array(self._form.action_weights(k, plans[k]), dtype=np.int64) for k in (0, 1))
        return row, column

    def _record(self, player: int) -> None:
        opponent, plan = 1 - player, self._plans[player]
        self._counts[player] += plan
        self._totals[opponent] = list(map(add, self._totals[opponent], self._form.gains(opponent, plan)))

    def _best_response(self, player: int) -> list[int]:
        form = self._form
        values = form.rolled_back(player, self._totals[player])
        plan = [1] + [0] * (len(values) - 1)
        for decision in form.decision_points[player]:
            if plan[decision.parent]:
                plan[self._choice(decision.sequences, values)] = 1
        return plan

    def _choice(self, sequences: range, values: list[int]) -> int:
        if not self.iteration:
            return sequences[self._rng.integers(len(sequences)) if self._run.start == RANDOM else 0]
        top = max(values[sequences.start : sequences.stop])
        best = [sequence for sequence in sequences if values[sequence] == top]
        if self._run.ties == "random" and len(best) > 1:
            return best[int(self._rng.random() * len(best))]
        return best[-1 if self._run.ties == "highest" else 0]


def begin(game: ExplicitGame, run: Run) -> _MatrixPlay | _TreePlay:
    """Begin a run of fictitious play."""
    return _MatrixPlay(game, run) if isinstance(game, MatrixGame) else _TreePlay(sequence_form(game), run)
