"""Formulas for a random game with entries a + bx on [0, 1], beside exact solves on a grid; and regions."""

from fractions import Fraction
from functools import partial
from pathlib import Path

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


def curved(_):
    """A 3 x 2 general-sum table whose regions have boundaries of up to the fifth degree."""
    return Path(__file__).parents[2] / "data/cases/files/slow_regions.csv"


def regions(path):
    return lambda: mg.formulas(path, {"x": (-3, 3), "y": (-1, 2)})


def equilibria(_, answer):
    return [sorted(one.payoffs for one in answer.at(x=x, y="2/7")) for x in ("-7/3", "1/9", "13/5")]


ROWS = [
    Row(
        f"formulas, {size} x {size}",
        partial(linear, size),
        partial(linear, warm_up),
        formulas,
        values,
        {"our grid of 1,000 points": on_a_grid},
        quick=size == 10,
        seeds=seeds,
        time_out=60,
    )
    for size, warm_up, seeds in [(10, 4, (0, 1, 2)), (30, 21, (0,))]
]
ROWS.append(Row("regions, 3 x 2 in two parameters", curved, curved, regions, equilibria, seeds=(0,)))
