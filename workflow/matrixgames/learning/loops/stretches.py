"""The loop of fictitious play on a matrix. It runs compiled on machine integers, and as it is on Python's.

Play stays at one pair of strategies for ever longer stretches. The length of each follows from one division
for each rival strategy, so the loop jumps over it, and gives the very counts of the plain loop.
"""

from typing import NamedTuple

import numpy as np

LOWEST, HIGHEST, RANDOM = range(3)  # the rules for ties
EXACT = -1  # the margin of totals from which no bits are left out
Integers = np.ndarray | list  # machine integers, or Python's


class Player(NamedTuple):
    gains: Integers  # row k: what each own strategy gains when the other player plays k
    totals: Integers  # what each own strategy would have gained so far
    counts: np.ndarray  # how often each has been played
    margin: int  # a lead must be longer than this to be sure


class Rules(NamedTuple):
    ties: int
    alternating: bool
    stretches: int  # the most that one call makes


def play_stretches(
    row: Player, column: Player, plays: int, rules: Rules, rng: np.random.Generator
) -> tuple[int, int, int, bool]:
    """Make up to so many plays. Returns how many were made, the last pair, and whether every choice was sure.

    The loop ends before a choice that is not, and the totals are then of no use.
    """
    made = i = j = 0
    for _ in range(rules.stretches):
        if made == plays:
            break
        i = _best_reply(row, rules.ties, rng)
        if rules.alternating:
            _add(column.totals, column.gains[i], 1)
        j = _best_reply(column, rules.ties, rng)
        length = _stays(column, j, i, rules.ties, _stays(row, i, j, rules.ties, plays - made))
        if not (_is_sure(row, i, j, length) and _is_sure(column, j, i, length)):
            return made, i, j, False
        _add(row.totals, row.gains[j], length)
        _add(column.totals, column.gains[i], length - rules.alternating)
        row.counts[i] += length
        column.counts[j] += length
        made += length
    return made, i, j, True


def _best_reply(player: Player, ties: int, rng: np.random.Generator) -> int:
    totals, best, tied = player.totals, 0, 1
    for strategy in range(1, len(totals)):
        if totals[strategy] > totals[best]:
            best, tied = strategy, 1
        elif totals[strategy] == totals[best]:
            tied += 1
    # A tie within a margin is not sure, so it draws no number.
    if tied == 1 or ties == LOWEST or player.margin != EXACT:
        return best
    for _ in range(tied - 1 if ties == HIGHEST else int(rng.random() * tied)):
        top, best = totals[best], best + 1
        while totals[best] != top:
            best += 1
    return best


def _stays(player: Player, best: int, other: int, ties: int, most: int) -> int:
    """For how many plays against `other`, up to `most`, `best` is chosen without a new draw."""
    totals, gains = player.totals, player.gains[other]
    for rival in range(len(totals)):
        takes_ties = rival < best if ties == LOWEST else rival > best if ties == HIGHEST else rival != best
        lead, closing = totals[best] - totals[rival] - takes_ties, gains[rival] - gains[best]
        if lead < 0:
            return 1
        if lead < closing * (most - 1):
            most = lead // closing + 1
    return most


def _is_sure(player: Player, best: int, other: int, plays: int) -> bool:
    """Whether `best` leads by more than the margin at the first and at the last of these plays."""
    if player.margin == EXACT:
        return True
    totals, gains, close = player.totals, player.gains[other], 0
    for rival in range(len(totals)):
        lead = totals[best] - totals[rival]
        close += min(lead, lead - (gains[rival] - gains[best]) * (plays - 1)) <= player.margin
    return close == 1


def _add(totals: Integers, gains: Integers, plays: int) -> None:
    for strategy in range(len(totals)):
        totals[strategy] += plays * gains[strategy]


HELPERS = (_best_reply, _stays, _is_sure, _add)
