"""Payoff matrices drawn from a game's plays, pair by pair and with replacement."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from matrixgames.games.matrices.records import TIE, RecordedGame

# With fewer plays than this for each outcome, picking plays is quicker than drawing each outcome's count.
PLAYS_PER_OUTCOME = 8


@dataclass(frozen=True)
class Pair:
    """The plays of one pair of strategies."""

    cell: tuple[int, int]
    outcomes: np.ndarray  # the first player's distinct payoffs, in order
    counts: np.ndarray

    def sums(self, draws: int, random: np.random.Generator) -> np.ndarray:
        """For each draw, add up as many plays as there were."""
        plays = int(self.counts.sum())
        if plays < PLAYS_PER_OUTCOME * len(self.counts):
            return random.choice(np.repeat(self.outcomes, self.counts), (draws, plays)).sum(axis=1)
        return (random.multinomial(plays, self.counts / plays, draws) * self.outcomes).sum(axis=1)


@dataclass(frozen=True)
class Sample:
    """A game's plays in floats. A payoff x stands as (x - centre) / unit, so that floats lose least."""

    game: RecordedGame
    pairs: list[Pair]
    centre: Fraction
    unit: Fraction

    @classmethod
    def of(cls, game: RecordedGame) -> "Sample":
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
                pairs.append(Pair(cell, outcomes, np.add.reduceat(plays.counts[lines], starts)))
        return cls(game, pairs, Fraction(centre, scale), Fraction(unit, scale))

    def matrices(self, draws: int, random: np.random.Generator) -> np.ndarray:
        """Draw a stack of matrices. A tie stands as 0, so the prior's ties add to the count alone."""
        stack, plays = np.zeros((draws, *self.game.shape)), self.game.plays
        for pair in self.pairs:
            stack[:, *pair.cell] = pair.sums(draws, random) / float(int(pair.counts.sum()) + plays.prior)
        return stack - stack.transpose(0, 2, 1) if plays.is_symmetric else stack
