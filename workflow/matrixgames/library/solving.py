"""Solve one game."""

import numbers
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import registry, solving
from matrixgames.concepts.result import Request, Result
from matrixgames.concepts.solution import Equilibria, Solution, in_floats
from matrixgames.core import settings
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.games.inputs import arrays, convert
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.runtime.progress import listening


def solve(
    A: Any,
    B: Any = None,
    *,
    exact: bool = True,
    method: str = "auto",
    concept: str = "nash",
    time_limit: float | None = None,
    options: Mapping[str, Any] | None = None,
) -> Solution:
    """Find one equilibrium, or the answer to another question, and check it.

    Args:
        A: What the row player receives, as lists, an array or a data frame. Or a table whose cells are
            pairs, the tuple `(A, B)`, or a game from `read`, `game` or `tree`.
        B: What the column player receives. Without it, and without pairs, the game is zero-sum.
        exact: If False, the numbers are floats, and checked bounds that nearly meet will do for the value.
        method: "lp" forces the plain Pyomo program.
        concept: The question, such as "ranges" or "correlated". docs/questions.md lists them.
        time_limit: Seconds. Past them a constant-sum game gives bounds, with `exact` false, and any other
            game raises TimeoutError.
        options: The concept's own, by their names in a config.
    """
    chosen = {**(options or {}), **({} if method == "auto" else {"method": method})}
    request = Request(concept, chosen, _time_limit(time_limit), exact, security=False)
    if not exact and concept == "nash" and B is None and time_limit is None and convert.is_table(A):
        method = solving.completed(request, None).options["method"]
        if quick := _solve_floats(A, method):
            return quick
    result = solving.solve(convert.as_game(A, B), request)
    solution = result.solutions[0]
    if not result.candidate.complete and not solution.exact:
        notice(f"the time limit of {time_limit:g} s was reached, so these are only bounds")
    return solution if exact and (solution.exact or result.candidate.complete) else in_floats(solution)


def equilibria(
    A: Any,
    B: Any = None,
    *,
    time_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
    concept: str = "nash",
) -> Equilibria:
    """List every extreme equilibrium once; for a tree, those of its reduced normal form.

    Args:
        A: As in `solve`.
        B: As in `solve`.
        time_limit: Seconds. Past them the list is cut short, and its `complete` is false.
        progress: It is called with a line of text every two seconds.
        concept: "signalling" lists the sequential outcomes of a signalling game.
    """
    request = Request(concept, {"all": True}, _time_limit(time_limit), security=False)
    with listening(progress):
        guarded = registry.concept(concept).watches_clock(request)
        result = solving.solve(convert.as_game(A, B), request, guarded=guarded)
    return Equilibria(result.solutions, result.candidate.complete)


def _time_limit(seconds: object) -> float | None:
    if seconds is None:
        return None
    if not (isinstance(seconds, numbers.Real) and float(seconds) >= 0):
        raise InputError(f"time_limit must be a number of seconds from 0 up, not {quoted(seconds)}")
    return min(float(seconds), settings.LONGEST_WAIT)


def _solve_floats(table: Any, method: str) -> Solution | None:
    """Solve a matrix without ever making it exact. Return None if floats cannot hold it, or settle it."""
    from matrixgames.solvers.zero_sum import matrix_program

    (array, *others), labels = arrays.tables(table)
    if others or (array.dtype.kind not in "iu" and array.dtype != np.float64):
        return None
    if not (found := matrix_program.solve_in_floats(np.asarray(array, dtype=float), method == "lp")):
        return None
    method, x, y, lower, upper = found
    value = (lower + upper) / 2
    rows, columns = (given or None for given in labels)
    payoffs = value, -value
    security = partial(tuple, payoffs)
    solution = Solution(value, lower, upper, payoffs, method, False, x, y, rows, columns)
    return replace(solution, find_security=security, present=_present_floats)


def _present_floats(solutions: list[Solution]) -> Result:
    """Such a solution keeps no game, so it is shown with one that has its labels and no payoffs."""
    (found,) = solutions
    blank = Payoffs(np.broadcast_to(0, (len(found.row), len(found.column))))
    rows, columns = (tuple(map(str, labels or ())) for labels in (found.rows, found.columns))
    game = MatrixGame(blank, None, rows, columns)
    request = solving.completed(Request(exact=False), None)
    return Result(
        solving.NASH.presentation, game, request, Candidate(found.method), [replace(found, game=game)]
    )
