"""Formulas for a random game with entries a + bx on [0, 1], beside exact solves on a grid."""

from fractions import Fraction
from functools import partial

from row import Row

import matrixgames as mg

STEPS = 999  # a grid of 1,000 points
CHECKED = (0, 333, 700, 999)


def linear(size, random):
    return random.integers(-100, 101, (2, size, size))


def formulas(game):
    a, b = game.astype(object)
    return lambda: mg.formulas(lambda x: a + b * x, {"x": (0, 1)})


def on_a_grid(game):
    """In whole numbers, which are the quickest to solve."""
    a, b = game
    return lambda: [mg.solve(a * STEPS + b * step).value / STEPS for step in range(STEPS + 1)]


def values(_, answer):
    if isinstance(answer, list):
        return [answer[step] for step in CHECKED]
    return [answer.at(x=Fraction(step, STEPS)).value for step in CHECKED]


ROWS = [
    Row(
        f"formulas, {size} x {size}",
        partial(linear, size),
        partial(linear, warm_up),
        formulas,
        values,
        {"our grid of 1,000 points": on_a_grid},
        release=False,
        quick=size == 10,
        seeds=seeds,
        time_out=60,
    )
    for size, warm_up, seeds in [(10, 4, (0, 1, 2)), (30, 21, (0,))]
]
