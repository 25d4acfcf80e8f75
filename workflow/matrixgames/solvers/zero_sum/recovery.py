"""Exact optimal strategies, from the bases at which floating-point methods end."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.learning import regret_matching
from matrixgames.learning.run import Run
from matrixgames.runtime import progress
from matrixgames.solvers.lp import exact_simplex
from matrixgames.solvers.lp.programs import Basis, Point
from matrixgames.solvers.zero_sum.matrix_program import MatrixProgram
from matrixgames.solvers.zero_sum.tree_program import TreeProgram

# The floating-point methods that are tried on a game, and the best that they have found so far.

SELF_PLAY_WORK = 200_000_000  # iterations times payoffs

Formulation = MatrixProgram | TreeProgram


@dataclass(frozen=True)
class Attempt:
    """Where a method ended."""

    method: str
    formulation: Formulation
    point: Point

    @cached_property
    def rounded(self) -> Candidate:
        return Candidate(self.method, (self.formulation.rounded(self.point),))

    @cached_property
    def gap(self) -> Fraction:
        """The distance between the exact bounds that the rounded strategies give."""
        return sum(certify(self.formulation.game, self.rounded.profiles[0]).regrets, exact.ZERO)


def formulated(game: ExplicitGame) -> Formulation:
    return MatrixProgram(game) if isinstance(game, MatrixGame) else TreeProgram(game)


def quickest_first(whole: Formulation, pyomo: bool) -> Iterator[Attempt]:
    """Try one method after another. The last one ends at a basis of the whole program.

    Under a time limit the best attempt so far is kept on offer.
    """
    made: list[Attempt] = []
    if whole.is_slow:
        progress.offer(lambda: _best_so_far(made, _self_play(whole)))
    for method, formulation, point in whole.search(pyomo):
        attempt = Attempt(method, formulation, point)
        progress.offer(partial(_best_so_far, made, attempt))
        yield attempt


def _best_so_far(made: list[Attempt], latest: Attempt) -> Candidate:
    """Add an attempt to those made, and return the strategies with the closest bounds."""
    made.append(latest)
    return (min(made, key=lambda attempt: attempt.gap) if len(made) > 1 else latest).rounded


def _self_play(formulation: Formulation) -> Attempt:
    """Run predictive CFR+ briefly, for fair bounds at once. The other methods give nothing until they end."""
    iterations = max(SELF_PLAY_WORK // formulation.payoff_count, 20)
    players = regret_matching.begin_predictive(formulation.game, Run(iterations=iterations))
    while players.iteration < iterations:
        players.advance(iterations)
    return Attempt("self-play", formulation, formulation.point(players.plans()))


def exact_optimum(game: ExplicitGame, pyomo: bool) -> Candidate:
    """Take the first method whose basis passes the exact check. If none does, repair the closest."""
    whole = formulated(game)
    failed: list[tuple[Attempt, Basis]] = []
    for attempt in quickest_first(whole, pyomo):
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
    formulation = formulated(game)
    return _if_optimal(formulation, basis) or formulation.repaired(basis)


def _if_optimal(formulation: Formulation, basis: Basis) -> Profile | None:
    progress.report(f"solving {len(basis.rows):,} equations exactly")
    try:
        profile = formulation.profile(*exact_simplex.solution(formulation.program(), basis))
        return profile if certify(formulation.game, profile).is_equilibrium else None
    except (CheckError, ZeroDivisionError):  # a negative probability, or a singular basis
        return None
