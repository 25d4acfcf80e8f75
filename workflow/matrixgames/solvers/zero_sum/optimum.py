"""Exact optimal strategies of constant-sum games, as matrices and in sequence form."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import starmap
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames import exact, progress
from matrixgames.candidate import Candidate
from matrixgames.checks.nash import certify, certify_equilibrium
from matrixgames.errors import CheckError, Notice
from matrixgames.games.choices import Profile, pure
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.tree import GameTree
from matrixgames.solvers.lp.tableau import SMALL, Tableau
from matrixgames.solvers.lp.vertex import Basis, Point
from matrixgames.solvers.zero_sum import floating

if TYPE_CHECKING:
    from matrixgames.solvers.lp.folding import Folding
    from matrixgames.solvers.lp.programs import Program

GRID = 2**60
PRECISE_BITS = (256, 1024, 4096)
PRECISE_CELLS = 100_000  # in a larger game, setting up a long tableau costs more than many exact pivots


@dataclass(frozen=True)
class Found(Candidate):
    certificate: Any = None

    @property
    def profile(self) -> Profile:
        return self.profiles[0]

    @staticmethod
    def checked(game: Game, profile: Profile, method: str) -> "Found":
        return Found(method, (profile,), certificate=certify_equilibrium(game, profile))


@dataclass(frozen=True)
class _Attempt:
    """Where a floating-point method ended, in the game's program or in a folding of it."""

    method: str
    point: Point
    folding: "Folding | None" = None


def solve(game: Game, plain: bool = False) -> Found:
    """A matrix, or a tree with perfect recall and no shared nodes. `plain` forces the Pyomo program."""
    if isinstance(game, MatrixGame) and not plain and (found := _without_floats(game)):
        return found
    failed = []
    for attempt in _attempts(game, plain):
        if attempt.point.basis is not None:
            if found := _at_basis(game, attempt.method, attempt.point.basis, attempt.folding):
                return found
            failed.append(attempt)
    return _repaired(game, _closest(game, [attempt for attempt in failed if not attempt.folding]))


def solve_roughly(game: Game, plain: bool) -> Found | None:
    """Strategies whose exact bounds lie within `floating.GAP`. None, with a notice, if floats find none."""
    widest = Fraction(floating.GAP) * _payoff_range(game)
    for attempt in _attempts(game, plain):
        found = _rounded(game, attempt)
        if _gap(game, found) <= widest:
            return found
    message = "floating point cannot bring this game's bounds together, so it is solved exactly"
    warnings.warn(f"{message}; that can take long, and a time limit gives bounds sooner", Notice, stacklevel=2)
    return None


def _without_floats(game: MatrixGame) -> Found | None:
    m, n = game.shape
    if m * n <= SMALL:
        rows, columns = range(m), range(m, m + n)
        best = Tableau.at_origin(game.A.positive().tolist(), [*columns], [*rows], [-1] * n).optimised()
        return Found.checked(game, (best.dual_mix(rows), best.mix(columns)), "integer pivoting")
    floors, ceilings = game.A.numerators.min(axis=1), game.A.numerators.max(axis=0)
    if floors.max() == ceilings.min():
        return Found.checked(game, (pure(m, floors.argmax()), pure(n, ceilings.argmin())), "saddle point")
    return None


def _attempts(game: Game, plain: bool) -> Iterator[_Attempt]:
    """The quickest first. At least one has a basis and no folding."""
    if isinstance(game, MatrixGame):
        attempts = starmap(_Attempt, floating.search(game.A.floats(), plain))
    else:
        from matrixgames.solvers.zero_sum import sequences

        attempts = starmap(_Attempt, sequences.search(game, plain))
    made = []
    for attempt in attempts:
        made.append(attempt)
        progress.offer(lambda: _rounded(game, _closest(game, made)))
        yield attempt


def _at_basis(game: Game, method: str, basis: Basis, folding: "Folding | None" = None) -> Found | None:
    """The exact strategies at a basis, if they are optimal."""
    from matrixgames.solvers.lp import repair

    progress.report(f"solving {len(basis.rows):,} equations exactly")
    program = _program(game)
    try:
        weights = repair.solution(folding.folded(program) if folding else program, basis)
        return Found.checked(game, _profile(game, *(folding.unfolded(*weights) if folding else weights)), method)
    except (CheckError, ZeroDivisionError):
        return None


def _repaired(game: Game, attempt: _Attempt) -> Found:
    from matrixgames.solvers.lp import precise, repair

    method, basis = f"{attempt.method}, repaired exactly", attempt.point.basis or Basis([], [])
    if isinstance(game, MatrixGame) and SMALL < game.A.numerators.size <= PRECISE_CELLS:
        for bits in PRECISE_BITS:
            basis = precise.basis(game.A.positive(), basis, bits)
            if found := _at_basis(game, method, basis):
                return found
    program = _program(game)
    return Found.checked(game, _profile(game, *repair.solution(program, repair.optimal_basis(program, basis))), method)


def _program(game: Game) -> "Program":
    if isinstance(game, MatrixGame):
        from matrixgames.solvers.lp import programs

        return programs.matrix_program(game.A)
    from matrixgames.solvers.zero_sum import sequences

    return sequences.exact_program(game)


def _profile(game: Game, duals: list[int], values: list[int]) -> Profile:
    """The strategies that a solution of the game's program stands for."""
    if isinstance(game, MatrixGame):
        return exact.normalised(duals), exact.normalised(values)
    from matrixgames.solvers.zero_sum import sequences

    return sequences.strategy(game, 0, values), sequences.strategy(game, 1, duals)


def _rounded(game: Game, attempt: _Attempt) -> Found:
    duals, values = _on_grid(attempt.point.row), _on_grid(attempt.point.column)
    if attempt.folding:
        duals, values = attempt.folding.unfolded(duals, values)
    if isinstance(game, GameTree):
        from matrixgames.solvers.zero_sum import sequences

        duals, values = sequences.balanced(game, 1, duals, GRID), sequences.balanced(game, 0, values, GRID)
    profile = _profile(game, duals, values)
    return Found(attempt.method, (profile,), certificate=certify(game, profile))


def _on_grid(weights: np.ndarray) -> list[int]:
    weights = np.where(np.isfinite(weights) & (weights > 0), weights, 0)
    return np.rint(weights / (weights.max() or 1) * GRID).astype(np.int64).tolist()


def _closest(game: Game, attempts: list[_Attempt]) -> _Attempt:
    return min(attempts, key=lambda attempt: _gap(game, _rounded(game, attempt)))


def _gap(game: Game, found: Candidate) -> Fraction:
    return sum(certify(game, found.profiles[0]).regrets, exact.ZERO)


def _payoff_range(game: Game) -> Fraction:
    if isinstance(game, MatrixGame):
        return game.A.range
    payoffs = [first for first, _ in game.outcomes]
    return max(payoffs) - min(payoffs)
