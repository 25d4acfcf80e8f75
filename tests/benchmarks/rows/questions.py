"""The questions other than Nash's, each with its check."""

from functools import partial

import numpy as np
from row import Row

import matrixgames as mg


def dense(size, rng):
    return rng.integers(-100, 101, (size, size))


def with_copies(size, rng):
    """As in a metagame where each agent was entered twice."""
    copies = np.arange(size) // 2
    return dense(size // 2, rng)[np.ix_(copies, copies)]


def low_rank(size, rng):
    return rng.integers(-5, 6, (size, size // 20)) @ rng.integers(-5, 6, (size // 20, size))


def general_sum(size, rng):
    return dense(size, rng), dense(size, rng)


def opposed(size, rng):
    """No pure commitment comes near the best, so nearly every reply needs its program."""
    A = dense(size, rng)
    return A, dense(size, rng) // 5 - A


def family(name, **parameters):
    return lambda _: mg.read(name, parameters)


def asked(concept):
    return lambda game: partial(mg.solve, game, concept=concept)


def is_optimal(game, found):
    assert mg.evaluate(game, *(found.behaviour or (found.row, found.column))).regrets == (0, 0)


def is_a_best_reply(game, found):
    assert mg.evaluate(game, found.row, found.column).regrets[1] == 0


def is_obeyed(game, found):
    weights, (A, B) = np.array(found.distribution), game
    for gains in (weights @ A.T, weights.T @ B):
        assert (gains.max(axis=1) == gains.diagonal()).all()


def row(name, concept, game, warm_up, check=is_optimal, quick=False):
    return Row(f"{concept}, {name}", game, warm_up, asked(concept), check, quick=quick, seeds=(0,))


def sized(name, concept, make, size, **options):
    return row(f"{size} x {size} {name}", concept, partial(make, size), partial(make, size // 5), **options)


ROWS = [
    row("the slides' poker", "ranges", family("poker"), family("poker", cards=4), quick=True),
    sized("with copies", "ranges", with_copies, 200),
    sized("of rank 10", "ranges", low_rank, 200),
    sized("with copies", "max-entropy", with_copies, 200, quick=True),
    sized("of rank 10", "max-entropy", low_rank, 200),
    sized("general-sum", "correlated", general_sum, 20, check=is_obeyed, quick=True),
    sized("nearly zero-sum", "stackelberg", opposed, 100, check=is_a_best_reply),
    row("Leduc poker without suits", "sequential", family("leduc"), family("leduc", ranks=2)),
]
