"""Exact optimal strategies, from the bases at which floating-point methods end."""

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile
from matrixgames.games.forms import ExplicitGame
from matrixgames.runtime import progress
from matrixgames.solvers.lp import repair
from matrixgames.solvers.lp.vertex import Basis
from matrixgames.solvers.zero_sum import attempts
from matrixgames.solvers.zero_sum.attempts import Attempt, Formulation


def exact_optimum(game: ExplicitGame, pyomo: bool) -> Candidate:
    """Take the first method whose basis passes the exact check. If none does, repair the closest."""
    whole = attempts.formulated(game)
    failed: list[tuple[Attempt, Basis]] = []
    for attempt in attempts.quickest_first(whole, pyomo):
        if (basis := attempt.point.basis) is None:
            continue
        if profile := _if_optimal(attempt.formulation, basis):
            return Candidate(attempt.method, (profile,))
        if attempt.formulation is whole:  # a symmetry is only a guess, so its program is not worth repair
            failed.append((attempt, basis))
    closest, basis = min(failed, key=lambda pair: pair[0].gap)
    return Candidate(f"{closest.method}, repaired exactly", (whole.repaired(basis),))


def from_basis(game: ExplicitGame, basis: Basis) -> Profile:
    """Exact optimal strategies, from a basis that floats suggest. A wrong one is repaired."""
    formulation = attempts.formulated(game)
    return _if_optimal(formulation, basis) or formulation.repaired(basis)


def _if_optimal(formulation: Formulation, basis: Basis) -> Profile | None:
    progress.report(f"solving {len(basis.rows):,} equations exactly")
    try:
        profile = formulation.profile(*repair.solution(formulation.program(), basis))
        return profile if certify(formulation.game, profile).is_equilibrium else None
    except (CheckError, ZeroDivisionError):  # a negative probability, or a singular basis
        return None
