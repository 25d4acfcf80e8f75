"""Optimal (minimax) strategies of a constant-sum matrix, or of a constant-sum tree with perfect recall.

A small matrix is solved by the simplex method in integers. A larger game is solved in floating point
(`matrix_program`, `tree_program`), and the exact answer is recovered from the basis (`recovery`). Those
modules are slow to load, so they are imported only for a game that needs them.

Reference: von Neumann (1928), "Zur Theorie der Gesellschaftsspiele".
"""

from matrixgames.checks.candidate import Candidate
from matrixgames.core.errors import notice
from matrixgames.games.choices import pure
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.solvers.lp.tableau import SMALL, Tableau


def solve(game: ExplicitGame, pyomo: bool = False) -> Candidate:
    """Find exactly optimal strategies. A tree must share no nodes.

    `pyomo` asks for the textbook program in `lp.models`, in place of every quicker method.

    Example:
        >>> from matrixgames.games.inputs.arrays import matrix_game
        >>> x, y = solve(matrix_game([[3, -1], [-2, 1]])).profiles[0]
        >>> print(*x, "against", *y)
        3/7 4/7 against 2/7 5/7
    """
    if not pyomo and (candidate := _solve_without_floats(game)):
        return candidate
    from matrixgames.solvers.zero_sum import recovery

    return recovery.exact_optimum(game, pyomo)


def solve_roughly(game: ExplicitGame, pyomo: bool = False) -> Candidate | None:
    """Find strategies whose exact bounds on the value nearly meet, or give a notice and return None."""
    if not pyomo and (candidate := _solve_without_floats(game)):
        return candidate
    from matrixgames.solvers.zero_sum import recovery

    if not (candidate := recovery.rounded_optimum(game, pyomo)):
        notice(
            "floating point cannot bring this game's bounds together, so it is solved exactly; "
            "that can take long, and a time limit gives bounds sooner"
        )
    return candidate


def _solve_without_floats(game: ExplicitGame) -> Candidate | None:
    """Solve a matrix that is small or has a saddle point, and return None for any other game."""
    if not isinstance(game, MatrixGame):
        return None
    m, n = game.shape
    if m * n <= SMALL:
        # Maximise sum(y) subject to A y <= 1, for a positive A. The dual solution is the row player's.
        rows, columns = range(m), range(m, m + n)
        optimal = Tableau.at_origin(game.A.positive().tolist(), [*columns], [*rows], [-1] * n).optimised()
        return Candidate("integer pivoting", ((optimal.dual_mix(rows), optimal.mix(columns)),))
    row_minima, column_maxima = game.A.numerators.min(axis=1), game.A.numerators.max(axis=0)
    if row_minima.max() == column_maxima.min():
        return Candidate("saddle point", ((pure(m, row_minima.argmax()), pure(n, column_maxima.argmin())),))
    return None
