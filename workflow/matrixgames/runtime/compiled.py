"""Loops compiled by numba, their cache on disk, and the one rule for when they are worth the wait.

A module of kernels loads numba, which takes time. So it is imported only for large work, as judged by
`is_worth_loading` or by the game's size. `in_background` compiles in a child while the caller goes on.

A compiled loop never sees Ctrl-C, so a long one returns to Python a few times a second. Signed overflow is
undefined in it: masks that use bit 63, and arithmetic that wraps, need uint64.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

from matrixgames.runtime import isolation

LOADING_SECONDS = 0.5  # to import numba and read kernels from its cache

Loop = TypeVar("Loop", bound=Callable[..., object])

_seconds_asked_for: defaultdict[str, float] = defaultdict(float)


def is_worth_loading(job: str, seconds: float) -> bool:
    """Tell whether to use a job's compiled code, for work that would take Python roughly so many seconds.

    It pays once all such work in this process would have taken longer than loading does. So many small calls
    count like one large one. Since the choice depends on earlier calls, both ways must give the same answer.
    """
    _seconds_asked_for[job] += seconds
    return _seconds_asked_for[job] >= LOADING_SECONDS


def kernel(function: Loop, *helpers: Callable[..., object]) -> Loop:
    """Compile a function at its first call, and keep the machine code on disk for later processes.

    The machine code contains the kernels, helpers and constants that the function imports, but numba watches
    only the function's own file. So a digest of the rest is added to the name under which it is kept.
    """
    import numba

    sources: dict[str, bytes] = {}
    for called in (function, *helpers):
        _collect_sources(cast(FunctionType, called).__globals__, sources)
    named = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    named.__defaults__ = function.__defaults__
    named.__qualname__ += "_" + hashlib.sha256(b"".join(sources.values())).hexdigest()[:12]
    try:
        return cast(Loop, numba.njit(cache=True)(named))
    except RuntimeError:  # neither the package nor the home folder is writable, so compile in each process
        return cast(Loop, numba.njit(named))


def _collect_sources(module: Mapping[str, Any], sources: dict[str, bytes]) -> None:
    """Add a module's text and constants to `sources`, and those of the modules that it has kernels from."""
    from numba.extending import is_jitted

    if (file := module["__file__"]) in sources:
        return
    constants = [value for name, value in module.items() if name.isupper() and isinstance(value, int | float)]
    sources[file] = Path(file).read_bytes() + repr(constants).encode()
    for value in module.values():
        if is_jitted(value):
            _collect_sources(value.py_func.__globals__, sources)
        elif isinstance(value, ModuleType) and value.__name__.startswith("matrixgames."):
            _collect_sources(vars(value), sources)


def has_cache(function: Callable[..., object]) -> bool:
    """Tell whether a kernel's machine code is kept on disk."""
    return function.stats.cache_path is not None  # type: ignore[attr-defined]


@contextmanager
def in_background(fill_cache: Callable[[], bool]) -> Iterator[Callable[[float], bool]]:
    """Compile kernels in a child process, which ends with the block. Yield a test of whether they are cached.

    `fill_cache` calls the kernels once, and returns `has_cache`. The test is given the seconds that it may
    wait. Without a child or a cache, it never passes.
    """
    if not isolation.can_fork():
        yield lambda _: False
        return

    def is_cached(seconds: float) -> bool:
        if worker.is_closed or not worker.has_news(seconds):
            return False
        with closing(worker):
            return bool(worker.next_outcome(LOADING_SECONDS).result)

    with closing(isolation.Worker(lambda _: fill_cache(), [None], wants_offers=False)) as worker:
        yield is_cached


def compiled(loop: Loop, *helpers: Callable[..., object]) -> Loop:
    """Compile a loop that also runs as plain Python. `helpers` are the functions that it calls."""
    return cast(Loop, _compiled_once(loop, *helpers))


@cache
def _compiled_once(loop: Callable[..., object], *helpers: Callable[..., object]) -> Callable[..., object]:
    from numba.extending import register_jitable

    for helper in helpers:
        register_jitable(helper)
    return kernel(loop, *helpers)
