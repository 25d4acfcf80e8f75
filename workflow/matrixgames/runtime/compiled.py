"""Loops compiled by numba. Importing this costs half a second, so kernels' modules are imported on use.

A compiled loop never sees Ctrl-C, so a long one returns to Python a few times a second. Signed overflow is
undefined in it: masks that use bit 63, and arithmetic that wraps, need uint64.
"""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Any:
    try:
        return numba.njit(cache=True)(function)
    except RuntimeError:  # neither the package nor the home folder is writable, so compile in each process
        return numba.njit(function)
