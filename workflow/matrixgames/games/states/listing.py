"""From a rule to a game of states: the rule is called once for each state that play can reach."""

import time
from array import array
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import psutil

from matrixgames.core import exact, limits
from matrixgames.core.blame import blamed_on
from matrixgames.core.errors import InputError, LimitError, at, quoted
from matrixgames.core.formula import Formula, Term, as_term
from matrixgames.games.choices import distinct
from matrixgames.games.inputs import nested
from matrixgames.games.inputs.nested import Draw, Goto, Move, Simultaneous
from matrixgames.games.states.graph import END
from matrixgames.games.states.structure import Branches, Menu, States, require_discount, shown
from matrixgames.games.trees.structure import Lottery, fault
from matrixgames.runtime import progress

# What a rule may return, and the refusal of anything else.

Path = tuple[str, ...]  # the actions that lead to an outcome within its state


def read_cells(result: object, players: tuple[str, str]) -> tuple[Menu, list[object]]:
    """Return each player's actions in a state for which the rule gave `result`, and its outcomes by rows."""
    if isinstance(result, Move):
        if result.infoset is not None:
            raise InputError("a game of states has no `infoset`, since both players see the state")
        player, moves = nested.mover(result, players), _choices(result.moves)
        return ((), tuple(moves)) if player else (tuple(moves), ()), list(moves.values())
    if not isinstance(result, Simultaneous):
        return ((), ()), [result]
    rows = _choices(result.moves)
    columns: dict[str, object] = {}
    outcomes: list[object] = []
    for name, given in rows.items():
        try:
            row = _choices(given)
        except InputError as error:
            raise error.within(f"at {name}") from None
        columns = columns or row
        if row.keys() != columns.keys():
            raise InputError(
                f"the table is ragged: the row {quoted(name)} has the columns {quoted(', '.join(row))}, "
                f"but {quoted(next(iter(rows)))} has {quoted(', '.join(columns))}"
            )
        outcomes += map(row.__getitem__, columns)
    return (tuple(rows), tuple(columns)), outcomes


def _choices(moves: object) -> dict[str, Any]:
    if not (named := nested.by_action(moves)):
        raise InputError("there are no actions here", hint="a state that ends the game is a number")
    return named


def read_branches(outcome: object, path: Path) -> Iterator[tuple[Path, Term, Term]]:
    """Yield the path, probability and reward of each way in which chance may resolve an outcome."""
    try:
        if not isinstance(outcome, Draw):
            yield path, exact.ONE, _reward(outcome)
            return
        draws = nested.draws(outcome)
        chances = tuple(as_term(probability) for probability, _ in draws.values())
        if cause := fault(Lottery(tuple(draws), chances)):  # type: ignore[arg-type]
            has_floats = any(isinstance(probability, float) for probability, _ in draws.values())
            is_near = has_floats and abs(sum(chances) - 1) < 1e-9  # type: ignore[operator]
            raise InputError(
                cause, hint="floats are read exactly, so compute with Fractions" if is_near else ""
            )
    except InputError as error:
        raise (error.within(f"at {'/'.join(path)}") if path else error) from None
    for (action, (_, below)), chance in zip(draws.items(), chances):
        for way, probability, reward in read_branches(below, (*path, action)):
            yield way, chance * probability if way[len(path) + 1 :] else chance, reward


def _reward(outcome: object) -> Term:
    if isinstance(outcome, Move | Simultaneous):
        raise InputError(
            "a move cannot follow within the same state", hint="give it a state of its own, and `goto` that"
        )
    if isinstance(outcome, Goto):
        require_hashable(outcome.state)
    payoff = outcome.reward if isinstance(outcome, Goto) else outcome
    if hasattr(payoff, "__len__") and not isinstance(payoff, str | Mapping) and len(payoff) == 2:
        raise InputError(
            f"{quoted(payoff)} is a pair of payoffs, but a game of states is zero-sum",
            hint="give the first player's payoff alone, or name a next state with `goto`",
        )
    try:
        return as_term(payoff)
    except InputError as error:
        hint = "" if isinstance(outcome, Goto) else "an outcome is a number, a `goto` or a `chance`"
        raise InputError(error.cause, hint=hint) from None


def require_hashable(state: Hashable) -> None:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"the state {quoted(state)} is not hashable", hint="use a tuple for a list, a frozenset for a set"
        ) from None


Rule = Callable[[Any], object]
WATCH_SECONDS = 0.05  # between two looks at the size of the game so far
_ENDED = object()  # stands for the state after the game's end


def listed(start: Hashable, rule: Rule, players: tuple[str, str], discount: object, title: str) -> States:
    """Number the states breadth first from the start. A mistake is refused with its state and path."""
    with exact.one_notice():
        with at("discount"):
            factor: Any = as_term(discount)
        require_discount(factor)
        with at("start"):
            require_hashable(start)
        listing = _Listing(start, players)
        listing.complete(rule)
    return replace(listing.so_far(), discount=factor, title=title)


