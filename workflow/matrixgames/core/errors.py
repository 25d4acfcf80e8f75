"""The ways in which a call can go wrong, and how a user is told."""

import difflib
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path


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


# Running a user's function: an exception becomes an error that names the user's file and line.
#
# What the function prints goes to standard error, so that it cannot spoil a command's JSON.

_PACKAGE = Path(__file__).parents[1]
_STANDARD_LIBRARY = Path(traceback.__file__).parent


@contextmanager
def blamed_on(culprit: Callable[..., object] | Path) -> Iterator[None]:
    """Blame any exception inside on the function or file that runs there. Its prints go to standard error."""
    try:
        with _DIVERSION:
            yield
    except MemoryError:
        raise
    except SyntaxError as error:
        raise InputError(error.msg, place=[_place(error.filename or str(culprit), error.lineno)]) from error
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        place = _last_line(error) or (culprit if isinstance(culprit, Path) else place_of(culprit))
        raise InputError(cause.removesuffix(": "), place=[place]) from error


def place_of(function: Callable[..., object]) -> str:
    """Name the file and line where a function is defined, or else the function."""
    if code := getattr(function, "__code__", None):
        return _place(code.co_filename, code.co_firstlineno)
    return getattr(function, "__name__", type(function).__name__)


def is_users(filename: str) -> bool:
    """Tell whether a file or folder is the user's, and not part of Python or of an installed package."""
    path = Path(filename)
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    is_ours = path.is_relative_to(_PACKAGE)
    return not (is_installed or is_ours or path.is_relative_to(_STANDARD_LIBRARY)) and path.exists()


def _last_line(error: BaseException) -> str | None:
    """Name the innermost line, on the way to the error, of the called file or another of the user's."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(_PACKAGE)]
    users = [frame for frame in outside if frame.filename == outside[0].filename or is_users(frame.filename)]
    return _place(users[-1].filename, users[-1].lineno) if users else None


def _place(filename: str, line: int | None) -> str:
    path = Path(filename)
    return f"{path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}, line {line}"


class _Diversion:
    """Stands in for `sys.stdout`, and sends to standard error only what the threads inside it write.

    `contextlib.redirect_stdout` would take the output of every thread, and two that overlap leave it taken.
    """

    def __init__(self) -> None:
        self._stdout = sys.stdout
        self._threads: list[int] = []
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            if not self._threads and sys.stdout is not self:
                self._stdout, sys.stdout = sys.stdout, self
            self._threads.append(threading.get_ident())

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._threads.remove(threading.get_ident())
            if not self._threads:
                sys.stdout = self._stdout

    def __getattr__(self, name: str) -> object:
        return getattr(sys.stderr if threading.get_ident() in self._threads else self._stdout, name)

    def renew_lock(self) -> None:
        """Free the lock in a forked child, where the thread that held it does not exist."""
        self._lock = threading.Lock()


_DIVERSION = _Diversion()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_DIVERSION.renew_lock)
