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
from matrixgames.games.payoffs import magnitude, product

# Work, in strategies times the square root of the plays, below which loading the compiler does not pay.
INTERPRETED = 3000
BITS = 59  # for what a leg can add to a total; the rest of a word is for leads between totals
LEG = 2**21
UNCLEAR = (-1, -1)


@dataclass(frozen=True)
class Rules:
    start: tuple[int, int] = (0, 0)  # the first play, from 0
    ties: str = "lowest"  # or "highest": which of several best replies is played
    alternating: bool = False  # whether the column player sees the row player's move first


def fictitious_play(game: MatrixGame, marks: Sequence[int], rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """How often each row and each column has been played, after each number of plays in `marks`."""
    (m, n), last = game.shape, marks[-1]
    order = slice(None, None, 1 if rules.ties == "lowest" else -1)
    # Row k of each: what the player's own strategies gain when the other plays k.
    gains = game.A.numerators.T[order, order], game.payoffs[1].numerators[order, order]
    pair = range(m)[order].index(rules.start[0]), range(n)[order].index(rules.start[1])
    counts = np.zeros((len(marks), m), dtype=np.int64), np.zeros((len(marks), n), dtype=np.int64)

    # Payoffs too long for machine integers are played in legs, on their leading bits. A leg counts only if
    # every choice in it was clear by more than the bits left out can add up to; else it is played exactly.
    leg = last if max(map(magnitude, gains)) * last < 2**BITS else min(last, LEG)
    shifts = [max((magnitude(own) * leg).bit_length() - BITS, 0) for own in gains]
    short = tuple(np.ascontiguousarray(own >> shift, dtype=np.int64) for own, shift in zip(gains, shifts))
    margins = tuple(leg + 2 if shift else 0 for shift in shifts)
    for played in range(0, last, leg):
        plays = [own.sum(axis=0).tolist() for own in counts]
        plays[0][pair[0]] += bool(played and rules.alternating)
        totals = [product(own.T, other) for own, other in zip(gains, plays[::-1])]
        span, new = (played, played + leg), (np.zeros_like(counts[0]), np.zeros_like(counts[1]))
        after = UNCLEAR
        if (m + n) * last**0.5 > INTERPRETED:
            leads = tuple(map(_leading_bits, totals, shifts))
            after = _compiled()(short, leads, pair, rules.alternating, span, np.array(marks), new, margins)
        if after == UNCLEAR:
            new, whole = (np.zeros_like(new[0]), np.zeros_like(new[1])), [own.tolist() for own in gains]
            after = _run(whole, totals, pair, rules.alternating, span, marks, new, (0, 0))
        pair, counts = after, (counts[0] + new[0], counts[1] + new[1])
    return counts[0].cumsum(axis=0)[:, order], counts[1].cumsum(axis=0)[:, order]


def _leading_bits(totals: list[int], shift: int) -> np.ndarray:
    """Relative to the best. A strategy too far behind to catch up within a leg may as well be less far."""
    best = max(totals)
    return np.array([max(total - best >> shift, -(4 << BITS)) for total in totals], dtype=np.int64)


@cache
def _compiled() -> Callable[..., tuple[int, int]]:
    import numba
    from numba.extending import register_jitable

    for helper in (_stays, _is_clear, _advance):
        register_jitable(helper)
    return numba.njit(cache=True)(_run)


def _run(
    gains: Any, totals: Any, pair: Any, alternating: bool, span: Any, marks: Any, counts: Any, margins: Any
) -> tuple[int, int]:
    """Make the plays of `span`, count each under the next mark, and return the pair to be played next.

    Runs compiled on machine integers, and as it stands on Python's unbounded ones.
    """
    (i, j), (played, stop) = pair, span
    for mark in range(len(marks)):
        end = min(marks[mark], stop)
        while played < end:
            stretch = 1
            if played:
                # Moving second, the column player has chosen j with this play of i already counted.
                stretch = _stays(totals[1], gains[1][i], j, _stays(totals[0], gains[0][j], i, end - played))
                if margins[0] and not _is_clear(totals[0], gains[0][j], i, stretch, margins[0]):
                    return UNCLEAR
                if margins[1] and not _is_clear(totals[1], gains[1][i], j, stretch, margins[1]):
                    return UNCLEAR
            counts[0][mark, i] += stretch
            counts[1][mark, j] += stretch
            if alternating:
                _advance(totals[1], gains[1][i], stretch - 1 if played else 1)
                i = _advance(totals[0], gains[0][j], stretch)
                j = _advance(totals[1], gains[1][i], 1)
            else:
                i, j = _advance(totals[0], gains[0][j], stretch), _advance(totals[1], gains[1][i], stretch)
            played += stretch
    # The next leg starts from this pair.
    if margins[0] and not _is_clear(totals[0], gains[0][j], i, 1, margins[0]):
        return UNCLEAR
    if margins[1] and not _is_clear(totals[1], gains[1][i], j, 1, margins[1]):
        return UNCLEAR
    return i, j


def _is_clear(totals: Any, gains: Any, best: int, plays: int, margin: int) -> bool:
    """Whether `best` leads every rival by more than `margin` at the first and at the last of these plays."""
    close = 0
    for rival in range(len(totals)):
        lead = totals[best] - totals[rival]
        close += min(lead, lead - (gains[rival] - gains[best]) * (plays - 1)) <= margin
    return close == 1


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