class _Listing:
    """The states that have been found, and the cells of those for which the rule has been called."""

    def __init__(self, start: Hashable, players: tuple[str, str]) -> None:
        self._players = players
        self._states: list[Hashable] = [start]
        self._numbers: dict[Hashable, int] = {_ENDED: END, start: 0}
        self._menus: dict[Menu, int] = {}
        self._lotteries: list[Branches] = []
        self._known: dict[Hashable, int] = {}  # the lotteries, by their descriptions
        self._formulas: list[Formula] = []  # kept, so that no other takes the id of one
        self._state_menus, self._cell_lotteries, self._targets = array("i"), array("i"), array("i")

    def complete(self, rule: Rule) -> None:
        memory, watched = _Memory(), time.monotonic()
        for number, state in enumerate(self._states):  # the list grows on the way
            cell_count, branch_count = len(self._cell_lotteries), len(self._targets)
            try:
                try:
                    result = rule(state)
                except (Exception, SystemExit):
                    with blamed_on(rule):
                        raise
                self._add(result)
            except InputError as error:
                del self._cell_lotteries[cell_count:], self._targets[branch_count:]
                raise error.within(self.so_far().place(number)) from error.__cause__
            is_too_large = len(self._states) > limits.STATES or len(self._targets) > limits.BRANCHES
            if is_too_large or time.monotonic() - watched > WATCH_SECONDS:
                self._require_room(memory, state)
                progress.keep_time(f"listing the states: {len(self._states):,} so far")
                watched = time.monotonic()

    def so_far(self) -> States:
        arrays = (self._state_menus, self._cell_lotteries, self._targets)
        menus, lotteries, targets = (np.array(own, dtype=np.int32) for own in arrays)
        return States(
            self._states, list(self._menus), self._lotteries, menus, lotteries, targets, players=self._players
        )

    def _require_room(self, memory: "_Memory", latest: Hashable) -> None:
        sizes = (
            ("states", len(self._states), limits.STATES),
            ("branches between states", len(self._targets), limits.BRANCHES),
            ("megabytes of states", memory.taken(), memory.limit),
        )
        for what, size, limit in sizes:
            if size > limit:
                raise LimitError(
                    f"too many {what}: the limit is {limit:,}",
                    hint=f"does the rule make new states for ever? It had come to {shown(latest)}",
                )

    def _add(self, result: object) -> None:
        menu, cells = read_cells(result, self._players)
        states, numbers = self._states, self._numbers
        for position, outcome in enumerate(cells):
            ahead: list[Hashable] = []
            # Nearly every outcome is like an earlier one, and then needs no reading and no checks.
            try:
                description = self._describe(outcome, ahead)
                if (lottery := self._known.get(description)) is None:
                    lottery = self._known[description] = self._read(outcome, menu, position)
                for state in ahead:
                    number = numbers.setdefault(state, len(states))
                    if number == len(states):
                        states.append(state)
                    self._targets.append(number)
            except LimitError:
                raise
            except RecursionError:
                raise InputError("chance moves are nested too deeply", hint="give some a state") from None
            except (AttributeError, TypeError, ValueError):
                self._read(outcome, menu, position)  # it names the mistake
                raise
            self._cell_lotteries.append(lottery)
        self._state_menus.append(self._menus.setdefault(menu, len(self._menus)))

    def _describe(self, outcome: Any, ahead: list[Hashable]) -> Hashable:
        """Return a key for all of an outcome but its next states, which are added to `ahead`."""
        if type(outcome) is Goto:
            ahead.append(outcome.state)
            return outcome.reward if type(outcome.reward) is int else self._key(outcome.reward)
        if type(outcome) is not Draw:
            ahead.append(_ENDED)
            return self._key(outcome)
        limits.require("branches in one cell", len(ahead), limits.BRANCHES_IN_CELL)
        draws = outcome.moves.items()
        return tuple([(str(name), self._key(p), self._describe(below, ahead)) for name, (p, below) in draws])

    def _key(self, number: object) -> Hashable:
        """Return a key that hashes quickly, and that two numbers share only if they are read alike."""
        if isinstance(number, int | str):
            return number
        if isinstance(number, float):
            return (number,)
        if isinstance(number, Formula):
            self._formulas.append(number)
            return "formula", id(number)
        return (number if type(number) is Fraction else exact.computed(number)).as_integer_ratio()

    def _read(self, outcome: object, menu: Menu, position: int) -> int:
        """Check a new outcome, add its lottery and return the lottery's number."""
        rows, columns = menu
        row, column = divmod(position, len(columns) or 1)
        cell = (*rows[row : row + 1], *columns[column : column + 1])
        paths, probabilities, rewards = zip(*read_branches(outcome, cell))
        actions = distinct("/".join(path[len(cell) :]) for path in paths) if isinstance(outcome, Draw) else ()
        self._lotteries.append(Branches(actions, probabilities, rewards))
        return len(self._lotteries) - 1


class _Memory:
    """The megabytes that the listing takes. States that grow fill the memory long before they are many."""

    def __init__(self) -> None:
        self._before = psutil.Process().memory_info().rss
        self.limit = min(limits.STATE_MEGABYTES, psutil.virtual_memory().available // 2 // 10**6)

    def taken(self) -> int:
        return (psutil.Process().memory_info().rss - self._before) // 10**6
