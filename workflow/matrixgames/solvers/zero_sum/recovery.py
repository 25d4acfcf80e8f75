"""Turn floating-point solutions of a constant-sum game into strategies that pass the exact check.

The floating-point methods are tried one after another, the quickest first. For an exact answer, the linear
equations at a method's basis are solved exactly. If no basis is optimal, the closest one is repaired. For
bounds alone, it is enough to round a method's solution.
"""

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
from matrixgames.learning import rules
from matrixgames.learning.run import Run
from matrixgames.runtime import progress
from matrixgames.solvers.lp import exact_simplex
from matrixgames.solvers.lp.programs import Basis, Point
from matrixgames.solvers.zero_sum.matrix_program import GAP, MatrixProgram
from matrixgames.solvers.zero_sum.tree_program import TreeProgram

SELF_PLAY_WORK = 200_000_000  # iterations times payoffs

Formulation = MatrixProgram | TreeProgram


@dataclass(frozen=True)
class Attempt:
    """The point at which a floating-point method ended."""

    method: str
    formulation: Formulation
    point: Point

    @cached_property
    def rounded(self) -> Candidate:
        """Exact strategies close to the point."""
        return Candidate(self.method, (self.formulation.rounded(self.point),))

    @cached_property
    def gap(self) -> Fraction:
        """The duality gap: the distance between the exact bounds that the rounded strategies give."""
        return sum(certify(self.formulation.game, self.rounded.profiles[0]).regrets, exact.ZERO)


def exact_optimum(game: ExplicitGame, pyomo: bool) -> Candidate:
    """Take the first method whose basis passes the exact check. If none does, repair the closest."""
    formulation = _formulate(game)
    failures: list[tuple[Attempt, Basis]] = []
    for attempt in _attempts(formulation, pyomo):
        if (basis := attempt.point.basis) is None:
            continue
        if profile := _profile_if_optimal(formulation, basis):
            return Candidate(attempt.method, (profile,))
        failures.append((attempt, basis))
    closest, basis = min(failures, key=lambda failure: failure[0].gap)
    return Candidate(f"{closest.method}, repaired exactly", (formulation.repaired(basis),))


def rounded_optimum(game: ExplicitGame, pyomo: bool) -> Candidate | None:
    """Take the first method whose bounds lie within GAP of the payoff range, if there is one."""
    formulation = _formulate(game)
    widest = Fraction(GAP) * formulation.payoff_range
    return next((attempt.rounded for attempt in _attempts(formulation, pyomo) if attempt.gap <= widest), None)


def from_basis(game: ExplicitGame, basis: Basis) -> Profile:
    """Find exactly optimal strategies from a basis that floats suggest. A wrong one is repaired."""
    formulation = _formulate(game)
    return _profile_if_optimal(formulation, basis) or formulation.repaired(basis)


def _formulate(game: ExplicitGame) -> Formulation:
    return MatrixProgram(game) if isinstance(game, MatrixGame) else TreeProgram(game)


def _profile_if_optimal(formulation: Formulation, basis: Basis) -> Profile | None:
    progress.report(f"solving {len(basis.rows):,} equations exactly")
    try:
        profile = formulation.profile(*exact_simplex.weights(formulation.program(), basis))
        return profile if certify(formulation.game, profile).is_equilibrium else None
    except (CheckError, ZeroDivisionError):  # a negative probability, or a singular basis
        return None


def _attempts(formulation: Formulation, pyomo: bool) -> Iterator[Attempt]:
    """Try one method after another. The last one ends at a basis.

    Under a time limit, the best attempt so far is kept on offer as the answer.
    """
    earlier: list[Attempt] = []
    if formulation.is_slow:
        progress.offer(lambda: _best_so_far(earlier, _self_play(formulation)))
    for method, point in formulation.search(pyomo):
        attempt = Attempt(method, formulation, point)
        progress.offer(partial(_best_so_far, earlier, attempt))
        yield attempt


def _best_so_far(attempts: list[Attempt], latest: Attempt) -> Candidate:
    """Add an attempt to the list, and return the strategies with the closest bounds."""
    attempts.append(latest)
    return (min(attempts, key=lambda attempt: attempt.gap) if len(attempts) > 1 else latest).rounded


def _self_play(formulation: Formulation) -> Attempt:
    """Run predictive CFR+ briefly, for fair bounds at once. The other methods give nothing until they end."""
    iterations = max(SELF_PLAY_WORK // formulation.payoff_count, 20)
    players = rules.begin_predictive(formulation.game, Run(iterations=iterations))
    while players.iteration < iterations:
        players.advance(iterations)
    return Attempt("self-play", formulation, formulation.point(players.plans()))
