"""The loop of fictitious play on a matrix. It runs compiled on machine integers, and as it is on Python's.

Play stays at one pair of strategies for ever longer streaks. If a rival strategy trails by `lead`, and gains
`closing` more in each play, the streak ends within lead // closing + 1 plays. So the loop jumps over each
streak at once, and gives the same counts as a loop over single plays.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

LOWEST, HIGHEST, RANDOM = range(3)  # the rules for ties, in the order of `run.TIES`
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
            rival_takes_a_tie = ties == RANDOM or (rival < best if ties == LOWEST else rival > best)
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
