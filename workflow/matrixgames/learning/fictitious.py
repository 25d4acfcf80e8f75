"""Fictitious play on a matrix game, with exact cumulative payoffs.

Play stays at one pair of strategies for ever longer stretches. The length of each follows from one
division for each rival strategy, so the loop jumps over it, and gives the very counts of the plain loop.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from matrixgames.games.matrix import MatrixGame

# Work, in strategies times the square root of the plays, below which loading the compiler does not pay.
INTERPRETED = 3000


@dataclass(frozen=True)
class Rules:
    start: tuple[int, int] = (0, 0)  # the first play, from 0
    ties: str = "lowest"  # or "highest": which of several best replies is played
    alternating: bool = False  # whether the column player sees the row player's move first


def fictitious_play(game: MatrixGame, marks: Sequence[int], rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """How often each row and each column has been played, after each number of plays in `marks`."""
    m, n = game.shape
    order = slice(None, None, 1 if rules.ties == "lowest" else -1)
    # Row k of each: what the player's own strategies gain when the other plays k.
    A, B = game.A.numerators.T[order, order], game.payoffs[1].numerators[order, order]
    i, j = range(m)[order].index(rules.start[0]), range(n)[order].index(rules.start[1])
    counts = np.zeros((len(marks), m), dtype=np.int64), np.zeros((len(marks), n), dtype=np.int64)
    fits = max(payoffs.largest for payoffs in game.payoffs) * marks[-1] < 2**61
    if fits and (m + n) * marks[-1] ** 0.5 > INTERPRETED:
        gains = np.ascontiguousarray(A), np.ascontiguousarray(B)
        totals = np.zeros(m, dtype=np.int64), np.zeros(n, dtype=np.int64)
        _compiled()(gains, totals, i, j, rules.alternating, np.array(marks), counts)
    else:
        _run((A.tolist(), B.tolist()), ([0] * m, [0] * n), i, j, rules.alternating, marks, counts)
    return counts[0][:, order], counts[1][:, order]


@cache
def _compiled() -> Callable[..., None]:
    import numba
    from numba.extending import register_jitable

    register_jitable(_stays)
    register_jitable(_advance)
    return numba.njit(cache=True)(_run)


def _run(gains: Any, totals: Any, i: int, j: int, alternating: bool, marks: Any, counts: Any) -> None:
    """Runs compiled on machine integers, and as it stands on Python's unbounded ones."""
    played = 0
    for mark in range(len(marks)):
        while played < marks[mark]:
            stretch = 1
            if played:
                stretch = _stays(totals[0], gains[0][j], i, marks[mark] - played)
                # Moving second, the column player has chosen j with this play of i already counted.
                stretch = _stays(totals[1], gains[1][i], j, stretch)
            counts[0][mark, i] += stretch
            counts[1][mark, j] += stretch
            if alternating:
                _advance(totals[1], gains[1][i], stretch - 1 if played else 1)
                i = _advance(totals[0], gains[0][j], stretch)
                j = _advance(totals[1], gains[1][i], 1)
            else:
                i, j = _advance(totals[0], gains[0][j], stretch), _advance(totals[1], gains[1][i], stretch)
            played += stretch
    for player in counts:
        for mark in range(1, len(marks)):
            for strategy in range(player.shape[1]):
                player[mark, strategy] += player[mark - 1, strategy]


def _stays(totals: Any, gains: Any, best: int, most: int) -> int:
    """For how many plays, up to `most`, `best` is still chosen while `gains` is added after each."""
    for rival in range(len(totals)):
        closing = gains[rival] - gains[best]
        lead = totals[best] - totals[rival] - (rival < best)
        if lead < closing * (most - 1):
            most = lead // closing + 1
    return most


def _advance(totals: Any, gains: Any, plays: int) -> int:
    """Add the gains of so many plays, and return the first best reply."""
    best = 0
    for strategy in range(len(totals)):
        totals[strategy] += plays * gains[strategy]
        if totals[strategy] > totals[best]:
            best = strategy
    return best
