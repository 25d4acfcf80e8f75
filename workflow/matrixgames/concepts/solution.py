"""The classes of checked answers, as the library hands them out.

A `Solution` answers any question. A `StrategyPair` has a strategy for each player, and an `Equilibrium` also
has a value or security levels. Each concept derives its answer from one of these, and declares what it adds.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self, TypeAlias, TypeVar, dataclass_transform

import numpy as np

from matrixgames.checks.nash import Certificate
from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.documents import terminal
from matrixgames.documents.blocks import Block, paragraph
from matrixgames.documents.display import Displayable, Row
from matrixgames.games.choices import Pair, Profile, Strategy
from matrixgames.games.forms import Behaviour, ExplicitGame
from matrixgames.games.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# `X | Otherwise` is usually an X, but is None where an answer lacks it, and in floats if it is not exact.
# Editors then complete X and type checkers hold a program to X, yet it need not rule out None at each use.
Otherwise: TypeAlias = Any
# exact: proved in exact arithmetic. bounded: bounds on the value are proved. approximate: floats whose
# residual is checked. conditional: proved if the user's best-response function is right.
Status = Literal["exact", "bounded", "approximate", "conditional"]
T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, kw_only_default=True, field_specifiers=(field,))
def answer(cls: type[T]) -> type[T]:
    """Declare a class of answers. A field with `repr=False` is internal, and stays out of the JSON."""
    return dataclass(frozen=True, eq=False, repr=False, kw_only=True)(cls)


class Shown(Protocol):
    """What shows solutions, which is their `Result`."""

    def blocks(self) -> Iterable[Block]: ...
    def records(self) -> Iterable[Row]: ...
    def figure(self) -> "Figure": ...
    def _repr_html_(self) -> str: ...


@answer
class Solution(Displayable):
    """A checked answer to a question about a game. `print` gives the text of `matrixgames solve`."""

    game: Game | Otherwise  # in the form that was solved
    method: str  # what found it
    exact: bool = True  # whether its numbers are Fractions
    present: Callable[[list[Any]], Shown] | None = field(default=None, repr=False)  # set by `solving.check`

    @property
    def status(self) -> Status:
        """How far the answer is proved: exact, bounded, approximate or conditional."""
        return "exact" if self.exact else "approximate" if self.bounds is None else "bounded"

    @property
    def bounds(self) -> Pair | None:
        """The proved lower and upper bound on the value, if the answer has them."""
        return None

    @property
    def details(self) -> Row:
        """The attributes that its concept adds, by name."""
        shared = Equilibrium.__dataclass_fields__ if isinstance(self, StrategyPair) else _COMMON
        names = (declared.name for declared in fields(self) if declared.repr)
        return {name: getattr(self, name) for name in names if name not in shared}

    def in_floats(self) -> Self:
        """Return the same answer with its Fractions rounded to floats."""
        return replace(self, exact=False, **_floats(self.details))

    def figure(self) -> "Figure":
        """Draw the concept's figure of this answer, as a Matplotlib figure."""
        return self._shown().figure()

    def blocks(self) -> Iterable[Block]:
        return self._shown().blocks()

    def records(self) -> Iterable[Row]:
        return self._shown().records()

    def _shown(self) -> Shown:
        assert self.present, "only `solving.check` hands out solutions"
        return self.present([self])

    def _repr_html_(self) -> str:
        return self._shown()._repr_html_()

    def __str__(self) -> str:
        return terminal.write(self.blocks())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.game!r}, with {', '.join(self.details)})"


_COMMON = Solution.__dataclass_fields__


@answer
class StrategyPair(Solution):
    """A strategy for each player: `row` and `column` in a matrix game, and `behaviour` in a tree."""

    game: Any  # a matrix or a tree, unless a subclass says otherwise
    payoffs: Pair | Otherwise  # what each player expects
    row: Strategy | Otherwise = None
    column: Strategy | Otherwise = None
    rows: tuple[Hashable, ...] | Otherwise = None  # the labels, or in an implicit game the strategies
    columns: tuple[Hashable, ...] | Otherwise = None
    behaviour: tuple[Behaviour, Behaviour] | Otherwise = None
    component: int | None = None  # in a list of equilibria, its connected component, from 1

    @property
    def profile(self) -> Profile:
        """Both strategies, each as the probabilities of all of its player's actions in order."""
        if not self.behaviour:
            return self.row, self.column
        first, second = (tuple(p for mix in mixes.values() for p in mix.values()) for mixes in self.behaviour)
        return first, second

    @cached_property
    def unreached(self) -> tuple[tuple[str, ...], ...]:
        """For each player, the information sets to which this play never comes."""
        return self.game.unreached(self.profile) if self.game else ((), ())

    def mixes(self, player: int) -> Behaviour:
        """Give a player's strategy by information set. A matrix has one, with no name."""
        if self.behaviour:
            return self.behaviour[player]
        if (strategy := self.column if player else self.row) is None:
            return {}
        return {"": dict(zip(self.game.infosets[player][0].actions, strategy))}

    def actions(self, player: int) -> Iterator[Row]:
        """Give a record for each of the player's strategies, or in a tree for each action."""
        name, unreached = self.game.players[player], set(self.unreached[player])
        for infoset, mix in self.mixes(player).items():
            place = {"infoset": infoset, "reached": infoset not in unreached} if self.behaviour else {}
            for action, probability in mix.items():
                yield {"player": name, **place, "strategy": action, "probability": probability}

    def in_floats(self) -> Self:
        row, column = (None if mix is None else np.array(_floats(mix)) for mix in (self.row, self.column))
        payoffs, behaviour = _floats((self.payoffs, self.behaviour))
        return replace(super().in_floats(), row=row, column=column, payoffs=payoffs, behaviour=behaviour)

    def _shown(self) -> Shown:
        return Solution._shown(replace(self, component=None))  # alone, and not as a list of one

    def __repr__(self) -> str:
        payoffs = ", ".join(exact.shortened(p) if self.exact else str(p) for p in self.payoffs or ())
        return f"{type(self).__name__}(payoffs=({payoffs}), exact={self.exact}, method={self.method!r})"


