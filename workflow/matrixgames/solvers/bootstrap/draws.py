"""Solve and check each draw of a bootstrap."""

import numpy as np

from matrixgames.checks.bootstrap import DIGITS, are_optimal
from matrixgames.core.errors import CheckError
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.games.matrices.records import RecordedGame
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.bootstrap.resampling import Sample
from matrixgames.solvers.zero_sum import optimum
from matrixgames.solvers.zero_sum.compiled_simplex import minimax

NUMBERS_AT_ONCE = 1_000_000  # in a batch of draws, between which there is progress and Ctrl-C


def solved_draws(game: RecordedGame, draws: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each draw's value and both of its optimal mixes. They depend on the game and the seed alone."""
    sample, random = Sample.of(game), np.random.default_rng(seed)
    longest = max((len(pair.counts) for pair in sample.pairs), default=0)
    batch = max(1, NUMBERS_AT_ONCE // (game.shape[0] * game.shape[1] + longest))
    parts = []
    for start in range(0, draws, batch):
        progress.report(f"draw {start:,} of {draws:,}")
        matrices = sample.matrices(min(batch, draws - start), random)
        rows, columns = _optima(matrices, random)
        parts.append((np.einsum("ki,kij,kj->k", rows, matrices, columns), rows, columns))
    values, rows, columns = map(np.concatenate, zip(*parts))
    if game.plays.is_symmetric:  # the value is a tie's, and what is optimal for one player is so for both
        values, columns = np.zeros(draws), rows
    return float(sample.centre) + float(sample.unit) * values, rows, columns


def _optima(matrices: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Solve each matrix with its strategies in a new order, since of several optima the first would win."""
    draws, *shape = matrices.shape
    row_orders, column_orders = (random.random((draws, side)).argsort(axis=1) for side in shape)
    rows, columns = (own.round(DIGITS) for own in _simplex_each(matrices, row_orders, column_orders))
    for k in np.flatnonzero(~are_optimal(matrices, rows, columns)):  # too ill-conditioned for floats
        (profile,) = optimum.solve(matrix_game(matrices[k])).profiles
        rows[k], columns[k] = (np.array(own, dtype=float).round(DIGITS) for own in profile)
    if not are_optimal(matrices, rows, columns).all():
        raise CheckError("the solution of a draw is not optimal")
    return rows, columns


@kernel
def _simplex_each(
    matrices: np.ndarray, row_orders: np.ndarray, column_orders: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    draws, m, n = matrices.shape
    rows, columns = np.empty((draws, m)), np.empty((draws, n))
    shuffled, row, column = np.empty((m, n)), np.empty(m), np.empty(n)
    for k in range(draws):
        for i in range(m):
            for j in range(n):
                shuffled[i, j] = matrices[k, row_orders[k, i], column_orders[k, j]]
        minimax(shuffled, row, column)
        for i in range(m):
            rows[k, row_orders[k, i]] = row[i]
        for j in range(n):
            columns[k, column_orders[k, j]] = column[j]
    return rows, columns
