"""Optimal strategies of constant-sum games: matrices, and trees with perfect recall and no shared nodes.

`pyomo` asks for the textbook program, stated in Pyomo, in place of every quicker method. The floating-point
methods load flint, so they are imported only for a game that needs them.
"""

from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.core.errors import notice
from matrixgames.games.choices import pure
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.solvers.lp.tableau import SMALL, Tableau


def solve(game: ExplicitGame, pyomo: bool = False) -> Candidate:
    """Find exactly optimal strategies."""
    if not pyomo and (found := _without_floats(game)):
        return found
    from matrixgames.solvers.zero_sum import recovery

    return recovery.exact_optimum(game, pyomo)


def solve_roughly(game: ExplicitGame, pyomo: bool = False) -> Candidate | None:
    """Find strategies whose exact bounds lie within `floating.GAP`, or give a notice and return None."""
    if not pyomo and (found := _without_floats(game)):
        return found
    from matrixgames.solvers.zero_sum import matrix_program, recovery

    whole = recovery.formulated(game)
    widest = Fraction(matrix_program.GAP) * whole.payoff_range
    for attempt in recovery.quickest_first(whole, pyomo):
        if attempt.gap <= widest:
            return attempt.rounded
    notice(
        "floating point cannot bring this game's bounds together, so it is solved exactly; "
        "that can take long, and a time limit gives bounds sooner"
    )
    return None


def _without_floats(game: ExplicitGame) -> Candidate | None:
    """Solve a matrix that is small or has a saddle point, and return None for any other game."""
    if not isinstance(game, MatrixGame):
        return None
    m, n = game.shape
    if m * n <= SMALL:
        rows, columns = range(m), range(m, m + n)
        best = Tableau.at_origin(game.A.positive().tolist(), [*columns], [*rows], [-1] * n).optimised()
        return Candidate("integer pivoting", ((best.dual_mix(rows), best.mix(columns)),))
    floors, ceilings = game.A.numerators.min(axis=1), game.A.numerators.max(axis=0)
    if floors.max() == ceilings.min():
        return Candidate("saddle point", ((pure(m, floors.argmax()), pure(n, ceilings.argmin())),))
    return None
