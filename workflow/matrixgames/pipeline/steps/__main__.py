"""Run one step: `python -m matrixgames.pipeline.steps STEP --log FILE ...`.

Each argument of the step's `run` is a required flag. `config` is JSON, or `-` to read that from standard
input. With `--record FILE`, the files that the step reads are listed there.
"""

import argparse
import gc
import importlib
import inspect
import itertools
import json
import logging
import sys
import typing
import warnings
from collections.abc import Callable
from pathlib import Path

from matrixgames.core.errors import CheckError, InputError
from matrixgames.pipeline import lock, watching
from matrixgames.runtime import progress

REPORTS_TO_A_LINE = 15
log = logging.getLogger("matrixgames")


def main() -> int:
    lock.join()
    step, *words = sys.argv[1:]
    run = importlib.import_module(f"matrixgames.pipeline.steps.{step}").run
    arguments = vars(_parser(step, run).parse_args(words))
    path, record = arguments.pop("log"), arguments.pop("record")
    job = _job_name(step, path)
    logging.raiseExceptions = False  # a full disk must not bury its own message
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    warnings.showwarning = lambda message, *_, **__: log.info(f"notice: {job}: {message}")
    try:
        log.addHandler(logging.FileHandler(path, "w", encoding="utf-8"))
        if record:
            watching.watch(record)
        with progress.listening(_now_and_then(job)):
            run(**arguments)
    except (InputError, CheckError, OSError) as error:
        log.error(f"error: {job}: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _job_name(step: str, log: Path) -> str:
    """Return the step's name, and its experiment's if the log lies in the folder of one."""
    folders = log.parts[log.parts.index(".work") + 1 : -1] if ".work" in log.parts else ()
    return " ".join([step, *folders[:1]])


def _now_and_then(job: str) -> Callable[[str], None]:
    reports = itertools.count(1)
    return lambda message: None if next(reports) % REPORTS_TO_A_LINE else log.info(f"{job}: {message}")


def _parser(step: str, run: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(step, description=inspect.getmodule(run).__doc__, allow_abbrev=False)
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--record", type=Path, nargs="?")
    for name, argument in inspect.signature(run).parameters.items():
        flag, kind = f"--{name.replace('_', '-')}", argument.annotation
        if typing.get_origin(kind) is list:
            parser.add_argument(flag, required=True, type=typing.get_args(kind)[0], nargs="*")
        else:
            parser.add_argument(flag, required=True, type=_config if name == "config" else kind)
    return parser


def _config(text: str) -> object:
    return json.loads(sys.stdin.read() if text == "-" else text)


if __name__ == "__main__":
    status = main()
    gc.freeze()  # Python's last search for garbage would take a fifth of a small job's time
    sys.exit(status)
