"""Seeded matrices. Every contender gets the same ones."""

from functools import partial
from itertools import product

import numpy as np


def sized(make, m, n=None):
    """A row's `game`: m x n, or square."""
    return partial(make, m=m, n=n or m)


def dense(random, m, n):
    return random.integers(-100, 101, (m, n), dtype=np.int8).astype(float)


def bimatrix(random, m, n):
    return dense(random, m, n), dense(random, m, n)


def uniform(random, m, n):
    return random.random((m, n))


def low_rank(random, m, n):
    return (random.integers(-9, 10, (m, 5)) @ random.integers(-9, 10, (5, n))).astype(float)


def colonel_blotto(random, m, n):
    """On three fields, with about m ways to divide the troops."""

    def divisions(troops):
        return np.array([one for one in product(range(troops + 1), repeat=3) if sum(one) == troops])

    troops = max(int((2 * m) ** 0.5) - 1, 2)
    first, second = divisions(troops), divisions(troops - int(random.integers(3)))
    return np.sign(first[:, None] - second).sum(axis=2).astype(float)


def distance(random, m, n):
    return np.abs(np.arange(m)[:, None] - np.arange(n + random.integers(3))).astype(float)


def duel(random, m, n):
    """The silent duel, with m moments at which to fire, in whole numbers."""
    steps = m + random.integers(3)
    i, j = np.arange(1, steps + 1)[:, None], np.arange(1, steps + 1)
    return (steps * (i - j) + np.sign(j - i) * i * j).astype(float)


def zero_one(random, m, n):
    return random.integers(2, size=(m, n)).astype(float)


def scaled(random, m, n):
    return dense(random, m, n) * 10.0 ** random.integers(3, size=(m, 1)) * 10.0 ** random.integers(3, size=n)