@answer
class Equilibrium(StrategyPair):
    """An equilibrium. In a constant-sum game it has the `value`, which lies from `lower` to `upper`."""

    value: Fraction | Otherwise  # the first player's payoff; None in a general-sum game
    lower: Fraction | Otherwise
    upper: Fraction | Otherwise
    find_security: Callable[[], Any] | None = field(default=None, repr=False)

    @classmethod
    def of_profile(
        cls,
        game: ExplicitGame,
        profile: Profile,
        certificate: Certificate,
        method: str,
        find_security: Callable[[], Any] | None = None,
        **details: Any,
    ) -> Self:
        """Make the answer from a checked profile. If its bounds meet, it has the value, which is secure."""
        lower, upper = certificate.bounds or (None, None)
        value = lower if lower == upper else None
        return cls(
            game=game,
            method=method,
            payoffs=certificate.payoffs,
            value=value,
            lower=lower,
            upper=upper,
            find_security=find_security if value is None else partial(tuple, certificate.payoffs),
            **game.strategies_of(profile) | details,
        )

    @cached_property
    def security(self) -> Pair | Otherwise:
        """What each player can secure whatever the other does. It may take two more games to be solved."""
        return self.find_security() if self.find_security else None

    @property
    def bounds(self) -> Pair | None:
        return None if self.lower is None else (self.lower, self.upper)

    def in_floats(self) -> Self:
        """Round the answer to floats. The bounds are rounded outwards, so that they stay bounds."""
        rounded = replace(super().in_floats(), find_security=partial(_security_in_floats, self))
        if self.lower is None:
            return rounded
        value = _floats(self.payoffs[0] if self.value is None else self.value)
        return replace(
            rounded, value=value, lower=exact.round_down(self.lower), upper=exact.round_up(self.upper)
        )


class FloatEquilibrium(Equilibrium):
    """How type checkers see an `Equilibrium` that was asked for with `exact=False`."""

    value: float | Otherwise
    lower: float | Otherwise
    upper: float | Otherwise
    payoffs: tuple[float, float]
    row: np.ndarray | Otherwise
    column: np.ndarray | Otherwise


Listed = TypeVar("Listed", bound=StrategyPair)


class Equilibria(list[Listed], Displayable):
    """A list of equilibria. Its `complete` is false if a time limit cut it short."""

    def __init__(self, solutions: Iterable[Listed], complete: bool) -> None:
        super().__init__(solutions)
        self.complete = complete

    def figure(self) -> "Figure":
        """Draw the concept's figure of these equilibria, as a Matplotlib figure."""
        if not self:
            raise InputError("the list is empty, so there is nothing to draw")
        return self._shown().figure()

    def blocks(self) -> Iterable[Block]:
        return self._shown().blocks() if self else [paragraph("The list is empty.")]

    def records(self) -> Iterator[Row]:
        for number, solution in enumerate(self, 1):
            place: Row = {"equilibrium": number, "component": solution.component}
            place |= {
                name: entry for name, entry in solution.details.items() if isinstance(entry, str | bool)
            }
            for player, payoff in enumerate(solution.payoffs):
                yield from (place | action | {"payoff": payoff} for action in solution.actions(player))

    def _shown(self) -> Shown:
        assert self[0].present, "only `solving.check` hands out solutions"
        return self[0].present(list(self))

    def _repr_html_(self) -> str:
        return self._shown()._repr_html_() if self else super()._repr_html_()

    def __str__(self) -> str:
        return terminal.write(self.blocks())


def _security_in_floats(solution: Equilibrium) -> object:
    return _floats(solution.security)


def _floats(thing: Any) -> Any:
    if isinstance(thing, dict):
        return {key: _floats(entry) for key, entry in thing.items()}
    if isinstance(thing, tuple):
        return tuple(map(_floats, thing))
    return exact.to_float(thing) if isinstance(thing, Fraction) else thing
