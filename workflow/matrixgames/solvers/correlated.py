"""The correlated equilibrium of greatest total payoff, from the linear program `lp.models.correlated`.

Reference: Aumann (1974), "Subjectivity and Correlation in Randomized Strategies".
"""

import math

from matrixgames.checks.correlated import Table
from matrixgames.core import exact
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.solvers.lp import models, polyhedron


def greatest_total(game: MatrixGame) -> tuple[Table, list[Table]]:
    """Find the distribution over the cells, and each player's duals, as `check_correlated` takes them.

    Example:
        In this game of chicken, a mediator never tells both players to dare.

        >>> from matrixgames.games.inputs.arrays import matrix_game
        >>> distribution, _ = greatest_total(matrix_game([[6, 2], [7, 0]], [[6, 7], [2, 0]]))
        >>> print(*distribution[0], "and", *distribution[1])
        1/2 1/4 and 1/4 0
    """
    m, n = game.shape
    # Both players' payoffs become integers in one unit, with totals from 0 up. The duals stay the same.
    unit = math.lcm(*(payoffs.denominator for payoffs in game.payoffs))
    A, B = (payoffs.numerators.astype(object) * (unit // payoffs.denominator) for payoffs in game.payoffs)
    model = models.correlated((A - (A + B).min()).tolist(), B.tolist())
    optimum = polyhedron.solve_model(model, degenerate=True)
    in_order = iter(optimum.duals)
    duals: list[Table] = [
        [[exact.ZERO if k == i else next(in_order) for k in range(size)] for i in range(size)]
        for size in (m, n)
    ]
    return [list(optimum.point[i * n : (i + 1) * n]) for i in range(m)], duals
