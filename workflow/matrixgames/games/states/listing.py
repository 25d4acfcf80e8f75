"""From a rule to a game of states: the rule is called once for each state that play can reach."""

import time
from array import array
from collections.abc import Callable, Hashable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import psutil

from matrixgames.core import exact, limits
from matrixgames.core.blame import blamed_on
from matrixgames.core.errors import InputError, LimitError, at
from matrixgames.core.formula import Formula, as_term
from matrixgames.games.choices import distinct
from matrixgames.games.inputs.nested import Draw, Goto
from matrixgames.games.states.graph import END
from matrixgames.games.states.outcomes import read_branches, read_cells, require_hashable
from matrixgames.games.states.structure import Branches, Menu, States, require_discount, shown
from matrixgames.runtime import progress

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
