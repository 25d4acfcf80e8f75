"""The ways in which a call can go wrong, and how a user is told."""

import difflib
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class InputError(ValueError):
    """Bad input. Its message names the place and the cause, and may end in a hint at what to do.

    `place` runs from the outside in, such as a file and then a cell. Its parts are shown by `str`.
    """

    def __init__(self, cause: str = "", *, place: Sequence[object] = (), hint: str = "") -> None:
        self.cause, self.place, self.hint = cause, tuple(place), hint
        message = ": ".join(map(str, (*place, cause)))
        super().__init__(f"{message}; {hint}" if hint else message)

    def within(self, place: object) -> "InputError":
        """Return the same error, as seen from one step further out."""
        return type(self)(self.cause, place=(place, *self.place), hint=self.hint)

    def hinting(self, hint: str) -> "InputError":
        """Return the same error with one more hint, if that is new."""
        hints = [self.hint] if hint in self.hint else [self.hint, hint]
        return type(self)(self.cause, place=self.place, hint="; ".join(filter(None, hints)))


class LimitError(InputError):
    """Input that may well make sense, but is past a stated limit."""


class CheckError(Exception):
    """An answer, or a stored result, failed its exact check."""


class Notice(UserWarning):
    """The input was usable, but was read or treated in a way that the user should know of."""


_held: ContextVar[list[str] | None] = ContextVar("held notices", default=None)


@contextmanager
def held_notices() -> Iterator[list[str]]:
    """Collect the notices of the block in place of giving them. Other threads give theirs as usual."""
    notices: list[str] = []
    token = _held.set(notices)
    try:
        yield notices
    finally:
        _held.reset(token)


def notice(message: str) -> None:
    """Tell the user something, as a `Notice` warning."""
    if (held := _held.get()) is None:
        warnings.warn(message, Notice, stacklevel=3)
    else:
        held.append(message)


@contextmanager
def at(place: object) -> Iterator[None]:
    """Add `place` to that of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise error.within(place) from None


def quoted(text: object) -> str:
    """Quote a user's text, cut to a length that fits in a message."""
    return repr(cut(str(text), 40))


def cut(text: str, longest: int) -> str:
    """Cut a text to so many characters, with an ellipsis."""
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """Return the message for a name that is not one of `valid`."""
    names = list(valid)
    if not names:
        return f"unknown {kind} {quoted(name)}; there are none here"
    by_lower_case = {spelling.lower(): spelling for spelling in names}
    close = difflib.get_close_matches(str(name).lower(), by_lower_case, n=1)
    nearest = f"; the nearest is {by_lower_case[close[0]]!r}" if close else ""
    return f"unknown {kind} {quoted(name)}{nearest} (valid: {', '.join(names)})"


@dataclass(frozen=True)
class NodePath:
    """The place of an error in a tree: the actions that lead to its node."""

    actions: Sequence[str]

    def __str__(self) -> str:
        return shortened_path(self.actions)


def shortened_path(actions: Sequence[str]) -> str:
    """Name a node of a tree, as a place in a message."""
    shown = actions if len(actions) <= 12 else [*actions[:4], "...", *actions[-6:]]
    return f"at {'/'.join(shown)}" if actions else "at the root"
