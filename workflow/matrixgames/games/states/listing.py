"""From a rule to a game of states: a breadth-first search that calls the rule for each state it reaches."""

import time
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import psutil

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, LimitError, at, cut
from matrixgames.core.formula import as_term
from matrixgames.games.states import identity
from matrixgames.games.states.graph import END
from matrixgames.games.states.rules import ENDED, Reading, Rule, RuleReader, Size
from matrixgames.games.states.structure import LONGEST_NAME, States, require_discount, shown
from matrixgames.games.states.vectorized import VectorizedListing
from matrixgames.runtime import progress

WATCH_SECONDS = 0.05  # between two looks at the memory and the clock


def listed(
    start: Hashable,
    rule: Rule,
    players: tuple[str, str],
    discount: object,
    title: str,
    vectorized: bool = False,
) -> States:
    """Number the states breadth first from the start. A mistake is refused with its state and path."""
    with exact.one_notice():
        with at("discount"):
            factor: Any = as_term(discount)
        require_discount(factor)
        with at("start"):
            identity.require_hashable(start)
            listing = (VectorizedListing if vectorized else _Listing)(start, RuleReader(rule, players))
        _run_within_limits(listing.steps())
    return replace(listing.so_far(), discount=factor, title=title)


def _run_within_limits(steps: Iterator[Size]) -> None:
    """Take all the steps of a listing, or refuse it for its states, its branches or its memory."""
    process, watched = psutil.Process(), time.monotonic()
    memory_before, megabytes = process.memory_info().rss, _megabytes_allowed(process)
    size = Size(1, 0, None)
    with suppress(MemoryError):  # one state may outgrow the memory between two looks
        for size in steps:
            if size.states > limits.STATES:
                raise _too_many("states", limits.STATES, size)
            if size.branches > limits.BRANCHES:
                raise _too_many("branches between states", limits.BRANCHES, size)
            if time.monotonic() - watched > WATCH_SECONDS:
                if process.memory_info().rss - memory_before > megabytes * 10**6:
                    break
                progress.keep_time(f"listing the states: {size.states:,} so far")
                watched = time.monotonic()
        else:
            return
    raise _too_many("megabytes of states", megabytes, size)


def _megabytes_allowed(process: psutil.Process) -> int:
    """Return the limit on the states' memory: at most half of what is free, also under `ulimit -v`."""
    free = psutil.virtual_memory().available
    has_limits = hasattr(psutil, "RLIMIT_AS")  # not on macOS or Windows
    if has_limits and (address_space := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        free = min(free, address_space - process.memory_info().vms)
    return min(limits.STATE_MEGABYTES, free // 2 // 10**6)


def _too_many(what: str, limit: int, size: Size) -> LimitError:
    return LimitError(
        f"too many {what}: the limit is {limit:,}",
        hint=f"does the rule make new states for ever? It had come to {shown(size.latest)}",
    )


class _Listing:
    """The states that have been found, and the cells of those for which the rule has been called."""

    def __init__(self, start: Hashable, reader: RuleReader) -> None:
        self._reader = reader
        self._states: list[Hashable] = []
        self._numbers: dict[Hashable, int] = {ENDED: END}
        self._state_menus, self._cell_lotteries, self._targets = array("i"), array("i"), array("i")
        self._snapshots: dict[int, object] = {}  # of the states that can be changed in place
        # A twin equals a listed state but has other types in it. Twins are kept by number, and in a queue.
        self._twins: dict[int, list[Hashable]] = defaultdict(list)
        self._twin_queue: list[tuple[int, Hashable]] = []
        self._numbered([start])

    def steps(self) -> Iterator[Size]:
        """Call the rule for one state after another."""
        for number, state in enumerate(self._states):  # the list grows on the way
            try:
                reading = self._read(state)
                targets = self._numbered(reading.next_states)
                if self._snapshots:
                    self._require_unchanged([number, *targets])
            except InputError as error:
                raise error.within(self.so_far().place(number)) from error.__cause__
            self._state_menus.append(reading.menu)
            self._cell_lotteries.extend(reading.lotteries)
            self._targets.extend(targets)
            yield Size(len(self._states), len(self._targets), state)
        self._require_unchanged(self._snapshots)
        for number, twin in self._twin_queue:  # this list grows too
            try:
                self._require_same_play(self._states[number], twin)
            except InputError as error:
                raise error.within(self.so_far().place(number)) from error.__cause__
            yield Size(len(self._states), len(self._targets), twin)

    def so_far(self) -> States:
        """Return the game, in which the states that the rule has not seen have no cells yet."""
        return self._reader.structure(self._states, self._state_menus, self._cell_lotteries, self._targets)

    def _read(self, state: Hashable) -> Reading:
        if not self._snapshots:
            return self._reader.read(state)
        targets: list[tuple[Hashable, object]] = []
        token = identity.targets_of_goto.set(targets)
        try:
            reading = self._reader.read(state)
        finally:
            identity.targets_of_goto.reset(token)
        for target, snapshot in targets:
            identity.require_unchanged(target, snapshot)
        return reading

    def _numbered(self, next_states: list[Hashable]) -> list[int]:
        """Return the numbers of these states. Those that are new are listed."""
        states, numbers, targets = self._states, self._numbers, []
        for state in next_states:
            try:
                number = numbers.setdefault(state, len(states))
            except TypeError:
                identity.require_hashable(state)
                raise
            if number == len(states):
                states.append(state)
                if identity.can_change(state):
                    self._snapshots[number] = identity.snapshot(state)
            elif number != END and not identity.have_same_types(state, states[number]):
                self._add_twin(number, state)
            targets.append(number)
        return targets

    def _add_twin(self, number: int, state: Hashable) -> None:
        if not any(identity.have_same_types(state, twin) for twin in self._twins[number]):
            self._twins[number].append(state)
            self._twin_queue.append((number, state))

    def _require_unchanged(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            if number in self._snapshots:
                identity.require_unchanged(self._states[number], self._snapshots[number])

    def _require_same_play(self, state: Hashable, twin: Hashable) -> None:
        """Refuse two equal states unless the rule gives both the same numbers and equal next states."""
        first, second = self._read(state), self._read(twin)
        have_same_numbers = self._reader.numbers_in(first) == self._reader.numbers_in(second)
        if not have_same_numbers or first.next_states != second.next_states:
            both = " and ".join(cut(repr(each), LONGEST_NAME) for each in (state, twin))
            raise InputError(
                f"the states {both} are equal in Python, but the rule treats them differently",
                hint="make them differ, as with a name in each tuple or with frozen dataclasses",
            )
        self._numbered(second.next_states)  # these may be twins in their turn
