"""Do work in a child process, so that work that fails, hangs or crashes costs only its own result."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from matrixgames.core.errors import CheckError, InputError
from matrixgames.runtime import progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


@dataclass(frozen=True)
class Outcome:
    result: Any
    failure: Exception | None
    seconds: float
    offer: Any = None  # the latest that the work made through `progress.offer`

    @property
    def error(self) -> str | None:
        return None if self.failure is None else str(self.failure)


def each(work: Callable[[Any], Any], items: Sequence[Any], time_limit: float | None) -> Iterator[Outcome]:
    """An outcome for each item, in order. After a loss, a new child carries on with the next item."""
    from multiprocessing import Pipe  # here, since most commands never need it

    done = 0
    while done < len(items):
        receiver, sender = Pipe(duplex=False)
        parent = os.getpid()
        # Not multiprocessing.Process, which a worker of a user's own pool may not start.
        if not (child := os.fork()):
            try:
                receiver.close()
                _serve(work, items[done:], sender, parent, offers=time_limit is not None)
            finally:
                os._exit(0)
        sender.close()
        try:
            while done < len(items):
                outcome, lost = _await(receiver, time_limit, child)
                done += 1
                yield outcome
                if lost:
                    break
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            receiver.close()


def once(work: Callable[[], Any], time_limit: float | None) -> Outcome:
    (outcome,) = each(lambda _: work(), [None], time_limit)
    return outcome


def _await(receiver: "Connection", time_limit: float | None, child: int) -> tuple[Outcome, bool]:
    """The next outcome, and whether the child is lost."""
    start, offer = time.perf_counter(), None
    failure: Exception = TimeoutError(f"timed out after {time_limit or 0:g} s")
    while (left := time_limit and start + time_limit - time.perf_counter()) is None or left > 0:
        if not receiver.poll(left):
            break
        try:
            kind, message = receiver.recv()
        except (EOFError, OSError):
            failure = _cause_of_loss(child)
            break
        if kind == "outcome":
            return message, False
        if kind == "offer":
            offer = message
        elif kind == "warning":
            warnings.warn(message[0], message[1], stacklevel=1)
        else:
            progress.report(message)
    return Outcome(None, failure, time.perf_counter() - start, offer), True


def _cause_of_loss(child: int) -> Exception:
    end = os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
    assert end is not None
    code = end.si_status if end.si_code == os.CLD_EXITED else -end.si_status
    if code in (-signal.SIGINT, -signal.SIGTERM):  # the run is being stopped, not the case
        raise KeyboardInterrupt from None
    return death(code)


def death(code: int) -> ChildProcessError:
    """`code` is the child's exit status, or minus the signal that ended it."""
    hint = ", perhaps for lack of memory" if code == -signal.SIGKILL else ""
    how = f"of signal {-code}" if code < 0 else f"with code {code}"
    return ChildProcessError(f"the process died {how}{hint}")


def _serve(
    work: Callable[[Any], Any], items: Sequence[Any], sender: "Connection", parent: int, offers: bool
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    end_with(parent)

    def teller(kind: str) -> Callable[[Any], None]:
        return lambda message: sender.send((kind, message))

    warnings.showwarning = lambda text, category, *_, **__: teller("warning")((str(text), category))
    with progress.listening(teller("report"), teller("offer") if offers else None):
        for item in items:
            teller("outcome")(_attempt(work, item))


def _attempt(work: Callable[[Any], Any], item: Any) -> Outcome:
    start, result = time.perf_counter(), None
    failure: Exception | None = None
    try:
        result = work(item)
    except (InputError, CheckError) as error:
        failure = error
    except MemoryError:
        failure = MemoryError("out of memory")
    except OSError as error:  # a full disk says nothing about the case, so no result may be stored for it
        os.write(2, f"error: {error}\n".encode())
        os.kill(os.getpid(), signal.SIGTERM)
    except Exception as error:
        failure = RuntimeError(f"unexpected {type(error).__name__}: {error}")
    return Outcome(result, failure, time.perf_counter() - start)


def end_with(parent: int) -> None:
    """In a child process: do not outlive the parent, even if that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
