"""`Game`, the base class that says what every kind of game can do: describe, draw, convert and store itself.

Other code calls these methods, so it seldom needs to know the kind. `RulesGame` is the base of a game that a
few numbers define.
"""

import json
from collections.abc import Callable, Hashable, Iterable
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import ClassVar, Self, get_type_hints

from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.documents.blocks import Block, Number, sentence
from matrixgames.documents.display import Displayable, Row
from matrixgames.documents.lines import Line, line, say
from matrixgames.documents.scene import Scene
from matrixgames.games.choices import Outline, Profile

_READERS: dict[type, Callable[[str], object]] = {int: int, Fraction: exact.from_text, str: str}


class Game(Displayable):
    """A kind of game is a frozen dataclass that derives from this one, and is listed in `kinds`.

    The equilibrium of a kind other than a matrix or a tree is found by the concept that has the kind's name.
    """

    kind: ClassVar[str]  # its name in the stored table `games`
    noun: ClassVar[str]  # what a message calls it, such as "a tree"
    explicit_kind: ClassVar[str | None] = None  # "matrix" or "tree", if `explicit` can write it out as one
    # False for what is restored of a game that holds a user's functions. Only its source can make it whole.
    is_whole: ClassVar[bool] = True

    players: tuple[str, str]
    title: str = ""
    reading: str = ""  # the line on how its table was read, if it came from one

    @property
    def total(self) -> Fraction | None:
        """What the two payoffs always add up to, or None if that varies."""
        return exact.ZERO

    @property
    def has_both_payoffs(self) -> bool:
        """Whether the second player's payoffs say something that the first player's do not."""
        return self.total != 0

    @property
    def outline(self) -> Outline:
        """What the concepts need to know of it to accept or refuse it."""
        return Outline(self.kind, constant_sum=self.total is not None)

    def even_share(self, sign: int = 1) -> Fraction | None:
        """Return the value at which the game is fair, or None if its payoffs set no such baseline.

        `sign` is -1 if the payoffs were given as payments.
        """
        return None if self.total is None else self.total / 2

    def favour(self, value: Number, sign: int = 1) -> Line:
        """Say whom the game favours, as a sentence to append. It is empty if there is no baseline."""
        even_share = self.even_share(sign)
        if even_share is None:
            return ()
        if value == even_share:
            return line(" The game is fair.")
        return say(" The game favours {}.", self.players[0 if value > even_share else 1])

    @property
    def caveat(self) -> str:
        """Say what a proof about this game must take on trust, if anything, as in `trusts your rule`."""
        return ""

    # The other forms that it can take.

    def explicit(self) -> "Game":
        """Write the game out as a matrix or a tree, or refuse with the reason."""
        raise InputError(f"{self.noun} cannot be written out as a matrix or a tree")

    # How it describes itself.

    def extent(self, sum_kind: str) -> str:
        """Say what it is and how large, as in `2 x 2 zero-sum game`. `sum_kind` is that `zero-sum`."""
        return f"{sum_kind} game"

    @property
    def heading(self) -> str:
        """Its title, kind and size, as the first line of an answer."""
        sum_kind = "general-sum" if self.total is None else "constant-sum" if self.total else "zero-sum"
        extent = self.extent(sum_kind)
        return f"{self.title} ({extent})" if self.title else extent[0].upper() + extent[1:]

    def introduction(self) -> list[Block]:
        """Return the lines with which every answer about this game begins."""
        return [sentence(text) for text in (self.reading, self.heading) if text]

    def blocks(self) -> Iterable[Block]:
        return self.introduction()

    def records(self) -> Iterable[Row]:
        return [self.stored()]

    @property
    def strategy_labels(self) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        """The labels of all rows and all columns, if the game is a list of them."""
        return None

    def unreached(self, profile: Profile) -> tuple[tuple[str, ...], ...]:
        """For each player, name the information sets to which this play never comes."""
        return (), ()

    def drawable(self) -> "Game":
        """Return the form in which it is drawn, or refuse a game that is too large for a picture."""
        return self.explicit().drawable()

    def picture(self, profile: Profile | None = None, mathematics: bool = False) -> Scene:
        """Draw a game that `drawable` gave, and on it the strategies of `profile`."""
        raise NotImplementedError

    # How it is stored.

    def stored(self) -> Row:
        """Return its cells of the table `games`. The store adds the kind, the title and the players."""
        raise NotImplementedError

    @classmethod
    def restored(cls, row: Row) -> Self:
        """Make the game again from its row of `games`, or raise CheckError."""
        raise NotImplementedError

    def content(self) -> Hashable:
        """Return a key that two games share if they agree in all that matters to a solution."""
        return json.dumps([self.kind, self.players, self.stored()])


@dataclass(frozen=True)
class RulesGame(Game):
    """A game that is kept as its rules. Its fields are whole numbers, Fractions or text."""

    def stored(self) -> Row:
        rules = {
            name: rule if isinstance(rule, str) else exact.to_text(rule)
            for name, rule in asdict(self).items()
        }
        return {"rules": json.dumps(rules)}

    @classmethod
    def restored(cls, row: Row) -> Self:
        types = get_type_hints(cls)
        return cls(**{name: _READERS[types[name]](text) for name, text in json.loads(row["rules"]).items()})

    def records(self) -> Iterable[Row]:
        return [asdict(self)]
