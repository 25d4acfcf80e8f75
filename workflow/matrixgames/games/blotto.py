"""Colonel Blotto, kept as its rules. A strategy is a split of the troops, written like `3-0-2`.

The payoff is the sum over the fields f of weight[f] * sign(row[f] - column[f]). So only the distribution of
the opponent's troops on each single field matters, and a best response is a knapsack problem.

Fields of equal weight are interchangeable, so each player has an optimal strategy that shuffles them. The
search uses the much smaller game in which they are shuffled, and a strategy is a split in sorted order.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError, quoted
from matrixgames.documents.blocks import count
from matrixgames.documents.display import Row
from matrixgames.games.choices import Outline
from matrixgames.games.implicit import ImplicitGame, Mix
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.matrices.payoffs import MACHINE_LIMIT, Payoffs


@dataclass(frozen=True, eq=False)
class BlottoGame(ImplicitGame):
    """Colonel Blotto with any weights on the fields, and any troops on each side."""

    weights: tuple[int, ...]  # what each field is worth
    troops: tuple[int, int]
    is_shuffled: bool = False  # whether the troops on fields of equal weight change places at random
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
        fields, (row_troops, column_troops) = count(len(self.weights), "field"), self.troops
        return f"Colonel Blotto on {fields}, with {row_troops:,} troops against {column_troops:,}"

    def stored(self) -> Row:
        return {"rules": json.dumps({"weights": self.weights, "troops": self.troops})}

    @classmethod
    def restored(cls, row: Row) -> Self:
        rules = json.loads(row["rules"])
        return cls(tuple(rules["weights"]), tuple(rules["troops"]))

    def quotient(self) -> Self:
        return replace(self, is_shuffled=True) if len(set(self.weights)) < len(self.weights) else self

    def lifted(self, mix: Mapping[Hashable, Fraction]) -> Mapping[Hashable, Fraction]:
        """Replace the shuffle by cyclic shifts, which give each single field the same distribution.

        One uniform number u in [0, 1) shifts every group of equal fields, by floor(u * its size) places.
        """
        groups = self.quotient()._groups()
        cuts = sorted({Fraction(k, len(group)) for group in groups for k in range(len(group) + 1)})
        splits, order = _splits(list(mix)), np.arange(len(self.weights))
        shifted: defaultdict[Hashable, Fraction] = defaultdict(Fraction)
        for u, next_cut in pairwise(cuts):
            for group in groups:
                order[group] = np.roll(group, int(u * len(group)))
            for split, probability in zip(splits[:, order].tolist(), mix.values()):
                shifted[written(split)] += probability * (next_cut - u)
        return shifted

    def best_response(self, player: int, mix: Mix) -> str:
        splits, chances = _splits(list(mix)), np.array(list(mix.values()))
        if chances.dtype == object:  # integers in proportion are as exact as Fractions, and much quicker
            numerators, total = exact.over_common_denominator(chances.tolist())
            chances = np.array(numerators, dtype=self._integer_type(2 * total))
        scores = np.zeros((len(self.weights), self.troops[player] + 1), dtype=chances.dtype)
        for group, weight in self._weighted_groups():
            ties = np.zeros(max(self.troops) + 1, dtype=chances.dtype)
            np.add.at(ties, splits[:, group], chances[:, None])
            # A win counts 2, a tie 1 and a loss 0, which is the payoff plus a constant.
            scores[group] = weight * (2 * np.cumsum(ties) - ties)[: scores.shape[1]]
        split = _best_split(scores)
        for group in self._groups():
            split[group] = np.sort(split[group])
        return written(split.tolist())

    def opening(self) -> tuple[str, str]:
        fields = len(self.weights)
        row, column = (written([(troops + k) // fields for k in range(fields)]) for troops in self.troops)
        return row, column

    def entries(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> np.ndarray:
        payoffs = self.payoffs(rows, columns)
        return payoffs.numerators / payoffs.denominator

    def payoffs(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> Payoffs:
        return self.payoffs_of_splits(_splits(rows), _splits(columns))

    def payoffs_of_splits(self, rows: np.ndarray, columns: np.ndarray) -> Payoffs:
        """Return the worth of the fields won less that of the fields lost, for each pair of splits."""
        if len(rows) > len(columns):
            return -self.payoffs_of_splits(columns, rows).T
        numerators: np.ndarray = np.zeros((len(rows), len(columns)), dtype=self._integer_type(1))
        for group, weight in self._weighted_groups():
            # lead[i, t] is the group's fields that row i wins, less those that it loses, against t troops.
            lead = np.sign(rows[:, group, None] - np.arange(max(self.troops) + 1)).sum(axis=1)
            for k in group:
                numerators += weight * lead[:, columns[:, k]].astype(numerators.dtype, copy=False)
        return Payoffs(numerators, self._denominator())

    def decoded(self, player: int, names: Sequence[str], codes: Sequence[str]) -> list[Hashable]:
        form = re.compile("-".join(["[0-9]+"] * len(self.weights)))
        for name in names:
            if not form.fullmatch(name) or sum(_split(name)) != self.troops[player]:
                raise CheckError(f"{quoted(name)} is not a split of the troops of {self.players[player]}")
        return list(names)

    def _groups(self) -> list[list[int]]:
        """Group the fields that are shuffled among each other. Without the shuffle, each is alone."""
        groups = defaultdict(list)
        for k, weight in enumerate(self.weights):
            groups[weight if self.is_shuffled else k].append(k)
        return list(groups.values())

    def _denominator(self) -> int:
        return math.lcm(*map(len, self._groups()))

    def _weighted_groups(self) -> list[tuple[list[int], int]]:
        """Pair each group with its weight divided by its size, as a numerator over `_denominator`."""
        denominator = self._denominator()
        return [(group, self.weights[group[0]] * denominator // len(group)) for group in self._groups()]

    def _integer_type(self, factor: int) -> type:
        """Choose a type that holds this many times the numerator of any payoff."""
        largest = factor * max(sum(self.weights), len(self.weights)) * self._denominator()
        return np.int64 if largest < MACHINE_LIMIT else object


def written(split: Sequence[int]) -> str:
    """Write a split of the troops as a strategy's name."""
    return "-".join(map(str, split))


@lru_cache(maxsize=1 << 14)
def _split(strategy: str) -> tuple[int, ...]:
    return tuple(map(int, strategy.split("-")))


def _splits(strategies: Sequence[Hashable]) -> np.ndarray:
    return np.array(list(map(_split, strategies)))


def _best_split(scores: np.ndarray) -> np.ndarray:
    """Spend all troops for the greatest total, where k troops on a field score `scores[field, k]` >= 0.

    By dynamic programming: best[t] is the most that t troops score on the fields so far.
    """
    counts = np.arange(scores.shape[1])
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
    return np.array(split[::-1])
