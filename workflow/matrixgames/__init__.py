"""Exact, checkable solutions of two-player games. The names in `__all__` are the public ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from matrixgames.core.errors import CheckError, InputError, Notice

if TYPE_CHECKING:
    from matrixgames.library.building import chance, game, move, tree
    from matrixgames.library.files import read, write
    from matrixgames.library.formulas import formulas
    from matrixgames.library.many import solve_many
    from matrixgames.library.playing import play
    from matrixgames.library.questions import evaluate, undominated
    from matrixgames.library.solving import equilibria, solve
    from matrixgames.pipeline.paths import SNAKEFILE

_HOMES = {
    "library.building": ("game", "tree", "move", "chance"),
    "library.files": ("read", "write"),
    "library.formulas": ("formulas",),
    "library.many": ("solve_many",),
    "library.playing": ("play",),
    "library.questions": ("evaluate", "undominated"),
    "library.solving": ("solve", "equilibria"),
    "pipeline.paths": ("SNAKEFILE",),
}
__all__ = [
    "SNAKEFILE",
    "CheckError",
    "InputError",
    "Notice",
    "chance",
    "equilibria",
    "evaluate",
    "formulas",
    "game",
    "move",
    "play",
    "read",
    "solve",
    "solve_many",
    "tree",
    "undominated",
    "write",
]


def __getattr__(name: str) -> Any:
    # On first use, so that importing the package loads no solver.
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"matrixgames.{module}"), name)
    raise AttributeError(f"module 'matrixgames' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
