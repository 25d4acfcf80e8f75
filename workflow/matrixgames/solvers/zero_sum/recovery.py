"""Exact optimal strategies, from the bases at which floating-point methods end."""

from dataclasses import replace

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.lp import precise, repair
from matrixgames.solvers.lp.matrices import Dense
from matrixgames.solvers.lp.tableau import SMALL
from matrixgames.solvers.lp.vertex import Basis
from matrixgames.solvers.zero_sum import attempts
from matrixgames.solvers.zero_sum.formulations import Formulation, OfMatrix

PRECISE_BITS = (256, 1024, 4096)
PRECISE_CELLS = 100_000  # in a larger matrix, setting up a long tableau costs more than many exact pivots


def exact_optimum(game: ExplicitGame, pyomo: bool) -> Candidate:
    failed: list[tuple[attempts.Attempt, Basis]] = []
    for attempt in attempts.quickest_first(game, pyomo):
        if (basis := attempt.point.basis) is not None:
            if profile := _if_optimal(attempt.formulation, basis):
                return Candidate(attempt.method, (profile,))
            failed.append((attempt, basis))
    unfolded = [pair for pair in failed if pair[0].formulation == attempt.formulation]
    closest, basis = min(unfolded, key=lambda pair: pair[0].gap)
    return Candidate(f"{closest.method}, repaired exactly", (_repaired(closest.formulation, basis),))


def from_basis(game: MatrixGame, basis: Basis) -> Profile:
    """Exact optimal strategies, from a basis that floats suggest. A wrong one is repaired."""
    return _if_optimal(OfMatrix(game), basis) or _repaired(OfMatrix(game), basis)


def _if_optimal(formulation: Formulation, basis: Basis) -> Profile | None:
    progress.report(f"solving {len(basis.rows):,} equations exactly")
    try:
        profile = formulation.profile(*repair.solution(formulation.program(), basis))
        return profile if certify(formulation.game, profile).is_equilibrium else None
    except (CheckError, ZeroDivisionError):  # a negative probability, or a singular basis
        return None


def _repaired(formulation: Formulation, basis: Basis) -> Profile:
    game, program = formulation.game, formulation.program()
    if isinstance(game, MatrixGame) and SMALL < game.A.numerators.size <= PRECISE_CELLS:
        positive = game.A.positive().astype(object)
        level = replace(program, M=Dense(positive + positive.max()))  # the same bases, and no tiny entry
        for bits in PRECISE_BITS:
            basis = precise.likely_basis(level, basis, bits)
            if profile := _if_optimal(formulation, basis):
                return profile
    return formulation.profile(*repair.solution(program, repair.optimal_basis(program, basis)))
