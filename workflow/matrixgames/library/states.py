"""Games of states, built in Python."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from matrixgames.core.errors import InputError, quoted
from matrixgames.games.inputs.nested import Goto, Simultaneous
from matrixgames.games.states import identity
from matrixgames.games.states.game import game_or_template
from matrixgames.games.states.listing import listed
from matrixgames.games.trees.structure import PLAYERS
from matrixgames.library.building import copied, player_names


def states(
    start: Hashable,
    rule: Callable[[Any], object],
    *,
    players: Iterable[str] = PLAYERS,
    discount: Any = 1,
    title: str = "",
    vectorized: bool = False,
) -> Any:
    """Make a zero-sum game in which both players see the state. A mistake is refused with its state and path.

    >>> import matrixgames as mg
    >>> def rule(pounds):  # a gambler bets 1 on a fair coin, until she has 0 or 3
    ...     if pounds in (0, 3):
    ...         return pounds // 3
    ...     return mg.chance({"win": ("1/2", mg.goto(pounds + 1)), "lose": ("1/2", mg.goto(pounds - 1))})
    >>> mg.solve(mg.states(1, rule)).values[2]
    Fraction(2, 3)

    Args:
        start: The first state. A state is any hashable value that is not changed afterwards.
        rule: It is called now, once for each state. It returns an outcome, or a `move` or `simultaneous`
            among outcomes. An outcome is a number, which ends the game and which the first player receives,
            a `goto`, or a `chance` among outcomes.
        players: The two players' names.
        discount: The factor, from 0 to 1, on all that follows a `goto`.
        title: What the game is called in output.
        vectorized: Call the same rule on many states at once, which lists a large game far sooner. The states
            must be tuples of whole numbers, and the rule must not test types or have side effects.
    """
    if not callable(rule):
        raise InputError(f"expected a function of the state, but found {quoted(rule)}", place=["rule"])
    return game_or_template(listed(start, rule, player_names(players), discount, str(title), vectorized))


def goto(state: Hashable, reward: Any = 0) -> Goto:
    """Make the outcome that leads to a state.

    >>> import matrixgames as mg
    >>> def rule(state):
    ...     return mg.move("Player 1", {"stay": mg.goto(state, reward=1), "leave": 5})
    >>> mg.solve(mg.states("home", rule, discount="9/10")).value
    Fraction(10, 1)

    Args:
        state: The next state.
        reward: What the first player receives now.
    """
    if (targets := identity.targets_of_goto.get()) is not None:
        targets.append((state, identity.snapshot(state)))
    return Goto(state, reward)


def simultaneous(moves: Mapping[Any, Mapping[Any, Any]]) -> Simultaneous:
    """Make a move in which both players choose at once, for the rule of a game of states.

    >>> import matrixgames as mg
    >>> def rule(day):  # an inspector has one visit in 3 days, and wins unless she misses the cheating
    ...     later = mg.goto(day + 1) if day < 3 else 1
    ...     return mg.simultaneous({"visit": {"cheat": 1, "wait": -1}, "rest": {"cheat": -1, "wait": later}})
    >>> mg.solve(mg.states(1, rule)).value
    Fraction(-1, 2)

    Args:
        moves: For each action of the first player, the outcome of each action of the second.
    """
    if not isinstance(moves, Mapping):
        return Simultaneous(moves)  # it is refused later, when its state is known
    return Simultaneous({row: copied(columns) for row, columns in moves.items()})
