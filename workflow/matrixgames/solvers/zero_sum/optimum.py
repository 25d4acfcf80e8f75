"""Exact optimal strategies of constant-sum games, as matrices and in sequence form."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames.candidate import Candidate
from matrixgames.checks.nash import certify, certify_equilibrium
from matrixgames.errors import CheckError
from matrixgames.games.choices import Profile, pure, strategy_from_weights
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.sequence_form import sequence_form
from matrixgames.games.tree import GameTree
from matrixgames.solvers.lp.tableau import SMALL, Tableau
from matrixgames.solvers.lp.vertex import Vertex
from matrixgames.solvers.zero_sum import floating

if TYPE_CHECKING:
    from matrixgames.solvers.lp.folding import Folding


@dataclass(frozen=True)
class Found(Candidate):
    certificate: Any = None

    @property
    def profile(self) -> Profile:
        return self.profiles[0]

    @staticmethod
    def checked(game: Game, profile: Profile, method: str) -> "Found":
        return Found(method, (profile,), {}, certify_equilibrium(game, profile))


def solve(game: Game, plain: bool = False) -> Found:
    """A matrix, or a tree with perfect recall and no shared nodes. `plain` forces the Pyomo program."""
    if isinstance(game, MatrixGame) and not plain and (found := _without_floats(game)):
        return found
    from matrixgames.solvers.lp import programs, repair

    if isinstance(game, MatrixGame):
        program = programs.matrix_program(game.A)
    else:
        program = programs.sequence_program(sequence_form(game))
    for method, guess, folding in _guesses(game, plain):
        with suppress(CheckError, ZeroDivisionError):
            weights = repair.solution(folding.program if folding else program, guess.basis)
            return Found.checked(game, _profile(game, *weights, folding), method)
    basis = repair.optimal_basis(program, guess.basis)
    return Found.checked(
        game, _profile(game, *repair.solution(program, basis)), f"{method}, repaired exactly"
    )


def solve_roughly(game: Game, plain: bool) -> Found | None:
    """Floating-point strategies whose exact bounds lie within `floating.GAP`, if any are found."""
    for method, guess, folding in _guesses(game, plain):
        profile = _profile(game, _on_grid(guess.row), _on_grid(guess.column), folding)
        certificate = certify(game, profile)
        if sum(certificate.regrets) < Fraction(floating.GAP) * _payoff_range(game):
            return Found(method, (profile,), {}, certificate)
    return None


def _on_grid(weights: np.ndarray) -> list[int]:
    weights = np.maximum(weights, 0)
    return [round(weight) for weight in (weights * (2**50 / (weights.max() or 1))).tolist()]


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


def _guesses(game: Game, plain: bool) -> Iterator[tuple[str, Vertex, "Folding | None"]]:
    """The quickest first. The last one is never folded."""
    if isinstance(game, MatrixGame):
        yield from ((method, guess, None) for method, guess in floating.guesses(game.A.floats(), plain))
        return
    from matrixgames.solvers.lp import folding, highs, programs

    program = programs.sequence_program(sequence_form(game))
    if plain:
        from matrixgames.solvers.lp import models

        yield "sequence-form lp", highs.solve_linear(models.sequence_form(program)), None
        return
    if folded := folding.fold(program):
        yield "folded sequence-form simplex", highs.bulk_sequence_form(folded.program), folded
    yield "sequence-form simplex", highs.bulk_sequence_form(program), None


def _profile(game: Game, duals: list, values: list, folding: "Folding | None" = None) -> Profile:
    """The strategies that a solution of the game's program stands for."""
    if folding:
        duals, values = folding.unfolded(duals, values)
    first, second = duals, values
    if isinstance(game, GameTree):
        first, second = (
            sequence_form(game).action_weights(0, values),
            sequence_form(game).action_weights(1, duals),
        )
    return strategy_from_weights(game.infosets[0], first), strategy_from_weights(game.infosets[1], second)


def _payoff_range(game: Game) -> Fraction:
    if isinstance(game, MatrixGame):
        return game.A.range
    payoffs = [first for first, _ in game.outcomes]
    return max(payoffs) - min(payoffs)
