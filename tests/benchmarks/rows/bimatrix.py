"""General-sum games: every extreme equilibrium of larger ones, and one equilibrium of hard ones."""

import gambit_peers
import numpy as np
from bimatrix_peers import (
    in_equilibrium,
    lrsnash,
    our_equilibrium,
    our_list,
    quantecon_lemke_howson,
    same_list,
)
from row import Row
from workloads import bimatrix, dense, sized

import matrixgames as mg


def degenerate(random, m, n):
    return tuple(random.integers(-2, 3, (2, m, n)))


def without_pure_equilibrium(random, m, n):
    while True:
        A, B = random.integers(-(10**6), 10**6, (2, m, n)).astype(float)
        if not ((A.max(axis=0) == A) & (B.max(axis=1, keepdims=True) == B)).any():
            return A, B


def correlated(random, m, n):
    A, noise = random.normal(size=(2, m, n))
    return A, -0.7 * A + 0.51**0.5 * noise


def nearly_zero_sum(random, m, n):
    A = dense(random, m, n)
    return A, random.integers(-20, 21, (m, n)) - A


def sales(random, m, n):
    """The lower of two prices wins the customers who compare them."""
    i, j = np.indices((m, n), dtype=float)
    A = i * (5 + 3 * np.sign(j - i))
    return A, A.T


def all_pay_auction(random, m, n):
    i, j = np.indices((m, n), dtype=float)
    return 197 * (1 + np.sign(i - j)) - 2 * i, 150 * (1 + np.sign(j - i)) - 2 * j


def travellers_dilemma(random, m, n):
    """Both get the lower claim, and whoever made it takes 2 from the other."""
    i, j = np.indices((m, n))
    A = np.minimum(i, j) + 2 * np.sign(j - i)
    return A, A.T


def with_security(game):
    def call():
        solution = mg.solve(*game)
        assert solution.security
        return solution.row, solution.column

    return call


def listed(name, game, **options):
    peers = {"lrsnash": lrsnash}
    return Row(f"all equilibria {name}", game, sized(bimatrix, 12), our_list, same_list, peers, **options)


def one(name, game, ours=our_equilibrium, **options):
    peers = {"QuantEcon": quantecon_lemke_howson, "pygambit": gambit_peers.one_equilibrium}
    return Row(
        f"one equilibrium, {name}", game, sized(nearly_zero_sum, 125), ours, in_equilibrium, peers, **options
    )


def stalling(name, game):
    return one(f"{name}, with security levels", game, with_security, seeds=(0,), time_out=10)


ROWS = [
    listed("13 x 13, payoffs from -2 to 2", sized(degenerate, 13), quick=True),
    listed("15 x 15", sized(bimatrix, 15), quick=True),
    listed("18 x 18", sized(bimatrix, 18), seeds=(0,), time_out=120),
    listed(
        "of the traveller's dilemma with 21 claims", sized(travellers_dilemma, 21), seeds=(0,), quick=True
    ),
    listed("of the traveller's dilemma with 99 claims", sized(travellers_dilemma, 99), seeds=(0,)),
    one("500 x 500 with no pure one", sized(without_pure_equilibrium, 500), quick=True),
    one("100 x 100 with correlation -0.7", sized(correlated, 100), time_out=20),
    stalling("sales at 101 prices", sized(sales, 101)),
    stalling("all-pay auction with 200 bids", sized(all_pay_auction, 200)),
    stalling("nearly zero-sum 200 x 200", sized(nearly_zero_sum, 200)),
]
