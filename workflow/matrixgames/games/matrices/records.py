"""A matrix game whose payoffs are the means of recorded plays. It keeps the plays, for their uncertainty.

A prior of N adds N plays to each pair, at the share that a fit of all plays predicts. The fit is the model of
Bradley and Terry, "Rank Analysis of Incomplete Block Designs", 1952: each strategy has a strength, and

    share(i, j) = 1 / (1 + exp(strength[j] - strength[i])).

The strengths maximise the likelihood. Each strategy is also given one tie against an average opponent, of
strength 0, so that the maximum exists even for one that never won or never played.
"""

import json
import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError, InputError, quoted
from matrixgames.documents.display import Row
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import PLAYERS, MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs

TIE = Fraction(1, 2)  # as a share of a win
PRIOR_SCALE = 10_000  # the prior's shares are rounded to four decimals
AVERAGE_ELO, ELO_PER_STRENGTH = 1500, 400 / math.log(10)
NEWTON_STEPS = 5_000  # about ten will do, unless records are very one-sided


@dataclass(frozen=True, eq=False)
class Plays:
    """A tally. Each of its lines is a row, a column, an outcome, and how often those came together."""

    rows: np.ndarray
    columns: np.ndarray
    outcomes: Payoffs  # a row for each line: the first player's payoff, and in a general-sum game the other's
    counts: np.ndarray
    are_shares: bool = False  # an outcome is the share won: 1 for a win, 1/2 for a tie and 0 for a loss
    # Both players have the same strategies, and a play stands once, with its row before its column.
    is_symmetric: bool = False
    prior: Fraction = exact.ZERO  # the plays that are added to every pair
    prior_is_ties: bool = False  # as in results of format 3; else they end as the fit predicts

    def per_pair(self, shape: tuple[int, int]) -> np.ndarray:
        """Count the plays of each pair of strategies, without the prior's."""
        counts = np.zeros(shape, dtype=np.int64)
        np.add.at(counts, (self.rows, self.columns), self.counts)
        return counts + counts.T if self.is_symmetric else counts

    def wins(self, shape: tuple[int, int]) -> np.ndarray:
        """Add up the shares that each row won against each column, in floats and without the prior's."""
        shares = (self.outcomes.numerators[:, 0] / self.outcomes.denominator).astype(float)
        wins = np.zeros(shape)
        np.add.at(wins, (self.rows, self.columns), shares * self.counts)
        if self.is_symmetric:
            np.add.at(wins, (self.columns, self.rows), (1 - shares) * self.counts)
        return wins

    def prior_shares(self, wins: np.ndarray) -> np.ndarray:
        """Return the share of the prior's plays that each row wins, in units of 1 / PRIOR_SCALE.

        `wins` may be a stack of matrices, as in a bootstrap.
        """
        if self.prior_is_ties or not self.prior:
            return np.full(wins.shape, PRIOR_SCALE // 2)
        rows, columns = fitted_strengths(wins, self.per_pair(wins.shape[-2:]), self.is_symmetric)
        return np.rint(PRIOR_SCALE * _logistic(rows[..., :, None] - columns[..., None, :])).astype(np.int64)

    def means(self, shape: tuple[int, int], player: int) -> Payoffs:
        """Return the player's mean payoff in each cell. With no prior, each pair must have been played."""
        sums = np.zeros(shape, dtype=object)
        amounts = self.outcomes.numerators[:, player].astype(object) * self.counts.astype(object)
        np.add.at(sums, (self.rows, self.columns), amounts)
        counts, scale = self.per_pair(shape).astype(object), self.outcomes.denominator
        if self.prior:
            unit = self.prior.denominator * PRIOR_SCALE
            added = self.prior.numerator * self.prior_shares(self.wins(shape)).astype(object)
            sums, counts = sums * unit + added * scale, counts * unit + self.prior.numerator * PRIOR_SCALE
        totals = counts * scale
        if self.is_symmetric:  # a mean below the diagonal is 1 minus its mirror image above it
            sums = np.where(np.tri(*shape, dtype=bool), (totals - sums).T, sums)
            np.fill_diagonal(sums, TIE.numerator)
            np.fill_diagonal(totals, TIE.denominator)
        denominator = math.lcm(*set((totals // np.gcd(sums, totals)).flat))
        return Payoffs.of_integers(sums * denominator // totals, denominator)


def fitted_strengths(
    wins: np.ndarray, counts: np.ndarray, is_symmetric: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the Bradley-Terry strengths of the rows and of the columns, for one matrix or a stack."""
    if is_symmetric:
        strengths = _bradley_terry(wins, counts)
        return strengths, strengths
    m, n = counts.shape  # there are m + n competitors, and a row only ever meets a column
    all_wins, all_counts = np.zeros((*wins.shape[:-2], m + n, m + n)), np.zeros((m + n, m + n))
    all_wins[..., :m, m:], all_wins[..., m:, :m] = wins, np.swapaxes(counts - wins, -1, -2)
    all_counts[:m, m:], all_counts[m:, :m] = counts, counts.T
    strengths = _bradley_terry(all_wins, all_counts)
    return strengths[..., :m], strengths[..., m:]


def _bradley_terry(wins: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Maximise the log-likelihood, which is strictly concave, by Newton's method."""
    strengths, identity = np.zeros(wins.shape[:-1]), np.eye(len(counts))
    if wins.ndim > 2:  # the draws of a bootstrap all lie near their mean
        strengths += _bradley_terry(wins.mean(axis=0), counts)
    for _ in range(NEWTON_STEPS):
        shares = _logistic(strengths[..., :, None] - strengths[..., None, :])
        expected, against_average = counts * shares, _logistic(strengths)
        gradient = (wins - expected).sum(axis=-1) + 0.5 - against_average
        variances = expected * (1 - shares)
        diagonal = variances.sum(axis=-1) + against_average * (1 - against_average)
        step = np.linalg.solve(diagonal[..., None] * identity - variances, gradient[..., None])[..., 0]
        longest = np.abs(step).max(axis=-1, keepdims=True)
        strengths += step / np.maximum(longest, 1)  # a longer step could overshoot
        if longest.max() < 1e-6:  # the error that is left is about its square
            break
    return strengths


def _logistic(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(x / 2)


@dataclass(frozen=True)
class Standing:
    """How one strategy has fared over all of its plays."""

    plays: int
    share_won: float | None  # if the plays are wins and losses, and it has any
    elo: float | None  # in a symmetric game


@dataclass(frozen=True, eq=False, repr=False)
class RecordedGame(MatrixGame):
    """A matrix game of mean payoffs that keeps its plays. `of_plays` makes one."""

    kind: ClassVar = "records"

    plays: Plays = field(kw_only=True)

    @classmethod
    def of_plays(
        cls, plays: Plays, rows: tuple[str, ...], columns: tuple[str, ...], players: tuple[str, str] = PLAYERS
    ) -> Self:
        """Make the game of mean payoffs. Without a prior, a pair that was never played is refused."""
        shape = len(rows), len(columns)
        if not plays.prior:
            _require_played(plays, rows, columns)
        A, *B = (plays.means(shape, player) for player in range(plays.outcomes.shape[1]))
        if plays.are_shares:
            B = [-A + Payoffs(np.ones(shape, dtype=np.int64))]
        return cls(A, B[0] if B else None, rows, columns, players, plays=plays)

    @property
    def outline(self) -> Outline:
        return replace(super().outline, has_plays=True)

    def standings(self, player: int) -> dict[str, Standing]:
        """Give the standing of each of the player's strategies, by its label."""
        counts = self.plays.per_pair(self.shape)
        totals = counts.sum(axis=1 - player).tolist()
        shares: list[float | None] = [None] * len(totals)
        if self.plays.are_shares:
            wins = self.plays.wins(self.shape)
            won = (counts - wins if player else wins).sum(axis=1 - player).tolist()
            shares = [amount / total if total else None for amount, total in zip(won, totals)]
        return dict(zip(self.strategy_labels[player], map(Standing, totals, shares, self._elo(len(totals)))))

    def _elo(self, strategies: int) -> list[float | None]:
        if not self.plays.is_symmetric:
            return [None] * strategies
        strengths = _bradley_terry(self.plays.wins(self.shape), self.plays.per_pair(self.shape))
        return (AVERAGE_ELO + ELO_PER_STRENGTH * strengths).round(1).tolist()

    def stored(self) -> Row:
        plays = self.plays
        tally = {name: getattr(plays, name).tolist() for name in ("rows", "columns", "counts")}
        rules = {"shares": plays.are_shares, "symmetric": plays.is_symmetric, "prior": str(plays.prior)}
        if plays.prior and not plays.prior_is_ties:
            rules["fit"] = "bradley-terry"
        return super().stored() | {
            "plays": tally | {"outcomes": plays.outcomes.texts()},
            "rules": json.dumps(rules),
        }

    @classmethod
    def restored(cls, row: Row) -> Self:
        """Make the game again from its plays, and check the stored payoffs against it."""
        tally, rules, listed = row["plays"], json.loads(row["rules"]), MatrixGame.restored(row)
        rows, columns, counts = (
            np.array(tally[name], dtype=np.int64) for name in ("rows", "columns", "counts")
        )
        plays = Plays(
            rows,
            columns,
            Payoffs.of_texts(tally["outcomes"]),
            counts,
            are_shares=rules["shares"],
            is_symmetric=rules["symmetric"],
            prior=Fraction(rules["prior"]),
            prior_is_ties="fit" not in rules,
        )
        game = replace(cls.of_plays(plays, listed.rows, listed.columns, listed.players), title=listed.title)
        if MatrixGame.content(game) != listed.content():
            raise CheckError("its payoffs are not the means of its plays")
        return game

    def content(self) -> int:
        return hash(json.dumps([self.players, self.stored()]))


def _require_played(plays: Plays, rows: tuple[str, ...], columns: tuple[str, ...]) -> None:
    is_missing = plays.per_pair((len(rows), len(columns))) == 0
    missing = np.argwhere(np.triu(is_missing, 1) if plays.is_symmetric else is_missing).tolist()
    if not missing:
        return
    (i, j), others = missing[0], len(missing) - 1
    more = {0: "", 1: ", and nor was one other pair"}.get(others, f", and nor were {others:,} other pairs")
    raise InputError(f"{quoted(rows[i])} against {quoted(columns[j])} was never played{more}")
