"""Lemke's method: complementary pivoting from t = 0 to t = 1, in floats or exactly.

The probabilities are bounded and the start is the only solution with t = 0, so the path has nowhere else to
end. Ratios are compared power by power of e, and last by a random perturbation that is smaller than them all.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np
from flint import fmpq

from matrixgames.runtime import progress
from matrixgames.runtime.compiled import compiled, is_worth_loading
from matrixgames.solvers.perturbed.problem import Problem, T


@dataclass(frozen=True)
class Arithmetic:
    """The numbers that a path is followed in."""

    number: Callable[[fmpq | int], float | fmpq]
    dtype: type
    tolerance: float  # below which two ratios are equal, and an entry is no pivot
    noise: float  # below which an entry is 0
    pivots_per_pair: int | None  # after which the path is taken to have gone astray


FLOATS = Arithmetic(float, float, 1e-8, 1e-14, 50)
EXACT = Arithmetic(fmpq, object, 0, 0, None)
CELL_SECONDS = 8e-9  # what numpy takes for one cell in one pivot; a path has about one pivot for each pair


@np.errstate(all="ignore")
def follow(problem: Problem, arithmetic: Arithmetic) -> list[int] | None:
    """Return the pairs whose variables have changed places at the path's end, or None if the way is lost."""
    size, tableau = len(problem.rows), _tableau(problem, arithmetic)
    # Pair k's variables are known as k, which starts as a column, and ~k.
    basic, columns = [~pair for pair in range(size)], {pair: pair for pair in range(size)}
    entering = T
    is_compiled = arithmetic is FLOATS and is_worth_loading("Lemke", size**3 * CELL_SECONDS)
    for pivots in range(arithmetic.pivots_per_pair * size) if arithmetic.pivots_per_pair else count():
        progress.report(f"Lemke's method: {pivots:,} pivots")
        column = columns.pop(entering)
        row = _leaving(tableau, column, arithmetic.tolerance)
        if row is None:
            break
        _pivot(tableau, row, column, arithmetic.noise, is_compiled)
        leaving, basic[row] = basic[row], entering
        if leaving == ~T:
            return [variable for variable in basic if variable >= 0]
        if leaving == T:
            break
        columns[leaving], entering = column, ~leaving
    return None


def _tableau(problem: Problem, arithmetic: Arithmetic) -> np.ndarray:
    """The first tableau, whose columns are the variables, the perturbation, and the powers of e down to 1."""
    size, perturbations = len(problem.rows), random.Random(0)
    shape = size, size + problem.degree + 2
    tableau: np.ndarray = np.full(shape, arithmetic.number(0), dtype=arithmetic.dtype)
    for row, form in zip(tableau, problem.rows):
        row[list(form)] = [arithmetic.number(entry) for entry in form.values()]
        row[size] = arithmetic.number(fmpq(2**62 + perturbations.getrandbits(62), 2**62))
    return tableau


def _leaving(tableau: np.ndarray, column: int, tolerance: float) -> int | None:
    """The row of the lexicographic minimum ratio, or None if nothing blocks the entering variable."""
    rows = np.flatnonzero(tableau[:, column] < -tolerance)
    for constant in reversed(range(len(tableau), tableau.shape[1])):
        if len(rows) < 2:
            break
        values, rates = tableau[rows, constant], -tableau[rows, column]
        rows = rows[values / rates <= ((values + tolerance) / rates).min()]
    return int(rows[0]) if len(rows) else None


def _pivot(tableau: np.ndarray, row: int, column: int, noise: float, is_compiled: bool) -> None:
    """Pivot in place. Most entries are 0, so only the others are touched."""
    pivot, rates = tableau[row, column], tableau[:, column].copy()
    tableau[:, column] *= 0
    tableau[row, column] -= 1
    solved = tableau[row] / -pivot
    rows, columns = (np.flatnonzero(abs(line) > noise) for line in (rates, solved))
    if is_compiled:
        compiled(_add_multiples)(tableau, rows, rates, np.where(abs(solved) > noise, solved, 0))
    else:
        tableau[np.ix_(rows, columns)] += np.outer(rates[rows], solved[columns])
    tableau[row] = solved


def _add_multiples(tableau: np.ndarray, rows: np.ndarray, factors: np.ndarray, line: np.ndarray) -> None:
    for row in rows:
        factor = factors[row]
        for column in range(len(line)):
            tableau[row, column] += factor * line[column]
