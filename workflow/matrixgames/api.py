"""The library's public functions. docs/library.md describes them."""

import math
import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from matrixgames import exact as exact_numbers
from matrixgames.checks.components import components
from matrixgames.errors import InputError, at, quoted, unknown
from matrixgames.formats import game_files
from matrixgames.games import arrays
from matrixgames.games.choices import by_infoset
from matrixgames.games.forms import Game, solvable_form
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.tree import GameTree
from matrixgames.learning import play as learning
from matrixgames.learning.fictitious import Rules
from matrixgames.learning.trace import CHECKPOINTS, Trace
from matrixgames.progress import listening
from matrixgames.solvers import answers
from matrixgames.solvers.zero_sum import floating, optimum

Behaviour = dict[str, dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Solution:
    """An equilibrium. Its numbers are Fractions if `exact`, else floats."""

    value: Any  # the first player's payoff in a constant-sum game, else None
    lower: Any
    upper: Any
    payoffs: tuple[Any, Any]
    method: str
    exact: bool = True
    row: Any = None
    column: Any = None
    rows: tuple[str, ...] | None = field(default=None, repr=False)
    columns: tuple[str, ...] | None = field(default=None, repr=False)
    behaviour: tuple[Behaviour, Behaviour] | None = None
    security: tuple[Any, Any] | None = None
    component: int | None = None

    def __repr__(self) -> str:
        payoffs = ", ".join(exact_numbers.shortened(p) if self.exact else repr(p) for p in self.payoffs)
        return f"Solution(payoffs=({payoffs}), exact={self.exact}, method={self.method!r})"


class Equilibria(list[Solution]):
    """A list that knows whether a time limit cut it short."""

    def __init__(self, solutions: Iterable[Solution], complete: bool) -> None:
        super().__init__(solutions)
        self.complete = complete


def read(
    path: str | os.PathLike[str],
    parameters: Mapping[str, Any] | None = None,
    *,
    comma: str | None = None,
    labels: str | None = None,
    sheet: str | None = None,
    row_pays: bool = False,
) -> Game:
    """A game from a CSV, TSV, XLSX, .nfg or .efg file."""
    if not isinstance(parameters, Mapping | None):
        raise InputError(f"parameters must map names to numbers, not {quoted(parameters)}")
    values = {}
    for name, value in (parameters or {}).items():
        with at(name):
            values[name] = exact_numbers.number(value)
    options = game_files.ReadOptions(comma, labels, sheet, row_pays)
    return game_files.open_game(Path(path), options, values)(values)


def write(game: Any, path: str | os.PathLike[str]) -> None:
    """Save a game as .csv, .nfg, .efg or .tex, by the ending of `path`."""
    game_files.write_game(_game(game, None), Path(path))


def solve(A: Any, B: Any = None, *, exact: bool = True, method: str = "auto") -> Solution:
    """One equilibrium. A is what the row player receives; without B, the column player pays it."""
    if method not in answers.METHODS:
        raise InputError(unknown("method", method, answers.METHODS))
    plain = method == "lp"
    if not exact and B is None and not isinstance(A, Game) and (quick := _solve_floats(A, plain)):
        return quick
    game = solvable_form(_game(A, B), plain=plain)
    if not exact and game.total is not None and (quick := _solve_roughly(game, plain)):
        return quick
    (solution,) = solutions(game, answers.answer(game, plain=plain))
    return solution if exact else _in_floats(solution)


def equilibria(
    A: Any, B: Any = None, *, time_limit: float | None = None, progress: Any | None = None
) -> Equilibria:
    """Every extreme equilibrium once; for a tree, of its reduced normal form."""
    if time_limit is not None and not (isinstance(time_limit, numbers.Real) and time_limit >= 0):
        raise InputError(f"time_limit must be a number of seconds from 0 up, not {quoted(time_limit)}")
    game = solvable_form(_game(A, B), every=True)
    with listening(progress):
        return solutions(game, answers.answer(game, every=True, time_limit=time_limit))


def play(
    A: Any,
    B: Any = None,
    *,
    iterations: int = 1000,
    method: str = "fictitious",
    start: tuple[int, int] = (0, 0),
    ties: str = "lowest",
    alternating: bool = False,
    checkpoints: int = CHECKPOINTS,
) -> Trace:
    """Run a learning dynamic: "fictitious", "regret-matching" or "cfr"."""
    try:
        row, column = start
    except (TypeError, ValueError):
        raise InputError(f"start must be a pair (row, column), not {quoted(start)}") from None
    rules = Rules((_whole("start", row, 0), _whole("start", column, 0)), ties, alternating)
    counts = _whole("iterations", iterations, 1), _whole("checkpoints", checkpoints, 1)
    return learning.play(_game(A, B), method, *counts, rules)


def solutions(game: Game, answer: answers.Answer) -> Equilibria:
    listed = answer.complete is not None
    numbers = components([found.profile for found in answer.equilibria]) if listed else [None]
    levels = [found.certificate.payoffs[player] for player, found in enumerate(answer.security)]
    result = []
    for found, component in zip(answer.equilibria, numbers):
        first, second = levels or found.certificate.payoffs
        result.append(replace(_solution(game, found), security=(first, second), component=component))
    return Equilibria(
        sorted(result, key=lambda solution: solution.component or 0), answer.complete is not False
    )


def _game(A: Any, B: Any) -> Game:
    if not isinstance(A, Game):
        return arrays.matrix_game(A, B)
    if B is not None:
        raise InputError("a game already holds both players' payoffs, so B must be left out")
    return A


def _whole(name: str, value: Any, least: int) -> int:
    if not (isinstance(value, numbers.Real) and least <= value < math.inf and value == int(value)):  # type: ignore
        raise InputError(f"{name} must be a whole number from {least} up, not {quoted(value)}")
    return int(value)  # type: ignore


def _solution(game: Game, found: optimum.Found) -> Solution:
    certificate = found.certificate
    lower, upper = certificate.bounds or (None, None)
    value = None if game.total is None else certificate.payoffs[0]
    solution = Solution(value, lower, upper, certificate.payoffs, found.method)
    if isinstance(game, MatrixGame):
        return replace(
            solution,
            row=found.profile[0],
            column=found.profile[1],
            rows=game.row_labels or None,
            columns=game.column_labels or None,
        )
    first, second = (
        {infoset.name: dict(zip(infoset.actions, mix)) for infoset, mix in by_infoset(infosets, strategy)}
        for infosets, strategy in zip(game.infosets, found.profile)
    )
    return replace(solution, behaviour=(first, second))


def _in_floats(solution: Solution) -> Solution:
    def floats(thing: Any) -> Any:
        if isinstance(thing, dict):
            return {key: floats(entry) for key, entry in thing.items()}
        if isinstance(thing, tuple):
            return tuple(map(floats, thing))
        return None if thing is None else exact_numbers.to_float(thing)

    changes = {
        name: floats(getattr(solution, name)) for name in ("value", "payoffs", "behaviour", "security")
    }
    if solution.row is not None:
        changes |= {"row": np.array(floats(solution.row)), "column": np.array(floats(solution.column))}
    if solution.value is not None:
        changes["lower"] = exact_numbers.round_down(solution.lower)
        changes["upper"] = exact_numbers.round_up(solution.upper)
    return replace(solution, exact=False, **changes)


def _solve_floats(table: Any, plain: bool) -> Solution | None:
    """Without ever making the matrix exact. None if floats cannot hold it, or cannot settle it."""
    (array, *others), labels = arrays.tables(table)
    if others:
        return None
    if array.dtype.kind not in "iu" and array.dtype != np.float64:
        return None
    if not (found := floating.solve(np.asarray(array, dtype=float), plain)):
        return None
    method, x, y, lower, upper = found
    value = (lower + upper) / 2
    rows, columns = (given or None for given in labels)
    return Solution(
        value, lower, upper, (value, -value), method, False, x, y, rows, columns, None, (value, -value)
    )


def _solve_roughly(game: Game, plain: bool) -> Solution | None:
    """A constant-sum game that is already exact, with its bounds checked exactly but not closed."""
    if isinstance(game, GameTree) and game.perfect_information:
        return None
    found = optimum.solve_roughly(game, plain)
    return _in_floats(replace(_solution(game, found), security=found.certificate.payoffs)) if found else None
