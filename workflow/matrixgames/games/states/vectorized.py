"""Listing a game of states by calling its unchanged rule on many states at once.

The states are tuples of whole numbers. The rule is given one tuple that stands for a whole batch, in which a
part that differs between the states is a `_Column`. Arithmetic and comparisons act on all its entries. Any
other use of a column, such as a branch or an index, raises `_Split`. The batch is then divided by that
column's values, and the rule is called again for each piece. A sample of each batch is compared with plain
calls. The states get the same numbers as in a plain listing.
"""

import operator
from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np

from matrixgames.core.blame import place_of
from matrixgames.core.errors import InputError
from matrixgames.games.states.graph import END
from matrixgames.games.states.rules import ENDED, Reading, RuleReader, Size
from matrixgames.games.states.structure import States, shown
from matrixgames.games.trees.structure import offsets
from matrixgames.runtime.compiled import compiled, is_worth_loading

LARGEST = 2**62  # every part of a state, and every entry of a column, is smaller
FEWEST_IN_BATCH = 10  # fewer states are quicker to read one by one
BRANCHES_AT_ONCE = 2_000_000
SAMPLE_SHARE = 1 / 1000  # of a batch is compared with plain calls, and one state more
EMPTY = -1  # a slot of the hash table

Operation = Callable[[Any, Any], Any]


class _Split(BaseException):
    """The rule needs one value of a column. This is no Exception, so that the rule does not catch it."""


def _split(column: "_Column", *_: object) -> NoReturn:
    column.splits.append(column.entries)
    raise _Split


def _method(operation: Operation, size: Operation = max, is_reflected: bool = False) -> Operation:
    """Make a column's method for an operation. `size` bounds its result, given the sizes of its operands."""
    keeps_booleans = operation in (operator.and_, operator.or_, operator.xor)

    def method(column: "_Column", operand: Any) -> Any:
        if type(operand) not in (_Column, int, bool):
            _split(column)
        operands = (operand, column) if is_reflected else (column, operand)
        if size(*(each.size if type(each) is _Column else abs(each) for each in operands)) >= LARGEST:
            _split(column)
        left, right = (np.asarray(each.entries if type(each) is _Column else each) for each in operands)
        if not keeps_booleans:
            left, right = left.astype(np.int64, copy=False), right.astype(np.int64, copy=False)
        if operation in _NEEDS and not _NEEDS[operation](right).all():
            _split(column)
        return _column_or_number(operation(left, right), column.splits)

    return method


def _methods(operation: Operation, size: Operation = max) -> tuple[Operation, Operation]:
    return _method(operation, size), _method(operation, size, is_reflected=True)


# What these need of their right operand, for NumPy's result to be Python's.
_NEEDS: dict[Operation, Callable[[np.ndarray], np.ndarray]] = {
    operator.floordiv: lambda divisor: divisor != 0,
    operator.mod: lambda divisor: divisor != 0,
    operator.pow: lambda exponent: exponent >= 0,
    operator.lshift: lambda places: places >= 0,
    operator.rshift: lambda places: places >= 0,
}


