"""The bootstrap of a game from records: many games drawn from its plays, each solved in floats.

A draw takes, for each pair of strategies, as many of its plays as it had, with replacement. A prior is fitted
again to each draw. With a prior, the plays are drawn from the pair's own and one more, which is won at the
fit's share. Otherwise a strategy that won its only play would win it in every draw.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from matrixgames.checks.bootstrap import DIGITS, Draws, are_optimal
from matrixgames.core.errors import CheckError
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.games.matrices.records import PRIOR_SCALE, TIE, RecordedGame
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.lp.compiled_simplex import minimax
from matrixgames.solvers.zero_sum import optimum

NUMBERS_AT_ONCE = 1_000_000  # in a batch of draws, between which there is progress and Ctrl-C
# With fewer plays than this for each outcome, picking plays is quicker than drawing each outcome's count.
PLAYS_PER_OUTCOME = 8


def solved_draws(game: RecordedGame, draws: int, seed: int) -> Draws:
    """Draw so many games, and solve each. The result depends on the game and the seed alone."""
    sample, random = _Sample.of(game), np.random.default_rng(seed)
    longest = max((len(pair.counts) for pair in sample.pairs), default=0)
    batch = max(1, NUMBERS_AT_ONCE // (game.shape[0] * game.shape[1] + longest))
    parts = []
    for start in range(0, draws, batch):
        progress.report(f"draw {start:,} of {draws:,}")
        matrices = sample.matrices(min(batch, draws - start), random)
        rows, columns = _optima(matrices, random)
        if game.plays.is_symmetric:  # what is optimal for one player is so for both
            columns = rows
        by_row, by_column = (
            np.einsum("kij,kj->ki", matrices, columns),
            np.einsum("ki,kij->kj", rows, matrices),
        )
        parts.append((rows, columns, by_row, by_column))
    rows, columns, by_row, by_column = map(np.concatenate, zip(*parts))
    values = np.zeros(draws) if game.plays.is_symmetric else (rows * by_row).sum(axis=1)
    values, by_row, by_column = map(sample.payoffs, (values, by_row.round(DIGITS), by_column.round(DIGITS)))
    return Draws(values, rows, columns, by_row, by_column)


@dataclass(frozen=True)
class _Pair:
    """The plays of one pair of strategies."""

    cell: tuple[int, int]
    outcomes: np.ndarray  # the first player's payoffs
    counts: np.ndarray
    plays: int  # their sum, without the play that a prior adds

    def with_play(self, loss_and_win: list[float], share: float) -> "_Pair":
        """Add one play to draw from, of which this share is won."""
        outcomes, counts = np.r_[self.outcomes, loss_and_win], np.r_[self.counts, 1 - share, share]
        return _Pair(self.cell, outcomes, counts, self.plays)

    def sums(self, draws: int, random: np.random.Generator) -> np.ndarray:
        """For each draw, add up as many plays as there were."""
        if self.counts.sum() == self.plays < PLAYS_PER_OUTCOME * len(self.counts):
            return random.choice(np.repeat(self.outcomes, self.counts), (draws, self.plays)).sum(axis=1)
        chances = self.counts / self.counts.sum()
        return (random.multinomial(self.plays, chances, draws) * self.outcomes).sum(axis=1)


@dataclass(frozen=True)
class _Sample:
    """A game's plays in floats. A payoff x stands as (x - centre) / unit, so that floats lose least."""

    game: RecordedGame
    pairs: list[_Pair]
    centre: Fraction
    unit: Fraction

    @classmethod
    def of(cls, game: RecordedGame) -> "_Sample":
        plays = game.plays
        payoffs, scale = plays.outcomes.numerators[:, 0].astype(object), plays.outcomes.denominator
        centre = TIE * scale if plays.are_shares else sorted(payoffs)[len(payoffs) // 2]
        unit = max(abs(payoffs.max() - centre), abs(payoffs.min() - centre)) or 1
        floats = ((payoffs - centre) / unit).astype(float)
        cells = plays.rows * game.shape[1] + plays.columns
        order = np.lexsort((floats, cells))  # so that the order of a file's lines makes no difference
        pairs = []
        for lines in np.split(order, np.flatnonzero(np.diff(cells[order])) + 1):
            lines = lines[plays.counts[lines] > 0]
            outcomes, starts = np.unique(floats[lines], return_index=True)
            if len(lines):
                cell = int(plays.rows[lines[0]]), int(plays.columns[lines[0]])
                counts = np.add.reduceat(plays.counts[lines], starts)
                pairs.append(_Pair(cell, outcomes, counts, int(counts.sum())))
        if plays.prior:
            loss_and_win = [float(Fraction(end - centre, unit)) for end in (0, scale)]
            shares = plays.prior_shares(plays.wins(game.shape)) / PRIOR_SCALE
            pairs = [pair.with_play(loss_and_win, shares[pair.cell]) for pair in pairs]
        return cls(game, pairs, Fraction(centre, scale), Fraction(unit, scale))

    def payoffs(self, scaled: np.ndarray) -> np.ndarray:
        """Turn scaled numbers back into the first player's payoffs."""
        return float(self.centre) + float(self.unit) * scaled

    def matrices(self, draws: int, random: np.random.Generator) -> np.ndarray:
        """Draw a stack of matrices of scaled mean payoffs."""
        sums, plays = np.zeros((draws, *self.game.shape)), self.game.plays
        for pair in self.pairs:
            sums[:, *pair.cell] = pair.sums(draws, random)
        if plays.is_symmetric:
            sums -= sums.transpose(0, 2, 1).copy()
        counts, prior = plays.per_pair(self.game.shape), float(plays.prior)
        if not prior:
            return sums / np.maximum(counts, 1)  # a symmetric game has no plays on its diagonal
        centre, unit = float(self.centre), float(self.unit)
        predicted = plays.prior_shares(centre * counts + unit * sums) / PRIOR_SCALE
        return (sums + prior * (predicted - centre) / unit) / (counts + prior)


def _optima(matrices: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Solve each matrix with its strategies in a new order, since of several optima the first would win."""
    draws, *shape = matrices.shape
    row_orders, column_orders = (random.random((draws, side)).argsort(axis=1) for side in shape)
    rows, columns = (mixes.round(DIGITS) for mixes in _simplex_each(matrices, row_orders, column_orders))
    for k in np.flatnonzero(~are_optimal(matrices, rows, columns)):  # too ill-conditioned for floats
        (profile,) = optimum.solve(matrix_game(matrices[k])).profiles
        rows[k], columns[k] = (np.array(mixes, dtype=float).round(DIGITS) for mixes in profile)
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
