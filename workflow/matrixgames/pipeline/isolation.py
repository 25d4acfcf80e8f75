"""Run cases in a child process, so that one that fails, hangs or crashes costs only its own row."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from matrixgames.errors import CheckError, InputError


@dataclass(frozen=True)
class Outcome:
    result: Any
    error: str | None
    seconds: float


def each(work: Callable[[Any], Any], items: Sequence[Any], time_limit: float | None) -> Iterator[Outcome]:
    """An outcome for each item, in order. After a loss, a new child carries on with the next item."""
    done = 0
    while done < len(items):
        receiver, sender = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.get_context("fork").Process(target=_serve, args=(work, items[done:], sender))
        child.start()
        sender.close()
        try:
            for outcome in _outcomes(receiver, len(items) - done, time_limit, child):
                done += 1
                yield outcome
        finally:
            child.kill()
            child.join()
            receiver.close()


def _outcomes(receiver: Connection, count: int, time_limit: float | None, child: Any) -> Iterator[Outcome]:
    for _ in range(count):
        start = time.perf_counter()
        if not receiver.poll(time_limit):
            yield Outcome(None, f"timed out after {time_limit:g} s", time.perf_counter() - start)
            return
        try:
            yield receiver.recv()
        except (EOFError, OSError):
            child.join()
            if child.exitcode in (-signal.SIGINT, -signal.SIGTERM):  # the run is being stopped, not the case
                raise KeyboardInterrupt from None
            hint = ", perhaps for lack of memory" if child.exitcode == -signal.SIGKILL else ""
            yield Outcome(
                None, f"the process died with code {child.exitcode}{hint}", time.perf_counter() - start
            )
            return


def _serve(work: Callable[[Any], Any], items: Sequence[Any], sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for item in items:
        start, result, error = time.perf_counter(), None, None
        try:
            result = work(item)
        except (InputError, CheckError) as failure:
            error = str(failure)
        except MemoryError:
            error = "out of memory"
        except OSError:  # a full disk says nothing about the case, so no result may be stored for it
            traceback.print_exc(limit=0)
            os.kill(os.getpid(), signal.SIGTERM)
        except Exception as failure:
            error = f"unexpected {type(failure).__name__}: {failure}"
        sender.send(Outcome(result, error, time.perf_counter() - start))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
