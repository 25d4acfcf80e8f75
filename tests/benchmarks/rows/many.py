"""A stack of tiny zero-sum games."""

import numpy as np
from row import Row

import matrixgames as mg


def stack(count):
    return lambda random: random.integers(-100, 101, (count, 5, 5)).astype(float)


def ours(games):
    return lambda: mg.solve_many(games).values


def quantecon(games):
    from quantecon.optimize import minmax

    return lambda: [minmax(A)[0] for A in games]


def same_values(games, values):
    """A sum with uneven weights, so that errors do not cancel."""
    return float(np.random.default_rng(0).random(len(games)) @ values)


ROWS = [
    Row(
        "100,000 games of 5 x 5, exact",
        stack(100_000),
        stack(10),
        ours,
        same_values,
        {"QuantEcon": quantecon},
        quick=True,
    )
]
