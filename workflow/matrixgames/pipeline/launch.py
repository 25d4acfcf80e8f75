"""`matrixgames run`: find the config, run Snakemake in this process, and show its progress briefly."""

import argparse
import logging
import os
import runpy
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from matrixgames.core.errors import InputError
from matrixgames.pipeline import paths

# It names the config for the Snakefile. With `--configfile`, Snakemake would refuse files that we can read.
CONFIG_VARIABLE = "MATRIXGAMES_CONFIG"
TARGETS = ("all", "formulations", "benchmark")
_LISTINGS = {"job_info", "job_started", "job_finished", "group_info", "shellcmd"}
_LISTINGS |= {"workflow_started", "resources_info", "run_info"}


def run(arguments: Sequence[str]) -> None:
    """Run the workflow on a config. The other arguments go to Snakemake."""
    if not hasattr(os, "fork"):
        raise InputError("sweeps need Linux or macOS", hint="on Windows, run them under WSL")
    path, rest = _config_and_rest(list(arguments))
    # Snakemake would take a target that follows `--config KEY=VALUE` for one more setting.
    for index in range(1, len(rest)):
        if rest[index].startswith("results/") and "=" in rest[index - 1]:
            rest.insert(0, rest.pop(index))
    # The path stays as it was typed, for the messages, unless Snakemake is to work in another folder.
    moves = any(argument.startswith(("-d", "--dir")) for argument in rest)
    os.environ[CONFIG_VARIABLE] = str(path.absolute() if moves else path)
    _find_room_for_caches()
    sys.argv[1:] = ["--snakefile", str(paths.SNAKEFILE), "--workflow-profile", "none", *_with_profiles(rest)]
    # In this process, so that a signal meant for the run reaches the run.
    try:
        with _interruptible():
            runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
    finally:
        _cancel_timers()


def _find_room_for_caches() -> None:
    """Keep Snakemake's and Matplotlib's caches in the working folder, if the home is read-only."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    try:
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except OSError:
        cache = Path(".snakemake", "cache").absolute()
        os.environ["XDG_CACHE_HOME"] = str(cache)
    # A folder of its own keeps a user's matplotlibrc out, and need not be in the home folder.
    os.environ["MPLCONFIGDIR"] = str(cache / "matplotlib")


def _with_profiles(arguments: Sequence[str]) -> list[str]:
    """Put our profiles before the user's, whose keys then win. A shipped profile may be given by its name."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--profile", action="append")
    given, rest = parser.parse_known_args(arguments)
    users = [
        name for name in given.profile or [os.environ.get("SNAKEMAKE_PROFILE")] if name and name != "none"
    ]
    profiles = [paths.PROFILES / "local", paths.PROFILES / "all-cores"]
    for name in users:
        is_shipped = not Path(name).exists() and (paths.PROFILES / name).is_dir()
        profiles.append(paths.PROFILES / name if is_shipped else Path(name))
    return [*(f"--profile={profile}" for profile in profiles), *rest]


def _cancel_timers() -> None:
    """Cancel the timers that Snakemake's scheduler leaves, for which Python would wait a second."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


@contextmanager
def _interruptible() -> Iterator[None]:
    """Pass an interrupt on to the jobs. Snakemake waits for them, and counts on a terminal to do so."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        logging.disable()  # the jobs are about to fail, through no fault of theirs
        for job in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                job.send_signal(signal.SIGINT)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except SystemExit:
        if not interrupted:
            raise
        raise KeyboardInterrupt from None


def _config_and_rest(arguments: list[str]) -> tuple[Path, list[str]]:
    for index, argument in enumerate(arguments):
        before = arguments[index - 1] if index else ""
        if before in ("--configfile", "--configfiles"):
            return Path(argument), arguments[: index - 1] + arguments[index + 1 :]
        if argument.startswith("--configfile="):
            return Path(argument.partition("=")[2]), arguments[:index] + arguments[index + 1 :]
        is_target = argument in TARGETS or argument.startswith(("-", "results/"))
        if (not index and not is_target) or (
            argument.endswith((".yaml", ".yml")) and "profile" not in before
        ):
            return Path(argument), arguments[:index] + arguments[index + 1 :]
    return paths.DEFAULT_CONFIG, arguments


class BriefProgress(logging.Filter):
    """Replaces Snakemake's listing of each job by a count of the jobs done, and a line for each failure."""

    def __init__(self) -> None:
        super().__init__()
        self.tenths = 0
        self.running = False

    def filter(self, record: logging.LogRecord) -> bool:
        event, fields = str(getattr(record, "event", "")), vars(record)
        self.running |= event in ("resources_info", "run_info")
        if event == "progress":
            self._show(fields["done"], fields["total"])
            return False
        if event == "job_error":
            print(_failure(fields), file=sys.stderr)
            return False
        if "StepFailed" in record.getMessage():  # the step has said why
            return False
        return event not in _LISTINGS and not (self.running and record.levelno <= logging.INFO)

    def _show(self, done: int, total: int) -> None:
        # The last rule but `all` gives the verdict, which should stay the last line.
        line = f"{done:,} of {total:,} jobs done ({100 * done // total}%)" if done < total - 1 else ""
        if sys.stderr.isatty():
            print(f"\033[K{line}", end="\r", file=sys.stderr, flush=True)
        elif line and 10 * done // total > self.tenths:
            self.tenths = 10 * done // total
            print(line, file=sys.stderr, flush=True)


def _failure(fields: dict[str, Any]) -> str:
    """Describe a failed job. A cluster's executor gives its status as the message, and adds a log."""
    cause = " ".join(str(fields.get("rule_msg") or "").split())
    written = [log for log in fields["log"] if os.path.isfile(log) and os.path.getsize(log)]
    logs = f" See {' and '.join(written)}" if written else ""
    return f"The job {fields['rule_name']} failed. {cause}".rstrip() + logs
