"""A user's own Python function, named as `model.py:function`."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from matrixgames.core.blame import blamed_on
from matrixgames.core.errors import InputError, at, unknown
from matrixgames.runtime import files

_REFERENCE = re.compile(r"(.+\.py):(\w+)", re.DOTALL)


def split(reference: str) -> tuple[Path, str] | None:
    """Return the file and the function's name, or None if this is no such reference."""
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
    """Blame any exception inside on the file's code, and leave no bytecode of the modules that it imports."""
    # Cached bytecode goes by the second and the size, and so can hide an edit to a module beside the file.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with blamed_on(path):
            yield
    finally:
        sys.dont_write_bytecode = caching
