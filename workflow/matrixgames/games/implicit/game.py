"""What is stored of a game that is too large to list, and what the double oracle and its check ask of one."""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NoReturn, Self

import numpy as np

from matrixgames.core.errors import InputError
from matrixgames.documents.blocks import count
from matrixgames.documents.display import Row
from matrixgames.games.choices import in_order
from matrixgames.games.game import Game
from matrixgames.games.matrices.payoffs import Payoffs

SIDES = ("rows", "columns")
Mix = Mapping[Hashable, Fraction] | Mapping[Hashable, float]  # {strategy: probability}


@dataclass(frozen=True, eq=False, kw_only=True)
class ImplicitGame(Game):
    """A zero-sum game in which each side is a list of strategies, or has a way to find a best reply.

    This class alone is what can be stored of a user's functions. Its subclasses have the payoffs too.
    """

    sizes: tuple[int | None, int | None] = (None, None)  # of each side that is a list
    players: tuple[str, str]
    title: str = ""

    kind: ClassVar = "implicit"
    noun: ClassVar = "an implicit game, whose matrix is too large to list"
    is_whole: ClassVar = False

    @property
    def trusts(self) -> tuple[str, ...]:
        """Name the SIDES whose best replies come from a user's function, which no check can confirm."""
        return tuple(side for side, size in zip(SIDES, self.sizes) if size is None)

    @property
    def caveat(self) -> str:
        functions = "functions" if self.trusts[1:] else "function"
        return f"trusts your {functions} for the {' and '.join(self.trusts)}" if self.trusts else ""

    def explicit(self) -> NoReturn:
        raise InputError(f"that needs the whole matrix, and this is {self.noun}")

    def even_share(self, sign: int = 1) -> Fraction | None:
        return None

    def extent(self, sum_kind: str) -> str:
        rows, columns = (
            f"a function for the {side}" if size is None else count(size, side.removesuffix("s"))
            for side, size in zip(SIDES, self.sizes)
        )
        return f"{sum_kind} game with {rows} and {columns}"

    def stored(self) -> Row:
        return {"rules": json.dumps(dict(zip(SIDES, self.sizes)))}

    @classmethod
    def restored(cls, row: Row) -> Self:
        rules = json.loads(row["rules"])
        return cls(sizes=(rules["rows"], rules["columns"]), players=tuple(row["players"]), title=row["title"])

    def listed(self, player: int) -> Sequence[Hashable] | None:
        """Return all of the player's strategies, or None if `best_reply` stands for them."""
        return None

    def best_reply(self, player: int, mix: Mix) -> Hashable:
        """Return a best reply to the other player's mix. It is exact if the mix is in Fractions."""
        raise NotImplementedError

    def opening(self) -> tuple[Hashable, Hashable]:
        """Return a row and a column to begin the search with."""
        raise NotImplementedError

    def entries(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> np.ndarray:
        """Return what the first player receives, as an array of floats or else of exact numbers."""
        raise NotImplementedError

    def payoffs(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> Payoffs:
        """Return what the first player receives, exactly."""
        raise NotImplementedError

    def against(self, player: int, own: Sequence[Hashable], others: Sequence[Hashable]) -> Payoffs:
        """Return what this player receives, with a row for each of their own strategies."""
        payoffs = self.payoffs(*in_order(player, own, others))
        return -payoffs.T if player else payoffs

    def encoded(self, player: int, strategies: Sequence[Hashable]) -> list[str]:
        """Give what must be stored beside the strategies' names, for `decoded` to find them again."""
        return []

    def decoded(self, player: int, names: Sequence[str], codes: Sequence[str]) -> list[Hashable] | None:
        """Return the strategies, or None if they cannot be had. A false one raises CheckError."""
        return None
