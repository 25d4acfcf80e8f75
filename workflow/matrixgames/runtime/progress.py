"""Progress reports from long work, and its best answer so far, for whoever waits for it.

A solver calls `report` and `offer` without knowing who listens. A command, or the child process that keeps a
time limit, installs the listener. Each thread has its own. Work that cannot run in a child process keeps its
time limit itself, by calling `keep_time`.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from matrixgames.core.errors import LimitError

REPORT_SECONDS = 2.0


@dataclass
class _Listener:
    on_report: Callable[[str], None] | None = None
    on_offer: Callable[[object], None] | None = None
    reported: float = field(default_factory=time.monotonic)


_listener: ContextVar[_Listener | None] = ContextVar("listener", default=None)
_limit: ContextVar[tuple[float, float] | None] = ContextVar("limit", default=None)  # its start and seconds


@contextmanager
def listening(
    on_report: Callable[[str], None] | None, on_offer: Callable[[object], None] | None = None
) -> Iterator[None]:
    """Within the block, pass the work's reports and offers to these functions."""
    token = _listener.set(_Listener(on_report, on_offer))
    try:
        yield
    finally:
        _listener.reset(token)


def report(message: str) -> None:
    """Say what is being done. Call it freely: one message in REPORT_SECONDS is passed on."""
    listener = _listener.get()
    if listener and listener.on_report and time.monotonic() - listener.reported >= REPORT_SECONDS:
        listener.reported = time.monotonic()
        listener.on_report(message)


@contextmanager
def limited_to(seconds: float | None) -> Iterator[None]:
    """Set the time limit for `keep_time`. It is for work whose result cannot be made in a child process."""
    token = _limit.set(None if seconds is None else (time.monotonic(), seconds))
    try:
        yield
    finally:
        _limit.reset(token)


def keep_time(activity: str) -> None:
    """Report what is being done, or refuse to go on if the time of `limited_to` has run out."""
    if limit := _limit.get():
        start, seconds = limit
        if time.monotonic() - start > seconds:
            raise LimitError(f"the time limit of {seconds:g} s was reached while {activity}")
    report(activity)


def offer(make: Callable[[], object]) -> None:
    """Hand over the best candidate so far, if a time limit may end the search. Otherwise it is not made."""
    listener = _listener.get()
    if listener and listener.on_offer:
        listener.on_offer(make())
