"""Around a run: keep other runs out, clear what a killed one left, and show progress briefly."""

import logging
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from filelock import FileLock, Timeout

from matrixgames.formats import files
from matrixgames.pipeline import places

# The system frees this lock when its process ends, however it ends. Snakemake's own would stay behind.
_LOCK = FileLock(places.WORK / "lock", thread_local=False)
_LISTINGS = {"job_info", "job_started", "job_finished", "group_info", "shellcmd"}
_LISTINGS |= {"workflow_started", "resources_info", "run_info"}
_ROUTINE = (
    "Conda environments",
    "Using shell",
    "Select jobs to execute",
    "Execute ",
    "Complete log",
    "Shutting down",
    "Will exit after",
    "Removing ",
)


def begin(batches: Mapping[str, Mapping]) -> None:
    try:
        places.WORK.mkdir(parents=True, exist_ok=True)
        _LOCK.acquire(timeout=0)
    except Timeout:
        print("error: another run is using this folder; wait for it to end, or stop it", file=sys.stderr)
        sys.exit(2)
    for partial in list(places.RESULTS.rglob(".*.partial")):
        files.remove(partial)
    for name, current in batches.items():
        with suppress(FileNotFoundError):
            for folder in (places.WORK / name).iterdir():
                if folder.is_dir() and folder.name not in current:
                    files.remove(folder)


def show_progress(logger: logging.Logger, settings: Any) -> None:
    """Unless the user has asked Snakemake for details, or for a dry run."""
    if not (settings.dryrun or settings.verbose or settings.printshellcmds):
        logger.addFilter(_Progress())


class _Progress(logging.Filter):
    """Reads the events that Snakemake attaches to its log records."""

    def __init__(self) -> None:
        super().__init__()
        self.tenths = 0

    def filter(self, record: logging.LogRecord) -> bool:
        event = str(getattr(record, "event", ""))
        if event == "progress":
            self._show(record.__dict__["done"], record.__dict__["total"])
            return False
        if event == "job_error":
            print(
                f"The job {record.__dict__['rule_name']} failed: see {record.__dict__['log'][0]}",
                file=sys.stderr,
            )
            return False
        message = record.getMessage()
        # A failed step has said why; its whole command line would only bury that.
        if "matrixgames.pipeline.steps" in message or message.startswith(_ROUTINE):
            return False
        return event not in _LISTINGS

    def _show(self, done: int, total: int) -> None:
        line = f"{done:,} of {total:,} jobs done ({100 * done // total}%)"
        if sys.stderr.isatty():
            print(f"\033[K{line}", end="\r" if done < total else "\n", file=sys.stderr, flush=True)
        elif 10 * done // total > self.tenths:
            self.tenths = 10 * done // total
            print(line, file=sys.stderr, flush=True)
