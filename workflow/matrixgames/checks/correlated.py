"""A correlated equilibrium: nobody gains by disobeying, and by a dual no other has a greater total."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Pair
from matrixgames.games.matrices.matrix import MatrixGame

Table = Sequence[Sequence[Fraction]]


def check_correlated(game: MatrixGame, distribution: Table, prices: Sequence[Table]) -> Pair:
    """Return both players' payoffs, or raise CheckError.

    `prices[player][told][instead]` is the dual of that player's incentive to obey.
    """
    weights, scale = _integers(distribution, game.shape, "the distribution")
    if weights.sum() != scale:
        raise CheckError("the distribution does not add up to 1")
    if len(prices) != 2:
        raise CheckError("each player's incentives need a dual")
    A, B = game.payoffs
    first, row_ceilings = _obeyed(game, 0, A.numerators.astype(object), weights, prices[0])
    second, column_ceilings = _obeyed(game, 1, B.numerators.T.astype(object), weights.T, prices[1])
    payoffs = Fraction(first, scale * A.denominator), Fraction(second, scale * B.denominator)
    if (row_ceilings / A.denominator + column_ceilings.T / B.denominator).max() > sum(payoffs):
        raise CheckError("another correlated equilibrium may have a greater total payoff")
    return payoffs


def _obeyed(
    game: MatrixGame, player: int, payoffs: np.ndarray, weights: np.ndarray, prices: Table
) -> tuple[int, np.ndarray]:
    """Check that one player, whose strategies are the rows, does best by obeying.

    Return that player's weighted payoff, and each cell's payoff with the priced incentives added.
    """
    gains = weights @ payoffs.T  # of each strategy (columns), when told each (rows)
    for told, label in enumerate(game.infosets[player][0].actions):
        if gains[told].max() > gains[told, told]:
            raise CheckError(f"{game.players[player]} gains by disobeying when told to play {label}")
    duals, scale = _integers(prices, gains.shape, "a dual")
    ceilings = (scale + duals.sum(axis=1, keepdims=True)) * payoffs - duals @ payoffs
    return gains.trace(), ceilings * Fraction(1, scale)


def _integers(table: Table, shape: tuple[int, ...], name: str) -> tuple[np.ndarray, int]:
    if [len(row) for row in table] != [shape[1]] * shape[0]:
        raise CheckError(f"{name} does not fit the game")
    numerators, scale = exact.over_common_denominator([entry for row in table for entry in row])
    if min(numerators) < 0:
        raise CheckError(f"{name} has a negative entry")
    return np.array(numerators, dtype=object).reshape(shape), scale
