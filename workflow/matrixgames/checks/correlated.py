"""Check a correlated equilibrium (Aumann, 1974), and that no other has a greater total payoff.

p[i][j] is the probability that a mediator recommends row i and column j. The row player obeys if, for all
rows i and k, the sum over j of p[i][j] (A[i][j] - A[k][j]) is not negative. The column player's incentive
constraints are alike.

The duals put a weight y[i][k] >= 0 on each of these constraints. By weak duality, no correlated equilibrium
has a greater total than the largest, over the cells, of

    A[i][j] + sum over k of y[i][k] (A[i][j] - A[k][j])  +  the same for the column player.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Pair
from matrixgames.games.matrices.matrix import MatrixGame

Table = Sequence[Sequence[Fraction]]


def check_correlated(game: MatrixGame, distribution: Table, duals: Sequence[Table]) -> Pair:
    """Return both players' payoffs, or raise CheckError. `duals` has each player's table y."""
    weights, scale = _in_integers(distribution, game.shape, "the distribution")
    if weights.sum() != scale:
        raise CheckError("the distribution does not add up to 1")
    if len(duals) != 2:
        raise CheckError("each player's incentives need a dual")
    A, B = game.payoffs
    first, row_bounds = _check_incentives(game, 0, A.numerators.astype(object), weights, duals[0])
    second, column_bounds = _check_incentives(game, 1, B.numerators.T.astype(object), weights.T, duals[1])
    payoffs = Fraction(first, scale * A.denominator), Fraction(second, scale * B.denominator)
    if (row_bounds / A.denominator + column_bounds.T / B.denominator).max() > sum(payoffs):
        raise CheckError("another correlated equilibrium may have a greater total payoff")
    return payoffs


def _check_incentives(
    game: MatrixGame, player: int, payoffs: np.ndarray, weights: np.ndarray, duals: Table
) -> tuple[int, np.ndarray]:
    """Check that one player, whose strategies are the rows, does best by obeying.

    Return that player's weighted payoff, and that player's part of the dual bound in each cell.
    """
    earned = weights @ payoffs.T  # earned[i, k] is the weighted payoff of playing k when told to play i
    for i, label in enumerate(game.infosets[player][0].actions):
        if earned[i].max() > earned[i, i]:
            raise CheckError(f"{game.players[player]} gains by disobeying when told to play {label}")
    y, scale = _in_integers(duals, earned.shape, "a dual")
    bounds = (scale + y.sum(axis=1, keepdims=True)) * payoffs - y @ payoffs
    return earned.trace(), bounds * Fraction(1, scale)


def _in_integers(table: Table, shape: tuple[int, ...], name: str) -> tuple[np.ndarray, int]:
    """Check a table's shape and signs, and return its numerators and their denominator."""
    if [len(row) for row in table] != [shape[1]] * shape[0]:
        raise CheckError(f"{name} does not fit the game")
    numerators, scale = exact.over_common_denominator([entry for row in table for entry in row])
    if min(numerators) < 0:
        raise CheckError(f"{name} has a negative entry")
    return np.array(numerators, dtype=object).reshape(shape), scale
