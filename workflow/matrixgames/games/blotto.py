"""Colonel Blotto, kept as its rules. A strategy is a split of the troops, written like `3-0-2`."""

import json
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError, quoted
from matrixgames.documents.blocks import count
from matrixgames.documents.display import Row
from matrixgames.games.choices import Outline
from matrixgames.games.implicit import ImplicitGame, Mix
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.matrices.payoffs import Payoffs


@dataclass(frozen=True, eq=False)
class BlottoGame(ImplicitGame):
    weights: tuple[int, ...]  # what each field is worth
    troops: tuple[int, int]
    players: tuple[str, str] = field(default=PLAYERS, kw_only=True)

    kind: ClassVar = "blotto"
    is_whole: ClassVar = True

    @property
    def outline(self) -> Outline:
        return Outline(ImplicitGame.kind, constant_sum=True)

    @property
    def trusts(self) -> tuple[str, ...]:
        return ()

    def even_share(self, sign: int = 1) -> Fraction:
        return exact.ZERO

    def extent(self, sum_kind: str) -> str:
        fields = count(len(self.weights), "field")
        return "Colonel Blotto on {}, with {:,} troops against {:,}".format(fields, *self.troops)

    def stored(self) -> Row:
        return {"rules": json.dumps({"weights": self.weights, "troops": self.troops})}

    @classmethod
    def restored(cls, row: Row) -> Self:
        rules = json.loads(row["rules"])
        return cls(tuple(rules["weights"]), tuple(rules["troops"]))

    def best_reply(self, player: int, mix: Mix) -> str:
        """Solve a knapsack over the fields, since only the other's troops on each field matter."""
        troops, splits, chances = self.troops[player], _splits(list(mix)), np.array(list(mix.values()))
        if chances.dtype == object:  # integers in proportion are as exact as Fractions, and much quicker
            chances = np.array(exact.over_common_denominator(chances.tolist())[0], dtype=object)
        scores = []
        for weight, opposing in zip(self.weights, splits.T):
            ties = np.zeros(max(self.troops) + 1, dtype=chances.dtype)
            np.add.at(ties, opposing, chances)
            # A win counts 2, a tie 1 and a loss 0, which is the payoff plus a constant.
            scores.append(weight * (2 * np.cumsum(ties) - ties)[: troops + 1])
        return written(_best_split(scores))

    def opening(self) -> tuple[str, str]:
        fields = len(self.weights)
        row, column = (written([(troops + k) // fields for k in range(fields)]) for troops in self.troops)
        return row, column

    def entries(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> np.ndarray:
        return outcomes(self.weights, _splits(rows), _splits(columns))

    def payoffs(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> Payoffs:
        return Payoffs(self.entries(rows, columns))

    def decoded(self, player: int, names: Sequence[str], codes: Sequence[str]) -> list[Hashable]:
        form = re.compile("-".join(["[0-9]+"] * len(self.weights)))
        for name in names:
            if not form.fullmatch(name) or sum(_split(name)) != self.troops[player]:
                raise CheckError(f"{quoted(name)} is not a split of the troops of {self.players[player]}")
        return list(names)


def outcomes(weights: Sequence[int], rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return the worth of the fields won less that of the fields lost, for each pair of splits."""
    payoffs = np.zeros((len(rows), len(columns)), dtype=np.int64)
    for k, weight in enumerate(weights):
        payoffs += weight * np.sign(rows[:, k, None] - columns[:, k])
    return payoffs


def written(split: Sequence[int]) -> str:
    return "-".join(map(str, split))


@lru_cache(maxsize=1 << 14)
def _split(strategy: str) -> tuple[int, ...]:
    return tuple(map(int, strategy.split("-")))


def _splits(strategies: Sequence[Hashable]) -> np.ndarray:
    return np.array(list(map(_split, strategies)))


def _best_split(scores: Sequence[np.ndarray]) -> list[int]:
    """Spend all troops for the greatest total, where k troops on a field score `scores[field][k]` >= 0."""
    counts = np.arange(len(scores[0]))
    rest = counts[:, None] - counts  # what so many troops leave for the earlier fields, after k on this one
    best, choices = scores[0], [counts]
    for score in scores[1:]:
        totals = np.where(rest >= 0, best[rest] + score, -1)
        choices.append(totals.argmax(axis=1))
        best = totals[counts, choices[-1]]
    split, left = [], len(counts) - 1
    for choice in reversed(choices):
        split.append(int(choice[left]))
        left -= split[-1]
    return split[::-1]