class _Column:
    """A whole number or a truth value that differs between the states of a batch."""

    __slots__ = ("entries", "size", "splits")

    def __init__(self, entries: np.ndarray, size: int, splits: list[np.ndarray]) -> None:
        self.entries = entries
        self.size = size  # the largest absolute value
        self.splits = splits  # the batch's record of what split it, in case the rule catches `_Split`

    __add__, __radd__ = _methods(operator.add, operator.add)
    __sub__, __rsub__ = _methods(operator.sub, operator.add)
    __mul__, __rmul__ = _methods(operator.mul, lambda a, b: max(a, 1) * max(b, 1))
    __floordiv__, __rfloordiv__ = _methods(operator.floordiv)
    __mod__, __rmod__ = _methods(operator.mod)
    __pow__, __rpow__ = _methods(operator.pow, lambda a, b: max(a, 2) ** min(max(b, 1), 64))
    __lshift__, __rlshift__ = _methods(operator.lshift, lambda a, b: max(a, 1) << min(b, 64))
    __rshift__, __rrshift__ = _methods(operator.rshift)
    __and__, __rand__ = _methods(operator.and_, operator.add)
    __or__, __ror__ = _methods(operator.or_, operator.add)
    __xor__, __rxor__ = _methods(operator.xor, operator.add)
    __lt__, __le__, __gt__, __ge__ = map(_method, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = map(_method, (operator.eq, operator.ne))

    __index__ = __hash__ = __repr__ = __format__ = __getattr__ = __truediv__ = __rtruediv__ = _split
    __round__ = __floor__ = __ceil__ = __trunc__ = __reduce_ex__ = _split
    __class__ = property(_split)  # `isinstance` and `Fraction` ask for it

    def __bool__(self) -> bool:
        is_true = self != 0
        return is_true if type(is_true) is bool else _split(is_true)

    def __neg__(self) -> Any:
        return 0 - self

    def __pos__(self) -> Any:
        return 0 + self

    def __invert__(self) -> Any:
        return -1 - self

    def __abs__(self) -> Any:
        return self * (1 - 2 * (self < 0))

    def __divmod__(self, divisor: object) -> tuple[Any, Any]:
        return self // divisor, self % divisor


def _column_or_number(entries: np.ndarray, splits: list[np.ndarray]) -> _Column | int:
    """Return a column, or an ordinary number if all its entries are the same."""
    least, most = entries.min().item(), entries.max().item()
    return least if least == most else _Column(entries, max(most, -least), splits)


class StateTable(Sequence[tuple[int, ...]]):
    """States that are tuples of one type and length, as the rows of an array, with a hash table of them."""

    def __init__(self, start: tuple[int, ...]) -> None:
        self.kind, self.width = type(start), len(start)
        self._rows, self._count = np.empty((0, self.width), np.int64), 0
        self._slots = np.full(1, EMPTY, np.int32)  # each holds a state's number
        self._multipliers = np.random.default_rng(0).integers(2**64, size=self.width, dtype=np.uint64) | 1

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: Any) -> Any:
        return self.state(self.rows[number].tolist())

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        for first in range(0, len(self), 10_000):
            yield from map(self.state, self.rows[first : first + 10_000].tolist())

    @property
    def rows(self) -> np.ndarray:
        """A row of parts for each state."""
        return self._rows[: self._count]

    def state(self, parts: Sequence[Any]) -> tuple[int, ...]:
        """Make a tuple of the states' type."""
        return tuple.__new__(self.kind, parts)

    def fits(self, state: object) -> bool:
        """Tell whether the table can hold this state, or these states if it has columns."""
        return type(state) is self.kind and len(state) == self.width and all(map(_is_whole_number, state))

    def number(self, state: Hashable) -> int:
        """Return a state's number, or raise KeyError."""
        if isinstance(state, tuple) and self.fits(self.state(state)):
            (number,) = self._look_up(np.array([state], np.int64), may_add=False)
            if number != EMPTY:
                return int(number)
        raise KeyError(state)

    def numbered(self, rows: np.ndarray) -> np.ndarray:
        """Return the number of the state in each row. Those that are new are added, in the rows' order."""
        if (needed := self._count + len(rows)) > len(self._rows):
            # Rows that are never written take no memory, so there can be plenty.
            listed, self._rows, self._count = self.rows, np.empty((2 * needed, self.width), np.int64), 0
            self._slots = np.full(3 * needed, EMPTY, np.int32)
            self._look_up(listed, may_add=True)
        return self._look_up(rows, may_add=True)

    def shrink(self) -> None:
        """Keep the parts in as few bytes as they need. No state may be added after this."""
        largest = max(self.rows.max(initial=0), -self.rows.min(initial=0))
        self._rows = self.rows.astype(np.min_scalar_type(-1 - largest))

    def _look_up(self, rows: np.ndarray, may_add: bool) -> np.ndarray:
        hashes = (rows.view(np.uint64) @ self._multipliers) >> 32
        first_slots = (hashes * len(self._slots) >> 32).astype(np.int32)
        probe = compiled(_probe) if may_add and is_worth_loading("numbering", len(rows) * 2e-6) else _probe
        numbers, self._count = probe(self._slots, self._rows, self._count, rows, first_slots, may_add)
        return numbers


def _is_whole_number(part: Any) -> bool:
    if type(part) is _Column:
        return part.entries.dtype != bool
    return (type(part) is int or isinstance(part, np.integer)) and abs(int(part)) < LARGEST


def _probe(
    slots: np.ndarray,
    listed: np.ndarray,
    count: int,
    rows: np.ndarray,
    first_slots: np.ndarray,
    may_add: bool,
) -> tuple[np.ndarray, int]:
    """Find each row among the `count` listed ones by linear probing. Return the numbers and the new count."""
    numbers, width = np.empty(len(rows), np.int32), rows.shape[1]
    for row in range(len(rows)):
        slot, part = first_slots[row], 0
        while slots[slot] != EMPTY and part < width:
            if listed[slots[slot], part] == rows[row, part]:
                part += 1
            else:
                slot, part = (slot + 1) % len(slots), 0
        if slots[slot] == EMPTY and may_add:
            for part in range(width):
                listed[count, part] = rows[row, part]
            slots[slot], count = count, count + 1
        numbers[row] = slots[slot]
    return numbers, count


