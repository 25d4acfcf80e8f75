"""Guards against two ways in which Python's equality of states can mislead the listing of a game.

States of different types may compare equal, as 1 and True do, or two kinds of named tuple. And a state that
is changed in place stays equal to itself. In both cases the listing would merge states that the rule tells
apart, and give the exact value of another game.
"""

from collections.abc import Hashable, Iterable
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from enum import Enum
from numbers import Number
from operator import is_
from typing import Any

from matrixgames.core.errors import InputError, quoted

DEPTH = 14  # of a snapshot, in containers. An object counts as four, since objects often refer to each other.
_ATOMS = frozenset({int, str, bool, float, type(None)})

# While the rule runs in a game that has changeable states: each state that `goto` was given, as it was then.
targets_of_goto: ContextVar[list[tuple[Hashable, object]] | None] = ContextVar("targets", default=None)


def have_same_types(first: Any, second: Any) -> bool:
    """Tell whether two equal states also have the same types, in all their parts."""
    kind = type(first)
    if kind is not type(second):
        return False
    if kind is tuple:  # by far the commonest, so it is written out
        for a, b in zip(first, second):
            if a is b or (type(a) is type(b) is tuple and all(map(is_, a, b))):
                continue
            if not have_same_types(a, b):
                return False
        return True
    if kind in _ATOMS:
        return True
    if isinstance(first, frozenset):
        counterparts = dict(zip(second, second))
        return all(have_same_types(member, counterparts[member]) for member in first)
    # A class with an equality of its own may call states equal whose parts are not.
    pairs = zip(_parts(first) or (), _parts(second) or ())
    return all(a is b or have_same_types(a, b) or a != b for a, b in pairs)


def can_change(state: Any) -> bool:
    """Tell whether a state is, or holds, an object that can be changed in place."""
    if type(state) in _ATOMS or (type(state) is tuple and _ATOMS.issuperset(map(type, state))):
        return False
    if isinstance(state, tuple | frozenset):
        return any(map(can_change, state))
    if (parts := _parts(state)) is not None:
        return not state.__dataclass_params__.frozen or any(map(can_change, parts))
    return not isinstance(state, Number | str | bytes | Enum)


def snapshot(state: Any, depth: int = DEPTH) -> object:
    """Return a record of a state's contents, which differs once the state has been changed."""
    if type(state) in _ATOMS:
        return state
    if depth <= 0:
        return None
    parts = state.items() if isinstance(state, dict) else state if isinstance(state, list) else _parts(state)
    if parts is not None:
        return [snapshot(part, depth - 1) for part in parts]
    if type(state).__hash__ not in (None, object.__hash__):
        return hash(state)
    return repr(state), snapshot(object.__getstate__(state), depth - 4)


def require_unchanged(state: Hashable, earlier: object) -> None:
    """Refuse a state that is no longer what its snapshot shows."""
    if snapshot(state) != earlier:
        raise InputError(
            f"the rule changes a state of the type {type(state).__name__} in place",
            hint="make a new state for each `goto`, such as a tuple or a frozen dataclass",
        )


def require_hashable(state: Hashable) -> None:
    """Refuse a state that cannot be the key of a dict."""
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"the state {quoted(state)} is not hashable", hint="use a tuple for a list, a frozenset for a set"
        ) from None


def _parts(state: Any) -> Iterable[Any] | None:
    """Return what the equality of a tuple, a frozenset or a dataclass compares. For anything else, None."""
    if isinstance(state, tuple | frozenset):
        return state
    if is_dataclass(state) and not isinstance(state, type):
        return [getattr(state, field.name) for field in fields(state) if field.compare]
    return None
