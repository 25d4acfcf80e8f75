"""Zero-sum games that are too large to list.

Such a game has a payoff function, and for each player either a list of strategies or a way to find a best
response. That is all that the double oracle method and its check ask of it.
"""

import base64
import json
import pickle
import reprlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NoReturn, Self

import numpy as np

from matrixgames.core import exact
from matrixgames.core.blame import blamed_on, place_of
from matrixgames.core.errors import CheckError, InputError, at
from matrixgames.documents.blocks import count
from matrixgames.documents.display import Row
from matrixgames.games.choices import in_order
from matrixgames.games.game import Game
from matrixgames.games.matrices.payoffs import Payoffs

SIDES = ("rows", "columns")
Mix = Mapping[Hashable, Fraction] | Mapping[Hashable, float]  # {strategy: probability}
Supports = Sequence[Sequence[Hashable]]  # for each player, the strategies that have a probability


@dataclass(frozen=True, eq=False, kw_only=True)
class ImplicitGame(Game):
    """A zero-sum game in which each side is a list of strategies, or has a way to find a best response.

    A user's functions cannot be stored, so their game is restored as this base class, which has no payoffs.
    """

    sizes: tuple[int | None, int | None] = (None, None)  # of each side that is a list
    players: tuple[str, str]
    title: str = ""

    kind: ClassVar = "implicit"
    noun: ClassVar = "an implicit game, whose matrix is too large to list"
    is_whole: ClassVar = False

    @property
    def trusts(self) -> tuple[str, ...]:
        """Name the SIDES whose best responses come from a user's function, which no check can confirm."""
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
        """Return all of the player's strategies, or None if `best_response` stands for them."""
        return None

    def best_response(self, player: int, mix: Mix) -> Hashable:
        """Return a best response to the other player's mix. It is exact if the mix is in Fractions."""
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

    def against(self, player: int, strategies: Sequence[Hashable], opposing: Sequence[Hashable]) -> Payoffs:
        """Return what this player receives, with a row for each of these strategies of theirs."""
        payoffs = self.payoffs(*in_order(player, strategies, opposing))
        return -payoffs.T if player else payoffs

    def quotient(self) -> Self:
        """Return a game of the same value with fewer strategies if a symmetry gives one, or else this."""
        return self

    def lifted(self, mix: Mapping[Hashable, Fraction]) -> Mapping[Hashable, Fraction]:
        """Turn a mix of the quotient's strategies into a mix of this game's that secures as much."""
        return mix

    def encoded(self, player: int, strategies: Sequence[Hashable]) -> list[str]:
        """Give what must be stored beside the strategies' names, for `decoded` to find them again."""
        return []

    def decoded(self, player: int, names: Sequence[str], codes: Sequence[str]) -> list[Hashable] | None:
        """Return the strategies, or None if they cannot be had. A false one raises CheckError."""
        return None


Side = tuple[Hashable, ...] | Callable[[Mix], Hashable]


@dataclass(frozen=True, eq=False, repr=False)
class FunctionGame(ImplicitGame):
    """A user's game: a payoff function, with a list or a best-response function for each side."""

    payoff: Callable[[Hashable, Hashable], object]
    sides: tuple[Side, Side]
    start: tuple[Hashable, Hashable] | None  # None only if a side is a list

    is_whole: ClassVar = True

    def __repr__(self) -> str:
        return f"ImplicitGame(players={self.players!r}, trusts={self.trusts!r})"

    def listed(self, player: int) -> tuple[Hashable, ...] | None:
        side = self.sides[player]
        return None if callable(side) else side

    def best_response(self, player: int, mix: Mix) -> Hashable:
        function = self.sides[player]
        assert callable(function)
        with blamed_on(function):
            response = function(mix)
        with at(place_of(function)):
            return hashable(response)

    def opening(self) -> tuple[Hashable, Hashable]:
        if self.start:
            return self.start
        rows, columns = self.listed(0), self.listed(1)
        if rows and columns:
            return rows[0], columns[0]
        player, strategies = (0, rows) if rows else (1, columns)
        assert strategies
        return in_order(player, strategies[0], self.best_response(1 - player, {strategies[0]: 1.0}))

    def entries(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> np.ndarray:
        with blamed_on(self.payoff):
            values = [self.payoff(row, column) for row in rows for column in columns]
        shape, kinds = (len(rows), len(columns)), set(map(type, values))
        if kinds <= {float, np.float64} and np.isfinite(floats := np.array(values)).all():
            return floats.reshape(shape)
        if not kinds <= {int, Fraction}:
            cells = ((row, column) for row in rows for column in columns)
            values = [self._number(value, *cell) for value, cell in zip(values, cells)]
        return np.array(values, dtype=object).reshape(shape)

    def payoffs(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> Payoffs:
        cells = self.entries(rows, columns).tolist()
        return Payoffs.of_cells(cells, {value: exact.computed(value) for value in set().union(*cells)})

    def _number(self, value: object, row: Hashable, column: Hashable) -> Fraction:
        """Read a payoff of any type that holds a number."""
        try:
            return exact.computed(bool(value) if isinstance(value, np.bool_) else value)
        except InputError as error:
            cell = f"the payoff of {reprlib.repr(row)} against {reprlib.repr(column)}"
            raise error.within(cell).within(place_of(self.payoff)) from None

    def encoded(self, player: int, strategies: Sequence[Hashable]) -> list[str]:
        """Write a listed strategy as its position, and any other as its pickle."""
        if listed := self.listed(player):
            positions = {strategy: position for position, strategy in enumerate(listed)}
            return [str(positions[strategy]) for strategy in strategies]
        return [_Pickled.of(strategy) for strategy in strategies]

    def decoded(self, player: int, names: Sequence[str], codes: Sequence[str]) -> list[Hashable] | None:
        if listed := self.listed(player):
            if not all(code.isdecimal() and int(code) < len(listed) for code in codes):
                raise CheckError(f"{self.players[player]} plays a strategy that is not in the list")
            return [listed[int(code)] for code in codes]
        if at_hand := [code.strategy for code in codes if isinstance(code, _Pickled)]:
            return at_hand
        try:
            return [pickle.loads(base64.b64decode(code)) for code in codes] if all(codes) else None
        except (pickle.PickleError, EOFError, ImportError) as error:
            raise CheckError(f"a strategy of {self.players[player]} cannot be loaded: {error}") from None


def hashable(strategy: object) -> Hashable:
    """Return the strategy, or refuse one that cannot be a key of a mix."""
    try:
        hash(strategy)
    except TypeError:
        cause = f"{reprlib.repr(strategy)} is not hashable, as a strategy must be"
        raise InputError(cause, hint="use a tuple in place of a list or an array") from None
    return strategy


class _Pickled(str):
    """A strategy's pickle, or no text if it has none. Within one process it also holds the strategy."""

    strategy: Hashable

    @staticmethod
    def of(strategy: Hashable) -> "_Pickled":
        try:
            data = pickle.dumps(strategy)
            survives = pickle.loads(data) == strategy  # not so if it is compared by identity
        except (pickle.PickleError, AttributeError, TypeError):  # as for a class defined inside a function
            survives = False
        code = _Pickled(base64.b64encode(data).decode() if survives else "")
        code.strategy = strategy
        return code

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)
