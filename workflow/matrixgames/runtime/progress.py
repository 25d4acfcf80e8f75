"""How long work tells whoever waits for it where it stands."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

REPORT_SECONDS = 2.0


@dataclass
class _Listener:
    on_report: Callable[[str], None] | None = None
    on_offer: Callable[[Any], None] | None = None
    reported: float = field(default_factory=time.monotonic)


_listener: ContextVar[_Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(
    on_report: Callable[[str], None] | None, on_offer: Callable[[Any], None] | None = None
) -> Iterator[None]:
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


def offer(make: Callable[[], Any]) -> None:
    """Hand over the best candidate so far, in case a time limit ends the search. Else it is never made."""
    listener = _listener.get()
    if listener and listener.on_offer:
        listener.on_offer(make())
