"""Time limits and crash isolation: work runs in a forked child process, which can be killed.

So a case that fails, hangs or crashes costs only its own result. A forked child has the game and the
user's functions without pickling them.
"""

import math
import multiprocessing
import os
import re
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from multiprocessing.connection import Connection
from types import FrameType
from typing import Any, TypeVar

from matrixgames.core.blame import is_users
from matrixgames.core.errors import CheckError, InputError
from matrixgames.runtime import progress

Item = TypeVar("Item")

# Code that holds a lock while it runs: an import, numba's compiler, and `cached_property`.
_LOCKING_CODE = re.compile(r"<frozen importlib\._bootstrap>|.*numba/core/compiler_lock\.py")
_CACHED_PROPERTY = cached_property.__get__.__code__
_LONGEST_WAIT = 60  # seconds, for other threads to leave that code

_forking = threading.RLock()


@dataclass(frozen=True)
class Outcome:
    """How one piece of work ended: with its result, or with a failure."""

    result: Any
    failure: Exception | None
    seconds: float
    offer: Any = None  # the best answer so far, as the work last gave it to `progress.offer`

    @property
    def error(self) -> str | None:
        return None if self.failure is None else str(self.failure)


def can_fork() -> bool:
    """Tell whether this system can fork a process. Windows cannot."""
    return hasattr(os, "fork")


def each(
    work: Callable[[Item], object], items: Sequence[Item], time_limit: float | None
) -> Iterator[Outcome]:
    """Yield an outcome for each item, in order. After a crash or a time-out, a new child carries on.

    Where there can be no child, the work is done in this process, and a time limit is refused.
    """
    if not can_fork():
        if time_limit is not None:
            raise InputError(
                "a time limit needs a forked process, and this system has no os.fork; "
                "leave the limit out, or use Linux, macOS or WSL"
            )
        yield from (_attempt(work, item) for item in items)
        return
    done = 0
    while done < len(items):
        with closing(Worker(work, items[done:], wants_offers=time_limit is not None)) as worker:
            while done < len(items) and not worker.is_closed:
                done += 1
                yield worker.next_outcome(time_limit)


def once(work: Callable[[], object], time_limit: float | None) -> Outcome:
    """Do one piece of work in a child process."""
    (outcome,) = each(lambda _: work(), [None], time_limit)
    return outcome


def fork() -> int:
    """Start a child that ends with this process, even if that is killed. Return its id, or 0 in the child.

    multiprocessing.Process would not do, since a worker of a user's own pool may not start one.
    A lock that another thread holds stays locked for good in the child, so such threads are waited for.
    """
    parent, deadline = os.getpid(), time.monotonic() + _LONGEST_WAIT
    while threading.active_count() > 1 and time.monotonic() < deadline:
        time.sleep(0.001)  # this thread then keeps the GIL for a whole interval, to look and to fork
        frames = sys._current_frames()
        del frames[threading.get_ident()]
        if not any(map(_holds_lock, frames.values())):
            break
    if child := os.fork():
        return child
    # Pyomo makes a semaphore when it is imported. Under any other start method that has a name, which would
    # leak when this child is killed.
    multiprocessing.set_start_method("fork", force=True)
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()
    return 0


def _holds_lock(innermost: FrameType) -> bool:
    """Tell whether a thread is in code that holds a lock which the child may need."""
    for frame, _ in traceback.walk_stack(innermost):
        code = frame.f_code
        if code is _CACHED_PROPERTY or _LOCKING_CODE.fullmatch(code.co_filename):
            return True
        if code.co_name == "<module>" and is_users(code.co_filename):
            return False  # a script that is imported, and may be waiting for this very thread
    return False


def exit_code(child: int) -> int:
    """Wait for a child to end, and return its exit status, or minus the signal that ended it."""
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def death(code: int) -> ChildProcessError:
    """Make the error for a child that ended too soon, with this `exit_code`."""
    hint = ", perhaps for lack of memory" if code == -signal.SIGKILL else ""
    how = f"of signal {-code}" if code < 0 else f"with code {code}"
    return ChildProcessError(f"the process died {how}{hint}")


