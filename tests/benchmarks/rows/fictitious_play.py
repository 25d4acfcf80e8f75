"""Fictitious play on a zero-sum matrix. A game here is the matrix and the number of plays."""

from collections import deque
from dataclasses import replace

import numpy as np
from lp_peers import gap
from row import Row
from workloads import dense, uniform

import matrixgames as mg


def ours(game):
    A, plays = game

    def call():
        trace = mg.play(A, iterations=plays)
        return trace.weights[0][-1], trace.weights[1][-1], trace.lower

    return call


def plain_loop(game):
    """The textbook's loop, compiled: in whole numbers where the payoffs are whole, else in floats."""
    import numba

    @numba.njit
    def loop(rows, columns, plays):
        x, y = np.zeros(len(rows), np.int64), np.zeros(len(columns), np.int64)
        gains, losses = np.zeros_like(columns[0]), np.zeros_like(rows[0])
        i = j = 0
        for _ in range(plays):
            x[i] += 1
            y[j] += 1
            for k in range(len(gains)):
                gains[k] += columns[j, k]
            for k in range(len(losses)):
                losses[k] += rows[i, k]
            i, j = first_greatest(gains), first_least(losses)
        return x, y

    @numba.njit
    def first_greatest(totals):
        best, most = 0, totals[0]
        for k in range(1, len(totals)):
            if totals[k] > most:
                best, most = k, totals[k]
        return best

    @numba.njit
    def first_least(totals):
        best, least = 0, totals[0]
        for k in range(1, len(totals)):
            if totals[k] < least:
                best, least = k, totals[k]
        return best

    A, plays = game
    rows = A.astype(np.int64) if np.array_equal(A, A.round()) else A
    columns = rows.T.copy()
    loop(rows, columns, 1)
    return lambda: loop(rows, columns, plays)


def nashpy_play(game):
    import nashpy

    A, plays = game
    return lambda: deque(nashpy.Game(A).fictitious_play(plays), maxlen=1)[0]


def quantecon_play(game):
    from quantecon.game_theory import FictitiousPlay, NormalFormGame, Player

    A, plays = game
    return lambda: FictitiousPlay(NormalFormGame([Player(A), Player(-A.T)])).play(num_reps=plays)


def converged(game, counts):
    """For peers that break ties their own way, or add in floats."""
    assert gap(game[0], counts) < 0.02


def same_counts(_, counts):
    return [[int(count) for count in own] for own in counts[:2]]


def row(name, make, plays, check, peers=(), **options):
    return Row(
        f"fictitious play, {name}",
        lambda random: (make(random, 100, 100), plays),
        lambda random: (make(random, 100, 100), min(plays // 10, 10**6)),
        ours,
        check,
        {"plain loop": plain_loop, **dict(peers)},
        **options,
    )


ROWS = [
    row("10^5", dense, 10**5, converged, {"QuantEcon": quantecon_play, "Nashpy": nashpy_play}, seeds=(0,)),
    row("10^6", dense, 10**6, same_counts, quick=True),
    row("10^6, 17 digits", uniform, 10**6, converged, quick=True),
    row("10^8", dense, 10**8, same_counts, seeds=(0,), time_out=60),
    replace(
        row("10^9", dense, 10**9, same_counts, seeds=(0,)), peers={}
    ),  # the plain loop would take minutes
]
