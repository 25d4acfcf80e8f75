"""The benchmark's games. Every solver gets the same ones, from the same seeds."""

import numpy as np

from matrixgames.families.blotto import blotto


def dense(random, m, n):
    return random.integers(-100, 101, (m, n), dtype=np.int8).astype(float)


def bimatrix(random, m, n):
    return dense(random, m, n), dense(random, m, n)


def uniform(random, m, n):
    return random.random((m, n))


def low_rank(random, m, n):
    return (random.integers(-9, 10, (m, 5)) @ random.integers(-9, 10, (5, n))).astype(float)


def colonel_blotto(random, m, n):
    troops = max(int((2 * m) ** 0.5) - 1, 2)
    return blotto(3, troops, troops - int(random.integers(3))).A.numerators.astype(float)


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


def leduc(random, m, n, name="leduc_poker"):
    """Leduc poker as OpenSpiel exports it; for warming up, Kuhn poker."""
    import pyspiel
    from open_spiel.python.algorithms.gambit import export_gambit

    game = pyspiel.load_game(name if m > 100 else "kuhn_poker")
    return game, export_gambit(game)


def suitless(random, m, n):
    """With the suits already merged, which leaves no symmetry to fold."""
    return leduc(random, m, n, "leduc_poker(suit_isomorphism=True)")
