"""Follow somebody's recorded choices as simultaneous fictitious play, and flag those that break its rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.games.matrices.payoffs import product
from matrixgames.learning.trace import Trace


@dataclass(frozen=True)
class Lapse:
    """A recorded choice that was no best response."""

    play: int  # from 1
    player: int
    chosen: int
    best_replies: tuple[int, ...]


def replay(game: MatrixGame, choices: Sequence[tuple[int, int]]) -> tuple[Trace, list[Lapse]]:
    """Return the trace of these choices of a row and a column, and the lapses among them."""
    row, column = (
        np.cumsum(np.eye(size, dtype=np.int64)[list(made)], axis=0)
        for size, made in zip(game.shape, zip(*choices))
    )
    trace = Trace(game, "replay", range(1, len(choices) + 1), (row, column))
    lapses = []
    for play, pair in enumerate(choices[1:], 2):
        for player, chosen in enumerate(pair):
            totals = cumulative_payoffs(trace, play - 2, player)
            best = tuple(strategy for strategy, total in enumerate(totals) if total == max(totals))
            if chosen not in best:
                lapses.append(Lapse(play, player, chosen, best))
    return trace, lapses


def cumulative_payoffs(trace: Trace, checkpoint: int, player: int) -> list[Fraction]:
    """Return what each of the player's strategies would have gained against the opponent's plays so far."""
    game = trace.game
    assert isinstance(game, MatrixGame)
    payoffs = own_payoffs(game, player)
    totals = product(payoffs.numerators, trace.weights[1 - player][checkpoint].tolist())
    return [Fraction(total, payoffs.denominator) for total in totals]


def choices_made(trace: Trace) -> list[tuple[int, int]]:
    """List the plays of a run that has a checkpoint at each."""
    row, column = (np.diff(counts, axis=0, prepend=0).argmax(axis=1).tolist() for counts in trace.weights)
    return list(zip(row, column))
