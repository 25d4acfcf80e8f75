"""Games too large to list, built in Python."""

import reprlib
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Any

from matrixgames.core import limits
from matrixgames.core.errors import InputError, at
from matrixgames.games.implicit import SIDES, FunctionGame, Side, hashable
from matrixgames.games.trees.structure import PLAYERS
from matrixgames.library.building import player_names


def implicit(
    payoff: Callable[[Any, Any], object],
    rows: Iterable[Hashable] | Callable[[Any], Hashable],
    columns: Iterable[Hashable] | Callable[[Any], Hashable],
    *,
    start: tuple[Hashable, Hashable] | None = None,
    players: Iterable[str] = PLAYERS,
    title: str = "",
) -> FunctionGame:
    """Make a zero-sum game whose matrix is never written down. A strategy is any hashable value.

    >>> import matrixgames as mg
    >>> hiding = mg.implicit(lambda guess, place: int(guess == place), range(5), range(5))
    >>> mg.solve(hiding).value
    Fraction(1, 5)

    Args:
        payoff: Given a row and a column, it returns what the first player receives.
        rows: The first player's strategies, or a function that is given the other's mix as
            `{strategy: probability}` and returns a best response. It gets floats during the search, and
            Fractions for the check, which has to trust it.
        columns: The same for the second player, whose best response makes the payoff least.
        start: A row and a column to begin with. It is needed only if both sides are functions.
        players: The names of the row player and the column player.
        title: What the game is called in output.
    """
    if not callable(payoff):
        raise InputError(
            f"payoff: expected a function of a row and a column, but found {reprlib.repr(payoff)}"
        )
    with at("rows"):
        first = _side(rows)
    with at("columns"):
        second = _side(columns)
    with at("start"):
        start = _start(start, (first, second))
    sizes = _size(first), _size(second)
    return FunctionGame(
        payoff, (first, second), start, sizes=sizes, players=player_names(players), title=str(title)
    )


def _side(given: object) -> Side:
    if isinstance(given, set | frozenset):  # a stored answer gives a strategy by its position
        raise InputError("a set has no fixed order", hint="pass it through sorted()")
    if not isinstance(given, Iterable):
        if callable(given):
            return given
        raise InputError(f"expected a list of strategies or a function, but found {reprlib.repr(given)}")
    strategies = list(islice(given, limits.LISTED + 1))
    if not 0 < len(strategies) <= limits.LISTED:
        cause = f"a list takes from 1 to {limits.LISTED:,} strategies"
        raise InputError(cause, hint="give a function that finds a best response" if strategies else "")
    return tuple(dict.fromkeys(map(hashable, strategies)))


def _size(side: Side) -> int | None:
    return None if callable(side) else len(side)


def _start(given: object, sides: tuple[Side, Side]) -> tuple[Hashable, Hashable] | None:
    if given is None:
        if all(map(callable, sides)):
            raise InputError("both sides are functions, so give a row and a column to begin with")
        return None
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise InputError(f"expected a row and a column, but found {reprlib.repr(given)}")
    for name, side, strategy in zip(SIDES, sides, map(hashable, given)):
        if not callable(side) and strategy not in side:
            raise InputError(f"{reprlib.repr(strategy)} is not one of the {name}")
    return given[0], given[1]
