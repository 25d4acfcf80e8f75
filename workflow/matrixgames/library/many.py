"""`solve_many`: a stack of zero-sum matrix games, of which small ones are solved in compiled code."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import overload

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.concepts.solution import Equilibrium
from matrixgames.core import exact
from matrixgames.core.errors import InputError, at
from matrixgames.games.inputs import arrays, convert
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.solvers.lp.tableau import SMALL

SLICE = 10_000  # games in one compiled call, which cannot be interrupted
NASH = solving.completed(Request("nash"), None)


class Solutions(Sequence[Equilibrium]):
    """A solution for each game. Its Fractions cost far more than solving it, so they are made on access."""

    def __init__(self, values: np.ndarray, solution: Callable[[int], Equilibrium]) -> None:
        self.values = values  # the float nearest to each exact value
        self._solution = solution

    def __len__(self) -> int:
        return len(self.values)

    @overload
    def __getitem__(self, index: int) -> Equilibrium: ...
    @overload
    def __getitem__(self, index: slice) -> list[Equilibrium]: ...
    def __getitem__(self, index: int | slice) -> Equilibrium | list[Equilibrium]:
        if isinstance(index, slice):
            return [self._solution(k) for k in range(len(self))[index]]
        return self._solution(range(len(self))[index])

    def __repr__(self) -> str:
        return f"Solutions({len(self):,} games)"


def solve_many(stack: Iterable[object]) -> Solutions:
    """Solve many zero-sum games exactly: `many[i]` is what `solve(stack[i])` gives.

    >>> import matrixgames as mg
    >>> many = mg.solve_many([[[3, -1], [-2, 1]], [[1, 0], [0, 1]]])
    >>> many[0].value, float(many.values[1])
    (Fraction(1, 7), 0.5)

    Args:
        stack: An N x m x n array of what the row player receives, or a list of matrices. Games of up to
            about 8 x 8, in whole numbers or short decimals, take about a microsecond each.

    Returns:
        A sequence of solutions, whose `values` is an array of floats.
    """
    if integers := _in_machine_integers(stack):
        return _solve_array(*integers)
    solutions = [_solved(game) for game in _games(stack)]
    return Solutions(
        np.array([exact.to_float(solution.value) for solution in solutions]), solutions.__getitem__
    )


def _solved(game: MatrixGame, candidate: Candidate | None = None) -> Equilibrium:
    result = solving.check(game, NASH, candidate) if candidate else solving.solve(game, NASH)
    return result.solution


def _games(stack: object) -> list[MatrixGame]:
    if not isinstance(stack, Iterable) or isinstance(stack, str | dict):
        raise InputError("expected a stack of matrices: an N x m x n array, or a list of matrices")
    if isinstance(stack, np.ndarray) and stack.ndim != 3 and (stack.ndim, stack.dtype) != (1, object):
        raise InputError(f"expected an N x m x n array, which has 3 dimensions, but found {stack.ndim}")
    games = []
    for index, table in enumerate(stack):
        with at(f"stack[{index}]"):
            game = convert.as_game(table)
            if not isinstance(game, MatrixGame) or game.total is None:
                raise InputError("this is not a constant-sum matrix game; pass it to solve")
        games.append(game)
    return games


def _in_machine_integers(stack: object) -> tuple[np.ndarray, int] | None:
    """Copy a stack as numerators over one denominator, if the games are small and their numbers short."""
    if isinstance(stack, list | tuple) and set(map(type, stack)) <= {list, tuple, np.ndarray}:
        with suppress(ValueError):  # the shapes differ
            stack = np.array(stack)
    if type(stack) is not np.ndarray or stack.ndim != 3 or not stack.size:
        return None
    flat, payoffs = stack.reshape(len(stack), -1), None
    if stack.dtype.kind in "biu":
        payoffs = Payoffs.of_integers(flat)
    elif stack.dtype == np.float64:
        payoffs = arrays.short_decimals(flat, sys.float_info.dig)
    if payoffs is None or flat.shape[1] > SMALL or payoffs.numerators.dtype != np.int64:
        return None
    return np.ascontiguousarray(payoffs.numerators).reshape(stack.shape), payoffs.denominator


@dataclass(frozen=True)
class _SolvedArray:
    numerators: np.ndarray
    denominator: int
    rows: np.ndarray  # each game's strategies, as integer weights
    columns: np.ndarray
    others: dict[int, Equilibrium]  # of the games in which the weights prove nothing

    def game(self, index: int) -> MatrixGame:
        return MatrixGame(Payoffs(self.numerators[index], self.denominator))

    def solution(self, index: int) -> Equilibrium:
        if index in self.others:
            return self.others[index]
        row, column = (exact.normalised(weights[index].tolist()) for weights in (self.rows, self.columns))
        return _solved(self.game(index), Candidate("integer pivoting", ((row, column),)))


def _solve_array(numerators: np.ndarray, denominator: int) -> Solutions:
    from matrixgames.checks.nash import certified_values
    from matrixgames.solvers.lp.compiled_simplex import optimal_weights

    parts = []
    for start in range(0, len(numerators), SLICE):
        games = numerators[start : start + SLICE]
        weights = optimal_weights(games)
        parts.append((*weights, *certified_values(games, *weights)))
    rows, columns, tops, bottoms = map(np.concatenate, zip(*parts))
    solved = _SolvedArray(numerators, denominator, rows, columns, {})
    values = _quotients(tops, np.maximum(bottoms, 1), denominator)
    for index in np.flatnonzero(bottoms == 0).tolist():
        solved.others[index] = solution = _solved(solved.game(index))
        values[index] = exact.to_float(solution.value)
    return Solutions(values, solved.solution)


def _quotients(tops: np.ndarray, bottoms: np.ndarray, denominator: int) -> np.ndarray:
    """Divide with one rounding. Floats hold integers up to 2^53 only, so Python divides the longer ones."""
    divisors = bottoms * float(denominator)
    quotients = tops / divisors
    long = np.maximum(np.abs(tops), divisors) >= 2**53
    quotients[long] = tops[long].astype(object) / (bottoms[long].astype(object) * denominator)
    return quotients
