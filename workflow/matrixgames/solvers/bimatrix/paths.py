"""Lemke-Howson paths, and the order in which they are followed.

A path pivots by turns in the two players' polytopes {z >= 0, M z <= 1}. Variable j has the label j, and the
slack of row i has the label ~i, so that what leaves one player's basis names what enters the other's.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import TypeVar

import numpy as np

from matrixgames.solvers.lp.tableau import Tableau

STRIDE = 16  # pivots

Ends = TypeVar("Ends")  # both players' bases

Path = Iterator[Ends | None]  # yields None after each stride, and the bases at its end
Follower = Callable[[int, int], Path[Ends]]  # gets a player, and the label that enters their basis first


def short_paths_first(follow: Follower[Ends], shape: tuple[int, int]) -> Path[Ends]:
    """Try each strategy's path briefly before any is tried for long, since their lengths differ greatly."""
    for doubling in count():
        for player, strategies in enumerate(shape):
            for strategy in range(strategies):
                yield from islice(follow(player, strategy), 1 << doubling)


def alternating_with_prior(follow: Follower[Ends], shape: tuple[int, int]) -> Path[Ends]:
    """Take strides by turns on the strategies' paths and on that of an extra column, a prior belief."""
    prior = follow(1, shape[1])
    for ends in short_paths_first(follow, shape):
        yield ends
        yield from islice(prior, 1)


def origin(M: np.ndarray) -> Tableau:
    height, width = M.shape
    return Tableau.at_origin(M.tolist(), [*range(width)], [~i for i in range(height)], [0] * width)


def follow(origins: Sequence[Tableau], player: int, dropped: int) -> Path[list[Tableau]]:
    """The path on which the label `dropped` first enters this player's basis, in integers."""
    tableaux, entering = list(origins), dropped
    last_to_leave = {(player, dropped), (1 - player, ~dropped)}
    for pivots in count(1):
        tableau = tableaux[player]
        s = tableau.nonbasic.index(entering)
        r = tableau.leaving(s)
        tableaux[player] = tableau.pivot(r, s)
        if (player, tableau.basic[r]) in last_to_leave:
            yield tableaux
            return
        player, entering = 1 - player, ~tableau.basic[r]
        if pivots % STRIDE == 0:
            yield None
