"""Time limits and Ctrl-C. The searches here never end, and their time-outs are only against a hang."""

import json
import os
import signal
import sys
import threading
import time
from fractions import Fraction as F

import pytest

import matrixgames as mg
from helpers import command, stoppable
from matrixgames.checks.candidate import Candidate
from matrixgames.cli import console
from matrixgames.concepts import equilibrium
from matrixgames.runtime import progress

PENNIES = [[3, -1], [-2, 1]]


@pytest.fixture
def endless(monkeypatch):
    monkeypatch.setattr(equilibrium, "one_equilibrium", lambda *_: time.sleep(600))


def test_past_the_limit_a_constant_sum_game_gives_bounds(endless, cli, saved):
    with pytest.warns(mg.Notice, match="only bounds"):
        solution = mg.solve(PENNIES, time_limit=0.05)
    assert (solution.exact, solution.lower, solution.upper) == (False, 0, 1)
    path = saved("3,-1\n-2,1\n")
    status, output, _ = cli("solve", path, "--time-limit", 0.05)
    assert status == 1 and "NOT EXACT: the value lies between 0 and 1" in output
    answer = json.loads(cli("solve", path, "--time-limit", 0.05, "--json")[1])
    assert [answer[key] for key in ("value", "exact", "lower", "upper")] == [None, False, "0", "1"]


def test_past_the_limit_any_other_game_fails(endless, cli, saved):
    with pytest.raises(TimeoutError):
        mg.solve(PENNIES, PENNIES, time_limit=0.05)
    status, output, errors = cli("solve", saved('"1, 1","0, 0"\n'), "--time-limit", 0.05)
    assert (status, output) == (1, "") and "time limit" in errors


def test_the_best_offer_is_checked_and_kept(monkeypatch):
    def search(*_):
        progress.offer(lambda: Candidate("an offer", (((F(1, 2), F(1, 2)), (F(1, 4), F(3, 4))),)))
        time.sleep(600)

    monkeypatch.setattr(equilibrium, "one_equilibrium", search)
    with pytest.warns(mg.Notice):
        solution = mg.solve(PENNIES, time_limit=1)
    assert (solution.method, solution.lower, solution.upper) == ("an offer", 0, 0.25)


def test_within_the_limit_nothing_changes():
    assert mg.solve(PENNIES, time_limit=60).value == F(1, 7)
    assert mg.solve(PENNIES, PENNIES, time_limit=60).security == (F(1, 7), F(1, 7))


@pytest.mark.parametrize(
    ("stop", "status", "message"), [(signal.SIGINT, 130, "interrupted"), (signal.SIGTERM, 1, "signal 15")]
)
def test_a_signal_ends_work_that_cannot_see_it(saved, stop, status, message):
    deaf = "def game():\n    print('begun', flush=True)\n    return [[sum(range(10**15))]]\n"
    with stoppable(command("solve", f"{saved(deaf, 'model.py')}:game")) as process:
        assert process.stderr.readline() == "begun\n"
        process.send_signal(stop)
        assert message in process.communicate(timeout=60)[1] and process.returncode == status


@pytest.mark.parametrize("terminal", [True, False])
def test_a_solvers_progress_shows_only_at_a_terminal(cli, monkeypatch, terminal):
    monkeypatch.setattr(progress, "REPORT_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    status, _, errors = cli("solve", "random", "--concept", "stackelberg")
    assert status == 0 and ("trying response 1 of 5" in errors) == terminal


def test_work_that_reports_nothing_gets_a_reminder_at_a_terminal(monkeypatch):
    ended, alive = os.pipe()
    told = []

    def tell(message):
        told.append(message)
        os.write(alive, b".")

    monkeypatch.setattr(console, "FIRST_REMINDER", 0.01)
    monkeypatch.setattr(console, "tell", tell)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    against_a_hang = threading.Timer(60, os.write, (alive, b"."))
    against_a_hang.start()
    console._wait(ended)
    against_a_hang.cancel()
    os.close(ended)
    os.close(alive)
    assert len(told) == 1 and "still working" in told[0]
