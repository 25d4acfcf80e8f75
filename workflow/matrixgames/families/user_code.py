"""A user's own Python function, named as `model.py:function`."""

import ast
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from os.path import normpath
from pathlib import Path
from types import ModuleType
from typing import Any

from matrixgames.core.errors import InputError, at, unknown
from matrixgames.runtime import files

_REFERENCE = re.compile(r"(.+\.py):(\w+)", re.DOTALL)


def split(reference: str) -> tuple[Path, str] | None:
    """The file and the function's name, if this is such a reference."""
    match = _REFERENCE.fullmatch(reference)
    return match and (Path(match[1]), match[2])


def load(path: Path, name: str) -> Callable[..., Any]:
    """Run the file as a module that can import those beside it."""
    with at(path):
        source = files.read_bytes(path)
    module = ModuleType(f"_users_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.insert(0, folder)
    with blamed(path):
        exec(compile(source, str(path), "exec"), vars(module))
    if not callable(function := getattr(module, name, None)):
        own = [key for key, one in vars(module).items() if getattr(one, "__module__", "") == module.__name__]
        raise InputError(f"{path}: {unknown('function', name, own)}")
    return function


@contextmanager
def blamed(path: Path) -> Iterator[None]:
    """Inside, an exception becomes an InputError with the user's line, and prints go to standard error."""
    # Cached bytecode goes by the second and the size, and so can hide an edit to a module beside the file.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with redirect_stdout(sys.stderr):
            yield
    except MemoryError:
        raise
    except SyntaxError as error:
        raise InputError(f"{_short(error.filename or path)}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{_place(error, path)}: {cause.removesuffix(': ')}") from None
    finally:
        sys.dont_write_bytecode = caching


def _place(error: BaseException, path: Path) -> str:
    """The innermost line of the file, or of a module beside it, on the way to the error."""
    own = {str(path), *(str(one.resolve()) for one in with_imports(path))}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own]
    return f"{_short(frames[-1].filename)}, line {frames[-1].lineno}" if frames else str(path)


def _short(file: str | Path) -> Path:
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def with_imports(path: Path) -> list[Path]:
    """The file, and every module beside it that it imports, directly or through another. Nothing is run."""
    found = [path]
    for file in found:
        for folder, parts in _imports(file, path.parent):
            for depth in range(len(parts) + 1):
                stem = folder.joinpath(*parts[:depth])
                modules = (Path(f"{stem}.py"), stem / "__init__.py") if depth else ()
                found += [module for module in modules if module.is_file() and module not in found]
    return found


def _imports(file: Path, top: Path) -> Iterator[tuple[Path, list[str]]]:
    """For each name that may be a module: the folder where it would be, and its dotted parts."""
    try:
        tree = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):  # running it will say so
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((top, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            folder = file.parent.joinpath(*[".."] * (node.level - 1)) if node.level else top
            parts = node.module.split(".") if node.module else []
            yield from ((Path(normpath(folder)), [*parts, alias.name]) for alias in node.names)