class Worker:
    """A child process that works through some items, and sends back its progress, warnings and outcomes."""

    def __init__(self, work: Callable[[Item], object], items: Sequence[Item], wants_offers: bool) -> None:
        with _forking:  # a child of another thread must not inherit `sender`, or it would hide a crash
            self._receiver, sender = multiprocessing.Pipe(duplex=False)
            self._child = fork()
            (sender if self._child else self._receiver).close()
        if not self._child:
            try:
                _serve(work, items, sender, wants_offers)
            finally:
                os._exit(0)

    @property
    def is_closed(self) -> bool:
        return self._receiver.closed

    def has_news(self, seconds: float) -> bool:
        """Tell whether the child sends something, or ends, within so many seconds."""
        return self._receiver.poll(None if seconds == math.inf else seconds)

    def next_outcome(self, time_limit: float | None) -> Outcome:
        """Wait for the outcome of the next item. A crash or a time-out closes the worker."""
        start, offer = time.perf_counter(), None
        deadline = math.inf if time_limit is None else start + time_limit
        while self._has_news_before(deadline):
            try:
                kind, message = self._receiver.recv()
            except (EOFError, OSError):
                return Outcome(None, self._cause_of_death(), time.perf_counter() - start, offer)
            if kind == "outcome":
                return message
            if kind == "offer":
                offer = message
            elif kind == "warning":
                text, category = message
                warnings.warn(text, category, stacklevel=1)
            else:
                progress.report(message)
        failure, seconds = TimeoutError(f"timed out after {time_limit:g} s"), time.perf_counter() - start
        self.close()
        return Outcome(None, failure, seconds, offer)

    def close(self) -> None:
        """End the child, whatever it is doing."""
        if not self.is_closed:
            self._receiver.close()
            os.kill(self._child, signal.SIGKILL)
            exit_code(self._child)

    def _has_news_before(self, deadline: float) -> bool:
        left = deadline - time.perf_counter()
        return left > 0 and self.has_news(left)

    def _cause_of_death(self) -> Exception:
        self._receiver.close()
        code = exit_code(self._child)
        if code in (-signal.SIGINT, -signal.SIGTERM):  # the run is being stopped, not the case
            raise KeyboardInterrupt from None
        return death(code)


def _serve(
    work: Callable[[Item], object], items: Sequence[Item], sender: Connection, wants_offers: bool
) -> None:
    """Work through the items in the child of a `Worker`, and send back all that happens."""

    def send(kind: str, message: object) -> None:
        sender.send((kind, message))

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    warnings.showwarning = lambda text, category, *_, **__: send("warning", (str(text), category))
    with progress.listening(partial(send, "report"), partial(send, "offer") if wants_offers else None):
        environment = os.environ.copy()
        for item in items:
            try:
                with surroundings_restored(environment):
                    outcome = _attempt(work, item)
            except OSError as error:
                os.write(2, f"error: {error}\n".encode())
                signal.raise_signal(signal.SIGTERM)
            send("outcome", outcome)


@contextmanager
def surroundings_restored(environment: dict[str, str]) -> Iterator[None]:
    """Undo a user's change of the working folder, and go back to this environment, before the next case."""
    try:
        with chdir("."):
            yield
    finally:
        if os.environ.copy() != environment:
            os.environ.clear()
            os.environ.update(environment)


def _attempt(work: Callable[[Item], object], item: Item) -> Outcome:
    start, result = time.perf_counter(), None
    failure: Exception | None = None
    try:
        result = work(item)
    except (InputError, CheckError) as error:
        failure = error
    except MemoryError:
        failure = MemoryError("out of memory")
    except OSError:  # a full disk says nothing about the case, so no result may be stored for it
        raise
    except Exception as error:
        failure = RuntimeError(f"unexpected {type(error).__name__}: {error}")
    return Outcome(result, failure, time.perf_counter() - start)


def _exit_after(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
