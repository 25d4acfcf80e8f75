"""A matrix game whose payoffs are the means of recorded plays. It keeps the plays, for their uncertainty."""

import json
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


@dataclass(frozen=True, eq=False)
class Plays:
    """A tally. Each of its lines is a row, a column, an outcome, and how often those came together."""

    rows: np.ndarray
    columns: np.ndarray
    outcomes: Payoffs  # a row for each line: the first player's payoff, and in a general-sum game the other's
    counts: np.ndarray
    are_shares: bool = False  # an outcome is 1 for a win, 1/2 for a tie and 0 for a loss
    # Both players have the same strategies, and a play stands once, with its row before its column.
    is_symmetric: bool = False
    prior: Fraction = exact.ZERO  # the ties that are added to every pair

    def per_pair(self, shape: tuple[int, int]) -> np.ndarray:
        """Count the plays of each pair of strategies, without the prior's."""
        counts = np.zeros(shape, dtype=np.int64)
        np.add.at(counts, (self.rows, self.columns), self.counts)
        return counts + counts.T if self.is_symmetric else counts

    def means(self, shape: tuple[int, int], player: int) -> Payoffs:
        """Return the player's mean payoff in each cell. With no prior, each pair must have been played."""
        sums = np.zeros(shape, dtype=object)
        amounts = self.outcomes.numerators[:, player].astype(object) * self.counts.astype(object)
        np.add.at(sums, (self.rows, self.columns), amounts)
        counts, scale = self.per_pair(shape).tolist(), self.outcomes.denominator

        def mean(i: int, j: int) -> Fraction:
            if self.is_symmetric and i >= j:
                return TIE if i == j else 1 - mean(j, i)
            return (Fraction(sums[i, j], scale) + self.prior * TIE) / (counts[i][j] + self.prior)

        return Payoffs.of_fractions([[mean(i, j) for j in range(shape[1])] for i in range(shape[0])])


@dataclass(frozen=True, eq=False, repr=False)
class RecordedGame(MatrixGame):
    """Every question about a matrix applies to it. `of_plays` makes one."""

    kind: ClassVar = "records"

    plays: Plays = field(kw_only=True)

    @classmethod
    def of_plays(
        cls, plays: Plays, rows: tuple[str, ...], columns: tuple[str, ...], players: tuple[str, str] = PLAYERS
    ) -> Self:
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

    def stored(self) -> Row:
        plays = self.plays
        tally = {name: getattr(plays, name).tolist() for name in ("rows", "columns", "counts")}
        rules = {"shares": plays.are_shares, "symmetric": plays.is_symmetric, "prior": str(plays.prior)}
        return super().stored() | {
            "plays": tally | {"outcomes": plays.outcomes.texts()},
            "rules": json.dumps(rules),
        }

    @classmethod
    def restored(cls, row: Row) -> Self:
        """Make the game again from its plays, and hold the stored payoffs against it."""
        tally, rules, listed = row["plays"], json.loads(row["rules"]), MatrixGame.restored(row)
        rows, columns, counts = (
            np.array(tally[name], dtype=np.int64) for name in ("rows", "columns", "counts")
        )
        kind = rules["shares"], rules["symmetric"], Fraction(rules["prior"])
        plays = Plays(rows, columns, Payoffs.of_texts(tally["outcomes"]), counts, *kind)
        game = replace(cls.of_plays(plays, listed.rows, listed.columns, listed.players), title=listed.title)
        if MatrixGame.content(game) != listed.content():
            raise CheckError("its payoffs are not the means of its plays")
        return game

    def content(self) -> int:
        return hash(json.dumps([self.players, self.stored()]))


def _require_played(plays: Plays, rows: tuple[str, ...], columns: tuple[str, ...]) -> None:
    is_missing = plays.per_pair((len(rows), len(columns))) == 0
    missing = np.argwhere(np.triu(is_missing, 1) if plays.is_symmetric else is_missing).tolist()
    if missing:
        (i, j), others = missing[0], len(missing) - 1
        more = (
            f", and nor {'was one other pair' if others == 1 else f'were {others:,} other pairs'}"
            if others
            else ""
        )
        hint = "--prior 1 adds a tie to every pair" if plays.are_shares else ""
        raise InputError(f"{quoted(rows[i])} against {quoted(columns[j])} was never played{more}", hint=hint)
