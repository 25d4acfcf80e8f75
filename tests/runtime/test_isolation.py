import importlib
import os
import signal
import sys
import threading
import time

from matrixgames import InputError
from matrixgames.runtime import isolation


def work(item):
    if item == "hang":
        time.sleep(600)
    if item == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if item == "refuse":
        raise InputError("no")
    return 1 / item


def test_each_kind_of_loss_costs_one_row():
    outcomes = list(isolation.each(work, [1, "hang", 2, "crash", "refuse", 0, 4], time_limit=2))
    assert [outcome.result for outcome in outcomes] == [1, None, 0.5, None, None, None, 0.25]
    assert [outcome.error for outcome in outcomes if outcome.error] == [
        "timed out after 2 s",
        "the process died of signal 9, perhaps for lack of memory",
        "no",
        "unexpected ZeroDivisionError: division by zero",
    ]


def test_a_crash_is_told_apart_without_waitid(monkeypatch):
    monkeypatch.delattr(os, "waitid", raising=False)
    crashed, after = isolation.each(work, ["crash", 2], time_limit=None)
    assert ("signal 9" in crashed.error, after.result) == (True, 0.5)


def test_without_fork_work_is_done_in_this_process(monkeypatch):
    monkeypatch.delattr(os, "fork")
    outcomes = isolation.each(work, ["refuse", 2], time_limit=None)
    assert [(outcome.result, outcome.error) for outcome in outcomes] == [(None, "no"), (0.5, None)]


def test_a_child_is_not_forked_while_another_thread_is_importing(tmp_path, monkeypatch):
    (installed := tmp_path / "site-packages").mkdir()
    (installed / "slow_library.py").write_text("import time\ntime.sleep(0.5)\nANSWER = 42\n")
    monkeypatch.syspath_prepend(installed)
    threading.Thread(target=importlib.import_module, args=["slow_library"]).start()
    while "slow_library" not in sys.modules:
        time.sleep(0.01)
    assert isolation.once(lambda: importlib.import_module("slow_library").ANSWER, 20).result == 42
