"""Optimal strategies of constant-sum games: matrices, and trees with perfect recall and no shared nodes.

`pyomo` asks for the textbook program, stated in Pyomo, in place of every quicker method.
"""

from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.core.errors import notice
from matrixgames.games.choices import pure
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.solvers.lp.tableau import SMALL, Tableau


def solve(game: ExplicitGame, pyomo: bool = False) -> Candidate:
    if isinstance(game, MatrixGame) and not pyomo and (found := _without_floats(game)):
        return found
    from matrixgames.solvers.zero_sum import recovery

    return recovery.exact_optimum(game, pyomo)


def solve_roughly(game: ExplicitGame, pyomo: bool = False) -> Candidate | None:
    """Strategies whose exact bounds lie within `floating.GAP`. None, with a notice, if floats find none."""
    if isinstance(game, MatrixGame) and not pyomo and (found := _without_floats(game)):
        return found
    from matrixgames.solvers.zero_sum import attempts, floating

    widest = Fraction(floating.GAP) * _payoff_range(game)
    for attempt in attempts.quickest_first(game, pyomo):
        if attempt.gap <= widest:
            return attempt.rounded
    message = (
        "floating point cannot bring this game's bounds together, so it is solved exactly; "
        "that can take long, and a time limit gives bounds sooner"
    )
    notice(message)
    return None


def _without_floats(game: MatrixGame) -> Candidate | None:
    m, n = game.shape
    if m * n <= SMALL:
        rows, columns = range(m), range(m, m + n)
        best = Tableau.at_origin(game.A.positive().tolist(), [*columns], [*rows], [-1] * n).optimised()
        return Candidate("integer pivoting", ((best.dual_mix(rows), best.mix(columns)),))
    floors, ceilings = game.A.numerators.min(axis=1), game.A.numerators.max(axis=0)
    if floors.max() == ceilings.min():
        return Candidate("saddle point", ((pure(m, floors.argmax()), pure(n, ceilings.argmin())),))
    return None


def _payoff_range(game: ExplicitGame) -> Fraction:
    if isinstance(game, MatrixGame):
        return game.A.range
    payoffs = [first for first, _ in game.outcomes]
    return max(payoffs) - min(payoffs)
