"""Run one step: `python -m matrixgames.pipeline.steps STEP --log FILE ...`.

Each argument of the step's `run` is a required flag. `config` is JSON, or `-` to read that from standard
input, since a sweep can outgrow a command line.
"""

import argparse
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
from typing import Any

from matrixgames.core.errors import CheckError, InputError
from matrixgames.runtime import progress, startup

log = logging.getLogger("matrixgames")


def main() -> int:
    step, *words = sys.argv[1:]
    words = [sys.stdin.read() if word == "-" else word for word in words]
    if not any(".py:" in word for word in words):  # only a user's code may need it
        startup.hide_pandas()
    run = importlib.import_module(f"matrixgames.pipeline.steps.{step}").run
    arguments = vars(_parser(step, run).parse_args(words))
    path = arguments.pop("log")
    job = (
        " ".join([step, *path.parts[path.parts.index(".work") + 1 : -1][:1]])
        if ".work" in path.parts
        else step
    )
    logging.raiseExceptions = False  # a full disk must not bury its own message
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    warnings.showwarning = lambda message, *_, **__: log.info(f"notice: {job}: {message}")
    try:
        log.addHandler(logging.FileHandler(path, "w", encoding="utf-8"))
        with progress.listening(_now_and_then(job)):
            run(**arguments)
    except (InputError, CheckError, OSError) as error:
        log.error(f"error: {job}: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _now_and_then(job: str) -> Callable[[str], None]:
    reports = itertools.count(1)
    return lambda message: None if next(reports) % 15 else log.info(f"{job}: {message}")


def _parser(step: str, run: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(step, description=inspect.getmodule(run).__doc__, allow_abbrev=False)
    parser.add_argument("--log", type=Path, required=True)
    for name, argument in inspect.signature(run).parameters.items():
        kind: Any = json.loads if name == "config" else argument.annotation
        many = {"type": typing.get_args(kind)[0], "nargs": "*"} if typing.get_origin(kind) is list else {}
        parser.add_argument(f"--{name.replace('_', '-')}", required=True, **{"type": kind} | many)
    return parser


if __name__ == "__main__":
    with startup.short_lived():
        sys.exit(main())
