"""The program itself. Compiled code never sees Ctrl-C, so the command runs in a child that can be ended."""

import os
import select
import signal
import sys
import time

from matrixgames import cli
from matrixgames.cli import tell
from matrixgames.runtime import isolation

FIRST_REMINDER = 5  # seconds


def main() -> int:
    """Run the command in a child process, and return its exit status."""
    if sys.argv[1:2] == ["run"] or not isolation.can_fork():  # `run` ends its own jobs
        return cli.main()
    if sys.argv[1:2] == ["verify"] and os.environ.get("PYTHONHASHSEED") != "0":  # as a run's jobs have it
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"})
    ended, alive = os.pipe()  # `ended` can be read once the child, which holds the other end, is gone
    if not (child := isolation.fork()):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return cli.main()
    os.close(alive)
    try:
        # A shell starts a background job with Ctrl-C ignored, and `kill -INT` should end that too.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, lambda *_: os.kill(child, signal.SIGTERM))
        _wait(ended)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        tell("interrupted")
        return 130
    status = isolation.exit_code(child)
    if status < 0:
        tell(f"failed: {isolation.death(status)}")
    return 1 if status < 0 else status


def _wait(ended: int) -> None:
    """Return once the descriptor can be read. Meanwhile, remind a user at a terminal that work goes on."""
    start, pause = time.monotonic(), FIRST_REMINDER
    while not select.select([ended], [], [], pause)[0]:
        if sys.stderr.isatty():
            tell(f"still working after {time.monotonic() - start:.0f} s; Ctrl-C stops it")
        pause = min(2 * pause, 60)
