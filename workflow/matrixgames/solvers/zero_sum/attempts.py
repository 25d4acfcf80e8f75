"""The floating-point methods that are tried on a game, and the best that they have found so far."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify
from matrixgames.core import exact
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.learning import predictive_cfr
from matrixgames.learning.run import Run
from matrixgames.runtime import progress
from matrixgames.solvers.lp.vertex import Point
from matrixgames.solvers.zero_sum.matrix_program import MatrixProgram
from matrixgames.solvers.zero_sum.tree_program import TreeProgram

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
    players = predictive_cfr.begin(formulation.game, Run(iterations=iterations))
    while players.iteration < iterations:
        players.advance(iterations)
    return Attempt("self-play", formulation, formulation.point(players.plans()))
