"""Exact, checkable solutions of two-player games. The names in `__all__` are the public ones."""

from typing import TYPE_CHECKING, Any

from matrixgames.errors import CheckError, InputError, Notice

if TYPE_CHECKING:
    from matrixgames.api import equilibria, play, read, solve, write

__all__ = ["CheckError", "InputError", "Notice", "equilibria", "play", "read", "solve", "write"]


def __getattr__(name: str) -> Any:
    # On first use, so that importing the package loads no solver.
    if name not in __all__:
        raise AttributeError(f"module 'matrixgames' has no attribute {name!r}")
    from matrixgames import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
