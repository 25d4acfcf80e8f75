"""Running a user's function: an exception becomes an error that names the user's file and line.

What the function prints goes to standard error, so that it cannot spoil a command's JSON.
"""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matrixgames.core.errors import InputError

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