class VectorizedListing:
    """The states that have been found, and the cells of those for which the rule has been called."""

    def __init__(self, start: Any, reader: RuleReader) -> None:
        self._reader, self._random = reader, np.random.default_rng(0)
        self._states = StateTable(start if isinstance(start, tuple) else ())
        self._require_fit([start])
        self._states.numbered(np.array([start], np.int64))
        self._state_menus, self._cell_lotteries, self._targets = array("i"), array("i"), array("i")

    def steps(self) -> Iterator[Size]:
        """Call the rule for the states that are waiting, as many at a time as give BRANCHES_AT_ONCE."""
        while (done := len(self._state_menus)) < len(self._states):
            count = max(1, BRANCHES_AT_ONCE * done // (len(self._targets) or 1))
            stop = min(done + count, len(self._states))
            batches: list[tuple[np.ndarray | int, Reading]] = []
            waiting = [np.arange(done, stop)]
            while waiting:
                numbers = waiting.pop()
                if len(numbers) < FEWEST_IN_BATCH:
                    batches += [(number, self._read_plainly(number)) for number in numbers.tolist()]
                elif isinstance(result := self._read_batch(numbers), Reading):
                    self._compare_sample(numbers, result)
                    batches.append((numbers, result))
                else:
                    order = np.argsort(result, kind="stable")
                    waiting += np.split(numbers[order], np.flatnonzero(np.diff(result[order])) + 1)
                yield Size(len(self._states), len(self._targets), self._states[numbers[0]])
            self._append(done, stop, batches)
        self._states.shrink()

    def so_far(self) -> States:
        """Return the game, in which the states that the rule has not seen have no cells yet."""
        return self._reader.structure(self._states, self._state_menus, self._cell_lotteries, self._targets)

    def _read_plainly(self, number: int) -> Reading:
        try:
            reading = self._reader.read(self._states[number])
            self._require_fit(reading.next_states)
        except InputError as error:
            raise error.within(self.so_far().place(number)) from error.__cause__
        return reading

    def _read_batch(self, numbers: np.ndarray) -> Reading | np.ndarray:
        """Return one reading for all these states, or else the values by which they must be divided."""
        splits: list[np.ndarray] = []
        parts = [_column_or_number(part, splits) for part in self._states.rows[numbers].T.copy()]
        with suppress(_Split, InputError):
            reading = self._reader.read(self._states.state(parts))
            self._require_fit(reading.next_states)
            if not splits:
                return reading
        # After an error, divide until the numbers are ordinary ones. A plain call then names the mistake.
        return splits[0] if splits else next(part.entries for part in parts if type(part) is _Column)

    def _compare_sample(self, numbers: np.ndarray, reading: Reading) -> None:
        for position in self._random.integers(len(numbers), size=1 + int(len(numbers) * SAMPLE_SHARE)):
            next_states = [_entry(state, position) for state in reading.next_states]
            if self._read_plainly(numbers[position]) != reading._replace(next_states=next_states):
                raise InputError(
                    "the rule gives another result for this state alone than among many",
                    place=[self.so_far().place(numbers[position]), place_of(self._reader.rule)],
                    hint="with vectorized=True it must not test types or have side effects",
                )

    def _require_fit(self, states: list[Hashable]) -> None:
        for state in states:
            if state is not ENDED and not self._states.fits(state):
                raise InputError(
                    "with vectorized=True, the states must be tuples of one type and length, whose parts are "
                    f"whole numbers under 2^62 and not True or False, but one is {shown(state)}",
                    place=[place_of(self._reader.rule)],
                )

    def _append(self, done: int, stop: int, batches: list[tuple[np.ndarray | int, Reading]]) -> None:
        """Lay out the readings of the states from `done` to `stop` in order, and number the next states."""
        menus, cell_counts, branch_counts = np.empty((3, stop - done), np.int32)
        for numbers, reading in batches:
            menus[numbers - done], cell_counts[numbers - done] = reading.menu, len(reading.lotteries)
            branch_counts[numbers - done] = len(reading.next_states)
        cell_starts, branch_starts = offsets(cell_counts), offsets(branch_counts)
        lotteries, goes_on = np.empty(cell_starts[-1], np.int32), np.zeros(branch_starts[-1], bool)
        next_rows = np.empty((len(goes_on), self._states.width), np.int64)
        for numbers, reading in batches:
            first_cells, first_branches = cell_starts[numbers - done], branch_starts[numbers - done]
            for cell, lottery in enumerate(reading.lotteries):
                lotteries[first_cells + cell] = lottery
            for branch, state in enumerate(reading.next_states):
                if state is not ENDED:
                    goes_on[branches := first_branches + branch] = True
                    for column, part in zip(next_rows.T, state):
                        column[branches] = part.entries if type(part) is _Column else part
        targets = np.full(len(goes_on), END, np.int32)
        targets[goes_on] = self._states.numbered(next_rows.compress(goes_on, axis=0))
        self._state_menus.frombytes(menus.tobytes())
        self._cell_lotteries.frombytes(lotteries.tobytes())
        self._targets.frombytes(targets.tobytes())


def _entry(state: Any, position: int) -> object:
    """Return one of the states that a tuple with columns stands for."""
    if state is ENDED:
        return state
    return tuple(part.entries[position] if type(part) is _Column else part for part in state)
