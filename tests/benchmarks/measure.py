"""Time one contender on one game, warm, in a process of its own. Prints one line of JSON."""

import hashlib
import json
import re
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import workloads
from contenders import CONTENDERS

REPEAT_SECONDS = 2.0  # a quick call is repeated, and its best time counts: other load only ever adds


def _gap(A, answer):
    """Between the bounds that the strategies give on the whole matrix, as a share of the payoff range."""
    x, y = (np.maximum(np.array(mix, dtype=float), 0) for mix in answer[:2])
    return float((A @ y).max() / y.sum() - (x @ A).min() / x.sum()) / np.ptp(A)


def _digest(thing):
    return hashlib.sha256(repr(thing).encode()).hexdigest()


CHECKS = {
    "solve": lambda A, answer: {"gap": _gap(A, answer)},
    "play": lambda A, answer: {"gap": _gap(A, answer), "digest": _digest([list(own) for own in answer[:2]])},
    "tree": lambda _, value: {"value": value},
    "list": lambda _, profiles: {"digest": _digest(sorted(profiles))},
}


def _memory(field):
    """In bytes, from Linux. getrusage would not do: its peak is inherited from the parent process."""
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def measure(task, contender, workload, m, n, plays, seed):
    prepare, make = CONTENDERS[task][contender], getattr(workloads, workload)
    small = 4 if task == "list" else 40
    for size in (3, small):
        prepare(make(np.random.default_rng(99), size, size), min(plays, 10_000))()
    imports = _memory("VmRSS")
    game = make(np.random.default_rng(seed), m, n)
    call, times = prepare(game, plays), []
    while sum(times) < REPEAT_SECONDS and len(times) < 50:
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return {"seconds": min(times), "bytes": _memory("VmHWM") - imports} | CHECKS[task](game, answer)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    try:
        print(json.dumps(measure(*json.loads(sys.argv[1]))))
    except (ImportError, FileNotFoundError):
        print(json.dumps({"fault": "not installed"}))
