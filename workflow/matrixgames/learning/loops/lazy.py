"""Loops are compiled only for work that repays loading the compiler. Either way they give the same bits."""

from collections.abc import Callable
from functools import cache
from typing import Any

Loop = Callable[..., Any]


@cache
def compiled(loop: Loop, *helpers: Loop) -> Loop:
    """`helpers` are the plain functions that the loop calls."""
    from numba.extending import register_jitable

    from matrixgames.runtime.compiled import kernel

    for helper in helpers:
        register_jitable(helper)
    return kernel(loop)
