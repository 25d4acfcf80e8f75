"""Exact optimal strategies of constant-sum games, as matrices and in sequence form."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from matrixgames import exact
from matrixgames.certify import Certificate, Game, certify, certify_equilibrium
from matrixgames.errors import CheckError
from matrixgames.games.choices import Profile, pure, strategy_from_weights
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.sequence_form import sequence_form
from matrixgames.games.tree import GameTree
from matrixgames.solvers import floating
from matrixgames.solvers.guess import Guess
from matrixgames.solvers.tableau import SMALL, Tableau

if TYPE_CHECKING:
    from matrixgames.solvers.programs import Program


@dataclass(frozen=True)
class Found:
    profile: Profile
    certificate: Certificate
    method: str

    @staticmethod
    def checked(game: Game, profile: Profile, method: str) -> "Found":
        return Found(profile, certify_equilibrium(game, profile), method)


def solve_matrix(game: MatrixGame, plain: bool = False) -> Found:
    """`plain` forces the Pyomo program."""
    m, n = game.shape
    if not plain:
        if m * n <= SMALL:
            rows, columns = range(m), range(m, m + n)
            best = Tableau.at_origin(game.A.positive().tolist(), [*columns], [*rows], [-1] * n).optimised()
            return Found.checked(game, (best.dual_mix(rows), best.mix(columns)), "integer pivoting")
        floors, ceilings = game.A.numerators.min(axis=1), game.A.numerators.max(axis=0)
        if floors.max() == ceilings.min():
            return Found.checked(game, (pure(m, floors.argmax()), pure(n, ceilings.argmin())), "saddle point")
    from matrixgames.solvers.programs import matrix_program

    return _made_exact(
        game,
        matrix_program(game.A),
        floating.guesses(game.A.floats(), plain),
        lambda duals, values: (exact.normalised(duals), exact.normalised(values)),
    )


def solve_tree(tree: GameTree, plain: bool = False, gap: Fraction | None = None) -> Found:
    """Of a tree with perfect recall. With `gap`, stop at HiGHS's answer if its bounds are that close."""
    from matrixgames.solvers import highs, programs

    form = sequence_form(tree)
    program = programs.sequence_program(form)
    if plain:
        from matrixgames.solvers import models

        method, guess = "sequence-form lp", highs.solve_linear(models.sequence_form(program))
    else:
        method, guess = "sequence-form simplex", highs.bulk_sequence_form(program)

    def behaviour(duals: list, values: list) -> Profile:
        first, second = form.action_weights(0, values), form.action_weights(1, duals)
        return strategy_from_weights(tree.infosets[0], first), strategy_from_weights(tree.infosets[1], second)

    if gap is not None:
        profile = behaviour(*([max(round(w * 2**50), 0) for w in ws.tolist()] for ws in (guess.row, guess.column)))
        certificate = certify(tree, profile)
        if sum(certificate.regrets) <= gap:
            return Found(profile, certificate, method)
    return _made_exact(tree, program, [(method, guess)], behaviour)


def _made_exact(
    game: Game, program: "Program", guesses: Iterable[tuple[str, Guess]], read: Callable[[list, list], Profile]
) -> Found:
    from matrixgames.solvers import repair

    for method, guess in guesses:
        try:
            return Found.checked(game, read(*repair.solution(program, guess.basis)), method)
        except (CheckError, ZeroDivisionError):
            continue
    basis = repair.optimal_basis(program, guess.basis)
    return Found.checked(game, read(*repair.solution(program, basis)), f"{method}, repaired exactly")
