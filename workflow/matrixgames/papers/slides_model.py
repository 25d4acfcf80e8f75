"""What the slides' integer program allows of a colouring, and what the game's rules allow."""

import operator
import re
from fractions import Fraction
from itertools import product

import numpy as np

from matrixgames.core import arithmetic, formula
from matrixgames.core.errors import InputError, quoted

_RELATIONS = {"<=": operator.le, ">=": operator.ge}


def neighbours(vertex: int, n: int) -> list[int]:
    return [vertex ^ 1 << coin for coin in range(n)]


def most_alike_by_constraints(constraints: str, n: int) -> int:
    """Find the greatest number q of neighbours of one colour for which r = 0 or 1 meets every constraint."""
    feasible = (
        q
        for q, r in product(range(n + 1), (0, 1))
        if all(_holds(one, {"n": n, "q": q, "r": r}) for one in constraints.split(" and "))
    )
    return max(feasible, default=0)


def most_alike_by_rules(n: int) -> int:
    """Find the most neighbours of one colour that a vertex has, in any of the strategies of B and C."""
    colourings = np.array(list(product(range(n), repeat=1 << n)))
    seen = colourings[:, [neighbours(vertex, n) for vertex in range(1 << n)]]
    return max(int((seen == colour).sum(axis=-1).max()) for colour in range(n))


def _holds(constraint: str, values: dict[str, int]) -> bool:
    match = re.fullmatch(r"(.+)(<=|>=)(.+)", constraint)
    difference = arithmetic.parse(f"{match[1]} - ({match[3]})", values) if match else None
    if match is None or difference is None:
        raise InputError(f"{quoted(constraint)} is no constraint in {', '.join(values)}")
    exactly = {name: Fraction(value) for name, value in values.items()}
    return bool(_RELATIONS[match[2]](formula.evaluate(difference, exactly), 0))
