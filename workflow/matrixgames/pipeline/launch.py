"""`matrixgames run`: find the config, then become Snakemake."""

import argparse
import hashlib
import json
import logging
import os
import runpy
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from matrixgames.core.errors import InputError, at
from matrixgames.pipeline import paths
from matrixgames.runtime import files

SNAPSHOT = "matrixgames_snapshot"  # the one key of the config that Snakemake is given
TARGETS = ("all", "formulations", "benchmark")


def run(arguments: Sequence[str]) -> None:
    if not hasattr(os, "fork"):
        raise InputError("sweeps need Linux or macOS", hint="on Windows, run them under WSL")
    path, rest = _config_and_rest(list(arguments))
    snapshot = _snapshot(path, rest)
    own = ["--configfile", str(snapshot), "--snakefile", str(paths.SNAKEFILE), "--workflow-profile", "none"]
    sys.argv[1:] = [*own, *_with_profiles(rest)]
    # In this process, so that a signal meant for the run reaches the run.
    try:
        with _interruptible():
            runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
    finally:
        _cancel_timers()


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


def _snapshot(path: Path, arguments: Sequence[str]) -> Path:
    """Save the config as it is now. Cluster jobs read it hours later, when the user's may differ."""
    with at(path):
        text = json.dumps({SNAPSHOT: {"path": _from_workdir(path, arguments), "text": files.read_text(path)}})
    snapshot = Path(".snakemake", "configs", f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.json")
    snapshot.parent.mkdir(parents=True, exist_ok=True)
    files.write_text(snapshot, text)
    return snapshot.absolute()


def _from_workdir(path: Path, arguments: Sequence[str]) -> str:
    """Return the path as it was typed, for the messages, unless Snakemake is to work in another folder."""
    moves = any(argument.startswith(("-d", "--dir")) for argument in arguments)
    return str(path.absolute() if moves else path)
