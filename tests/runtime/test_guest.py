"""The library inside a user's process: beside their threads, their own models, and a system that cannot fork.

Most tests need a fresh process. Their time-outs are only against a hang.
"""

import os
import subprocess
import sys

import numpy as np
import pytest

import matrixgames as mg

PENNIES = [[3, -1], [-2, 1]]
START = f"import os, sys, time, numpy as np, matrixgames as mg\nPENNIES = {PENNIES}\n"


def printed(script, **environment):
    words = [sys.executable, "-c", START + script]
    done = subprocess.run(words, capture_output=True, text=True, timeout=150, env=os.environ | environment)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_threads_solve_through_pyomo_together_and_keep_their_output():
    script = """
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-5)

def payoffs(seed):
    os.write(1, b"." if sys.stdout is sys.__stdout__ else b"replaced")
    return mg.solve(*np.random.default_rng(seed).integers(99, size=(2, 7, 7)), concept="correlated").payoffs

with ThreadPoolExecutor(4) as pool:
    together = list(pool.map(payoffs, range(12)))
print("", together == [payoffs(seed) for seed in range(12)], sys.stdout is sys.__stdout__)
"""
    assert printed(script) == ["." * 24, "True", "True"]


def test_no_solve_enters_pyomos_capture_of_the_output():
    script = """
from pyomo.common import tee

tee.capture_output.__enter__ = None  # it takes a lock, which a child that timed out would leave held
print(mg.solve(PENNIES, method="lp", time_limit=10).value)
print(mg.solve(PENNIES, method="lp").value)
"""
    assert printed(script) == ["1/7", "1/7"]


@pytest.mark.parametrize(
    "order",
    ["ours(), theirs(2), ours()", pytest.param("theirs(2), ours(), theirs(2)", marks=pytest.mark.slow)],
)
def test_a_users_own_highs_model_keeps_its_threads(order):
    script = f"""
import highspy

def ours():
    mg.solve(mg.read("leduc", {{"ranks": 6}}))  # by the interior point method and crossover
    assert mg.solve([[1, 0, 2], [1, 2, 0], [1, 1, 1]], concept="ranges").value == 1  # by warm starts
    return all(mg.solve(PENNIES, method="lp", time_limit=limit).method == "lp" for limit in (None, 60))

def theirs(threads):
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("threads", threads)
    highs.maximize(highs.addVariable(ub=3))
    return highs.getModelStatus() == highspy.HighsModelStatus.kOptimal

print({order})
"""
    assert printed(script) == ["True"] * 3


def test_a_child_leaks_no_semaphore_under_the_start_method_of_python_3_14():
    script = """
import multiprocessing
multiprocessing.set_start_method("forkserver")
print(mg.solve(PENNIES, method="lp", time_limit=60).value, multiprocessing.get_start_method())
"""
    assert printed(script) == ["1/7", "forkserver"]


def test_with_a_cold_cache_more_time_never_lists_less_and_no_compiler_runs_past_the_limit(tmp_path):
    script = """
A, B = np.random.default_rng(0).integers(-100, 101, size=(2, 12, 12))
short, long = (mg.equilibria(A, B, time_limit=limit) for limit in (0.1, 20))
print({one.payoffs for one in short} <= {one.payoffs for one in long}, long.complete, "numba" in sys.modules)
"""
    assert printed(script, NUMBA_CACHE_DIR=str(tmp_path)) == ["True", "True", "False"]


@pytest.mark.slow
def test_under_a_time_limit_the_compiled_search_takes_over_once_it_is_cached(tmp_path):
    script = """
A, B = np.random.default_rng(0).integers(-100, 101, size=(2, 18, 18))
timed = mg.equilibria(A, B, time_limit=140)
print(timed.complete, "numba" in sys.modules, len(timed) % 2)
"""
    assert printed(script, NUMBA_CACHE_DIR=str(tmp_path)) == ["True", "True", "1"]


def test_without_fork_a_time_limit_is_refused_unless_the_search_keeps_it_itself(monkeypatch, cli, saved):
    monkeypatch.delattr(os, "fork")
    monkeypatch.setattr("matrixgames.solvers.bimatrix.enumeration._is_compiled_search_loaded", False)
    with pytest.raises(mg.InputError, match=r"a time limit needs .* no os\.fork"):
        mg.solve(PENNIES, time_limit=5)
    status, _, errors = cli("solve", saved("3,-1\n-2,1\n"), "--time-limit", 5)
    assert status == 2 and "os.fork" in errors
    assert not mg.equilibria(np.eye(25), np.eye(25), time_limit=0.05).complete
