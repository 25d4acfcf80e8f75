"""Around a run: keep other runs out, clear what a killed one left, and show progress briefly."""

import logging
import os
import sys
from contextlib import suppress
from importlib import metadata
from typing import Any

from matrixgames.core.errors import InputError
from matrixgames.pipeline import lock, paths
from matrixgames.pipeline.planning.study import Study, Workflow
from matrixgames.runtime import files

_LISTINGS = {"job_info", "job_started", "job_finished", "group_info", "shellcmd"}
_LISTINGS |= {"workflow_started", "resources_info", "run_info"}


def supervise(workflow: Workflow, logger: logging.Logger, study: Study) -> None:
    """Prepare the run and its jobs. A host workflow sees to its own runs.

    This is called as the Snakefile is read, because `--no-hooks` skips `onstart`.
    """
    _choose_python("conda" in map(str, workflow.deployment_settings.deployment_method))
    if not workflow.is_main_process:
        lock.join()  # before this job of a cluster removes its old output
        return
    os.environ[lock.VARIABLE] = ""
    if study.is_module or not study.is_running:
        return
    try:
        lock.take()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    output = workflow.output_settings
    if not (output.verbose or output.printshellcmds):
        logger.addFilter(_Progress())


def _choose_python(in_conda: bool) -> None:
    """Name the jobs' Python in the environment. In `params`, a moved installation would rerun everything."""
    os.environ["MATRIXGAMES_PYTHON"] = "python" if in_conda else sys.executable
    if in_conda:  # for workflow/envs/matrixgames.post-deploy.sh
        needed = (one for one in metadata.requires("matrixgames") or () if "extra ==" not in one)
        os.environ["MATRIXGAMES_REQUIREMENTS"] = "\n".join(needed)
        os.environ["MATRIXGAMES_PACKAGE"] = str(paths.PACKAGE)


def tidy(study: Study) -> None:
    for partial in list(study.results.rglob(".*.partial")):
        files.remove(partial)
    for name, current in study.batches.items():
        with suppress(FileNotFoundError):
            for folder in (study.results / ".work" / name).iterdir():
                if folder.is_dir() and folder.name not in current:
                    files.remove(folder)


class _Progress(logging.Filter):
    """Goes by the events and levels of Snakemake's log records, and never by their wording."""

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
        # A failed step has said why; its whole command line would only bury that.
        if "matrixgames.pipeline.steps" in record.getMessage():
            return False
        return event not in _LISTINGS and not (self.running and record.levelno <= logging.INFO)

    def _show(self, done: int, total: int) -> None:
        line = f"{done:,} of {total:,} jobs done ({100 * done // total}%)"
        if sys.stderr.isatty():
            print(f"\033[K{line}", end="\r" if done < total else "\n", file=sys.stderr, flush=True)
        elif 10 * done // total > self.tenths:
            self.tenths = 10 * done // total
            print(line, file=sys.stderr, flush=True)


def _failure(fields: dict[str, Any]) -> str:
    """Describe a failed job. A cluster's executor gives its status as the message, and adds a log."""
    cause = " ".join(str(fields.get("rule_msg") or "").split())
    written = [log for log in fields["log"] if os.path.isfile(log) and os.path.getsize(log)]
    logs = f" See {' and '.join(written)}" if written else ""
    return f"The job {fields['rule_name']} failed. {cause}".rstrip() + logs
