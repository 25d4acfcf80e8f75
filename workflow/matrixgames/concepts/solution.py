"""A checked answer, as the library hands it out."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from matrixgames.checks.nash import Certificate
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, paragraph
from matrixgames.documents.display import Displayable, Row
from matrixgames.games.choices import Profile
from matrixgames.games.forms import Behaviour, ExplicitGame


@dataclass(frozen=True, eq=False)
class Solution(Displayable):
    """docs/library.md describes the attributes. What a concept adds in `details` is an attribute too.

    Its numbers are Fractions if it is exact and floats if not, or None where the answer has none. They are
    typed as `Any`, so that a user's program need not rule out the other two at each use.
    """

    value: Any  # the first player's payoff in a constant-sum game, else None
    lower: Any
    upper: Any
    payoffs: Any  # a pair, or None where the answer has none
    method: str
    exact: bool = True
    row: Any = None
    column: Any = None
    rows: tuple[Hashable, ...] | None = None  # the labels, or in an implicit game the strategies
    columns: tuple[Hashable, ...] | None = None
    behaviour: tuple[Behaviour, Behaviour] | None = None
    component: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    game: Any = None  # in the form that was solved
    find_security: Callable[[], Any] | None = None  # it may have two more games to solve
    present: Callable[[list["Solution"]], Displayable] | None = None  # as its concept shows them

    @cached_property
    def security(self) -> Any:
        return self.find_security() if self.find_security else None

    @property
    def profile(self) -> Profile:
        """Both strategies, each as the probabilities of all of its player's actions in order."""
        if self.behaviour:
            first, second = (tuple(p for mix in own.values() for p in mix.values()) for own in self.behaviour)
            return first, second
        return self.row, self.column

    @cached_property
    def unreached(self) -> tuple[tuple[str, ...], ...]:
        """For each player, the information sets to which this play never comes."""
        return self.game.unreached(self.profile) if self.game else ((), ())

    def blocks(self) -> Iterable[Block]:
        return self._alone().blocks()

    def records(self) -> Iterable[Row]:
        return self._alone().records()

    def _alone(self) -> Displayable:
        assert self.present, "only `solving.check` hands out solutions"
        return self.present([replace(self, component=None)])

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["details"][name]
        except KeyError:
            raise AttributeError(f"this solution has no attribute {name!r}") from None

    def __repr__(self) -> str:
        payoffs = ", ".join(exact.shortened(p) if self.exact else repr(p) for p in self.payoffs or ())
        return f"Solution(payoffs=({payoffs}), exact={self.exact}, method={self.method!r})"


class Finding(Solution):
    """An answer that is not an equilibrium, so that its concept alone says what is shown of it."""

    @staticmethod
    def of(solution: Solution, **changes: Any) -> "Finding":
        kept = {own.name: getattr(solution, own.name) for own in fields(solution)}
        return Finding(**kept | changes)

    @property
    def unreached(self) -> tuple[tuple[str, ...], ...]:
        return (), ()

    def __repr__(self) -> str:
        return f"Finding({self.game!r}, with {', '.join(self.details)})"


class Equilibria(list[Solution], Displayable):
    """A list that knows whether a time limit cut it short."""

    def __init__(self, solutions: Iterable[Solution], complete: bool) -> None:
        super().__init__(solutions)
        self.complete = complete

    def blocks(self) -> Iterable[Block]:
        if not self:
            return [paragraph("The list is empty.")]
        assert self[0].present
        return self[0].present(list(self)).blocks()

    def records(self) -> Iterator[Row]:
        for number, solution in enumerate(self, 1):
            place: Row = {"equilibrium": number, "component": solution.component}
            place |= {name: own for name, own in solution.details.items() if isinstance(own, str | bool)}
            for player, payoff in enumerate(solution.payoffs):
                yield from (place | record | {"payoff": payoff} for record in actions(solution, player))


def of_profile(
    game: ExplicitGame, profile: Profile, certificate: Certificate, method: str, **details: Any
) -> Solution:
    """Make a solution. In a constant-sum game it has the profile's bounds, and the value if they meet."""
    lower, upper = certificate.bounds or (None, None)
    value = lower if lower == upper else None
    security = None if value is None else partial(tuple, certificate.payoffs)
    common = value, lower, upper, certificate.payoffs, method
    return Solution(
        *common, details=details, game=game, find_security=security, **game.strategies_of(profile)
    )


def mixes(solution: Solution, player: int) -> Behaviour:
    """Give a player's strategy by information set. A matrix has one, with no name; some answers have none."""
    if solution.behaviour:
        return solution.behaviour[player]
    if (strategy := solution.column if player else solution.row) is None:
        return {}
    return {"": dict(zip(solution.game.infosets[player][0].actions, strategy))}


def actions(solution: Solution, player: int) -> Iterator[Row]:
    """Give a record for each of the player's strategies, or in a tree for each action."""
    name, unreached = solution.game.players[player], set(solution.unreached[player])
    for infoset, mix in mixes(solution, player).items():
        place = {"infoset": infoset, "reached": infoset not in unreached} if solution.behaviour else {}
        yield from (
            {"player": name, **place, "strategy": action, "probability": p} for action, p in mix.items()
        )


def in_floats(solution: Solution) -> Solution:
    """Round a solution to floats. The bounds are rounded outwards, so that they stay bounds."""
    changes = {name: _floats(getattr(solution, name)) for name in ("payoffs", "behaviour", "details")}
    if solution.row is not None:
        changes |= {"row": np.array(_floats(solution.row)), "column": np.array(_floats(solution.column))}
    if solution.lower is not None:
        value = solution.payoffs[0] if solution.value is None else solution.value
        lower, upper = exact.round_down(solution.lower), exact.round_up(solution.upper)
        changes |= {"value": _floats(value), "lower": lower, "upper": upper}
    return replace(solution, exact=False, find_security=partial(_security_in_floats, solution), **changes)


def _security_in_floats(solution: Solution) -> Any:
    return _floats(solution.security)


def _floats(thing: Any) -> Any:
    if isinstance(thing, dict):
        return {key: _floats(entry) for key, entry in thing.items()}
    if isinstance(thing, tuple):
        return tuple(map(_floats, thing))
    return exact.to_float(thing) if isinstance(thing, Fraction) else thing
