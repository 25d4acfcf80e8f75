"""Run one step. The job arrives as JSON on standard input, since a sweep can outgrow a command line."""

import importlib
import json
import logging
import sys
import warnings

from matrixgames.errors import CheckError, InputError
from matrixgames.pipeline.steps.job import Job, log


class _WithoutPandas:
    """pyarrow loads pandas if it can. No step uses it, and it would double the start-up of every job."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the steps run without pandas", name=name)


def main() -> int:
    sys.meta_path.insert(0, _WithoutPandas())
    order, files = json.load(sys.stdin)
    job = Job(order["name"], order["settings"], files["inputs"], files["outputs"])
    logging.raiseExceptions = False  # a full disk must not bury its own message
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    warnings.showwarning = lambda message, *_, **__: log.info(f"notice: {job.name}: {message}")
    try:
        log.addHandler(logging.FileHandler(sys.argv[1], "w", encoding="utf-8"))
        importlib.import_module(f"matrixgames.pipeline.steps.{order['step']}").run(job)
    except (InputError, CheckError, OSError) as error:
        log.error(f"error: {order['step']} {job.name}".rstrip() + f": {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
