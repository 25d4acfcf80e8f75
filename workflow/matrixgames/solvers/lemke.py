"""Lemke's algorithm for a linear complementarity problem whose constants are polynomials in a tiny e.

The problem has pairs of variables z[k] and w[k], all from 0 up, with z[k] * w[k] = 0. Each w[k] is a linear
form in the z. Pair 0 is the parameter t = z[0], with w[0] = 1 - t. At t = 0 the only solution is z = 0.
Complementary pivoting lets t enter the basis, and then always the complement of the variable that left,
until t = 1. Where the variables are bounded, the path has nowhere else to end.

Ratios are compared power by power of e, and last by a random perturbation that is smaller than them all. So
the final basis is feasible for all small e.

Reference: Lemke (1965), "Bimatrix Equilibrium Points and Mathematical Programming".
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from flint import fmpq

from matrixgames.runtime import progress
from matrixgames.runtime.compiled import compiled, is_worth_loading

# A linear form. The key k from 0 up is the variable z[k], and the key ~k = -1 - k is the constant e^k.
Form = dict[int, fmpq]
T, ONE = 0, ~0  # the keys of t and of the constant 1

CELL_SECONDS = 8e-9  # what NumPy takes for one cell in one pivot; a path has about one pivot for each pair


@dataclass(frozen=True)
class Arithmetic:
    """The numbers in which a path is followed."""

    number: Callable[[fmpq | int], float | fmpq]
    dtype: type
    tolerance: float  # below which two ratios are equal, and an entry is no pivot
    noise: float  # below which an entry is 0
    pivots_per_pair: int | None  # after which the path is taken to have gone astray


FLOATS = Arithmetic(float, float, 1e-8, 1e-14, 50)
EXACT = Arithmetic(fmpq, object, 0, 0, None)


@np.errstate(all="ignore")
def follow(w: Sequence[Form], degree: int, arithmetic: Arithmetic) -> list[int] | None:
    """Return the k whose z[k] is basic at the path's end, or None if rounding leads the path astray.

    `degree` is the highest power of e.
    """
    size, tableau = len(w), _tableau(w, degree, arithmetic)
    # z[k] has the label k, and w[k] the label ~k. `columns` says where each nonbasic variable stands.
    basic, columns = [~k for k in range(size)], {k: k for k in range(size)}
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
        if leaving == ~T:  # 1 - t has fallen to 0
            return [label for label in basic if label >= 0]
        if leaving == T:
            break
        columns[leaving], entering = column, ~leaving
    return None


def _tableau(w: Sequence[Form], degree: int, arithmetic: Arithmetic) -> np.ndarray:
    """The first tableau. Its columns are the z, the perturbation, and the powers of e down to 1.

    So a form's keys are its columns, with the negative ones counted from the end.
    """
    size, draw = len(w), random.Random(0)
    tableau: np.ndarray = np.full((size, size + degree + 2), arithmetic.number(0), dtype=arithmetic.dtype)
    for row, form in zip(tableau, w):
        row[list(form)] = [arithmetic.number(coefficient) for coefficient in form.values()]
        row[size] = arithmetic.number(fmpq(2**62 + draw.getrandbits(62), 2**62))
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
    """Solve the row for the column's variable, and substitute that in the others. Most entries are 0."""
    pivot, rates = tableau[row, column], tableau[:, column].copy()
    tableau[:, column] *= 0  # the column now stands for the leaving variable
    tableau[row, column] -= 1
    solved = tableau[row] / -pivot
    rows, columns = (np.flatnonzero(abs(vector) > noise) for vector in (rates, solved))
    if is_compiled:
        compiled(_add_multiples)(tableau, rows, rates, np.where(abs(solved) > noise, solved, 0))
    else:
        tableau[np.ix_(rows, columns)] += np.outer(rates[rows], solved[columns])
    tableau[row] = solved


def _add_multiples(tableau: np.ndarray, rows: np.ndarray, factors: np.ndarray, vector: np.ndarray) -> None:
    for row in rows:
        factor = factors[row]
        for column in range(len(vector)):
            tableau[row, column] += factor * vector[column]
