from itertools import islice

import numpy as np
import pytest

from matrixgames.checks.nash import certify
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.runtime import compiled
from matrixgames.solvers.bimatrix import lemke_howson


def opposed(top, m=24, n=21, seed=0):
    A, noise = np.random.default_rng(seed).integers(top, size=(2, m, n))
    return A, noise - 2 * A


def sales(prices):
    i, j = np.indices((prices, prices))
    A = i * (5 + 3 * np.sign(j - i))
    return A, A.T


def all_pay(bids):
    i, j = np.indices((bids, bids))
    return 197 * (1 + np.sign(i - j)) - 2 * i, 150 * (1 + np.sign(j - i)) - 2 * j


def with_penalties(A, B):
    A, B = A.astype(object), B.astype(object)
    A[0], B[:, 0] = -(10**40), -(10**40)
    return A, B


def in_many_units(A, B):
    return A * 10 ** (np.arange(A.shape[1]) % 15), B * 10 ** (np.arange(len(B)) % 15)[:, None]


GAMES = {
    "degenerate": opposed(2),
    "random": opposed(100),
    "long": opposed(10**18),
    "one row": opposed(9, 1, 500),
    "tall": opposed(100, 300, 4),
    "nearly zero-sum": opposed(100, 130, 130),
    "sales": sales(101),
    "all-pay auction": all_pay(200),
    "penalties": with_penalties(*opposed(9)),
    "many units": in_many_units(*opposed(100)),
}


@pytest.mark.parametrize("name", GAMES)
def test_floats_lead_to_an_exact_equilibrium(name, monkeypatch):
    monkeypatch.delattr(lemke_howson, "origin_in_integers")
    game = matrix_game(*GAMES[name])
    assert certify(game, lemke_howson.lemke_howson(game)).is_equilibrium


@pytest.mark.parametrize("seed", range(3))
def test_integers_decide_where_floats_cannot_tell_payoffs_apart(seed):
    coarse, fine = np.array(opposed(2, seed=seed), dtype=object), np.array(opposed(99, seed=9))
    game = matrix_game(*(coarse[:, np.arange(24) % 3][:, :, np.arange(21) % 3] * 10**40 + fine))
    assert certify(game, lemke_howson.lemke_howson(game)).is_equilibrium


def trail(path):
    """How many bursts it has, and the bases at its end."""
    *bursts, ends = islice(path, 1000)
    return len(bursts), [sorted(side.basic) for side in ends]


def trails(follow, origins):
    starts = [(0, i) for i in range(12)] + [(1, j) for j in range(15)]
    return [trail(follow(origins, *start)) for start in starts]


@pytest.mark.parametrize("top", [10**6, 3])
@pytest.mark.parametrize("seed", range(3))
def test_compiled_paths_are_the_plain_ones_and_without_ties_the_exact_ones(seed, top, monkeypatch):
    A, B = (M - M.min() + 1 for M in opposed(top, 12, 15, seed))
    origins = [lemke_howson.FloatBasis.origin(M / M.max()) for M in (B.T, A)]
    monkeypatch.setattr(compiled, "LOADING_SECONDS", float("inf"))
    plain = trails(lemke_howson.follow_in_floats, origins)
    monkeypatch.setattr(compiled, "LOADING_SECONDS", 0)
    assert trails(lemke_howson.follow_in_floats, origins) == plain
    if top > 3:
        assert (
            trails(lemke_howson.follow_in_integers, [lemke_howson.origin_in_integers(M) for M in (B.T, A)])
            == plain
        )
