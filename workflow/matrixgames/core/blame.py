"""An exception in a user's function becomes an error that names the user's file and line."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from matrixgames.core.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_LIBRARY = Path(traceback.__file__).parent  # Python's own


@contextmanager
def blamed_on(culprit: Callable[..., object] | Path) -> Iterator[None]:
    """Blame any exception inside on the function or file that runs there. Its prints go to standard error."""
    try:
        with redirect_stdout(sys.stderr):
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


def _last_line(error: BaseException) -> str | None:
    """Name the innermost line, on the way to the error, of the called file or another of the user's."""
    frames = traceback.extract_tb(error.__traceback__)
    foreign = [frame for frame in frames if not Path(frame.filename).is_relative_to(_PACKAGE)]
    own = [frame for frame in foreign if frame.filename == foreign[0].filename or _is_users(frame.filename)]
    return _place(own[-1].filename, own[-1].lineno) if own else None


def _is_users(filename: str) -> bool:
    path = Path(filename)
    is_installed = {"site-packages", "dist-packages"} & set(path.parts) or path.is_relative_to(_LIBRARY)
    return path.is_file() and not is_installed


def _place(filename: str, line: int | None) -> str:
    path = Path(filename)
    return f"{path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}, line {line}"
