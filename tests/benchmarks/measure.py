"""Time one contender on one row. As a script, this is the contender's own process, and prints JSON."""

import hashlib
import json
import math
import os
import re
import resource
import signal
import statistics
import subprocess
import sys
import time
import warnings
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from row import COMMIT, Row, rows

REPEAT_SECONDS = 0.5  # a quick call is repeated, and its best time counts: other load only ever adds
WARM_UP_SECONDS = 300
FAILED = "failed"
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")}


@dataclass(frozen=True)
class Measurement:
    seconds: float = math.inf
    megabytes: float = 0
    answers: list[float | str] = field(default_factory=list)  # what the row's check made of each seed's
    fault: str = ""
    stopped: bool = False  # at the time-out, which `seconds` then holds

    def agrees_with(self, other: "Measurement") -> bool:
        return all(
            abs(a - b) < 1e-6 if isinstance(a, float) and isinstance(b, float) else a == b
            for a, b in zip(self.answers, other.answers)
        )


def in_own_process(file: Path, row: Row, contender: str, source: Path) -> Measurement:
    """Measure a contender in a process that imports matrixgames from the folder `source`."""
    command = [sys.executable, __file__, file, row.name, contender, str(row.time_out)]
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(source)}
    errors = subprocess.DEVNULL if contender == COMMIT else None  # an older commit may well fail
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment, start_new_session=True
    ) as process:
        try:
            output = process.stdout.read()
            process.wait()
        finally:
            with suppress(ProcessLookupError):  # a peer's own program outlives a time-out
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode == -signal.SIGALRM:
        return Measurement(row.time_out, stopped=True)
    if process.returncode:
        return Measurement(fault=FAILED)
    return Measurement(**json.loads(output.splitlines()[-1]))


def _processor_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _megabytes(field: str) -> float:
    """From Linux. getrusage would not do: its peak is inherited from the parent process."""
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def _timed(call, time_out: int):
    """The best time, the growth of the memory's peak, and the answer."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, times = _megabytes("VmRSS"), []
    while sum(times) < REPEAT_SECONDS and len(times) < 50:
        answer = None  # or the last one would count towards the peak
        signal.alarm(time_out)  # with no handler it ends the process, even inside compiled code
        start = _processor_seconds()
        answer = call()
        times.append(_processor_seconds() - start)
        signal.alarm(0)
    return min(times), _megabytes("VmHWM") - before, answer


def _measure(row: Row, contender: str, time_out: int) -> Measurement:
    prepare = row.contender(contender)
    signal.alarm(WARM_UP_SECONDS)
    prepare(row.warm_up(np.random.default_rng(99)))()
    signal.alarm(0)
    times, peaks, answers = [], [], []
    for seed in row.seeds:
        game = row.game(np.random.default_rng(seed))
        seconds, peak, answer = _timed(prepare(game), time_out)
        try:
            kept = row.check(game, answer)
        except AssertionError:
            return Measurement(fault="wrong answer")
        times.append(seconds)
        peaks.append(peak)
        answers.append(kept if isinstance(kept, float) else hashlib.sha256(repr(kept).encode()).hexdigest())
    return Measurement(statistics.median(times), max(peaks), answers)


def _main(file: str, name: str, contender: str, time_out: str) -> None:
    warnings.simplefilter("ignore")
    (row,) = (row for row in rows(Path(file)) if row.name == name)
    try:
        measurement = _measure(row, contender, int(time_out))
    except ModuleNotFoundError as error:
        if error.name.startswith("matrixgames"):
            raise
        measurement = Measurement(fault=f"skipped: needs {error.name}")
    except FileNotFoundError as error:
        measurement = Measurement(fault=f"skipped: needs {error.filename}")
    print("\n" + json.dumps(asdict(measurement)))


if __name__ == "__main__":
    _main(*sys.argv[1:])
