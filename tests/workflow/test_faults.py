"""Runs that are killed, starved, doubled or sent to a cluster give the results of an undisturbed one."""

import os
import resource
import signal
import subprocess
import time

import psutil
import pytest

from helpers import command, run, stoppable, table, timeless

CONFIG = """
experiments:
  many:
    game: random
    parameters: {rows: 3, columns: 3, seed: {from: 1, to: 5200}}
    play: {iterations: 4, checkpoints: 2}
"""


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    run(folder, "--cores", 1, config=CONFIG)
    return timeless(folder, "many")


def started(folder, *arguments):
    """A run in a process group of its own, once it has begun to solve."""
    process = subprocess.Popen(command("run", "config.yaml", *arguments), cwd=folder, start_new_session=True)
    for _ in range(6000):
        if list(folder.glob("results/.work/*/*/solve.log")):
            return process
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    raise AssertionError("the run never began to solve")


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
def test_a_stopped_run_carries_on_and_a_second_is_refused(tmp_path, undisturbed, stop):
    (tmp_path / "config.yaml").write_text(CONFIG)
    process = started(tmp_path, "--no-hooks")
    try:
        os.killpg(process.pid, signal.SIGSTOP)
        if stop == signal.SIGKILL:
            assert "another run is using this folder" in run(tmp_path, "config.yaml", "--no-hooks", status=2)
    finally:
        os.killpg(process.pid, stop)
        os.killpg(process.pid, signal.SIGCONT)
    assert process.wait() != 0
    assert not (tmp_path / "results/many/summary.parquet").exists()
    run(tmp_path, "config.yaml", "--cores", 2)
    assert timeless(tmp_path, "many") == undisturbed


@pytest.mark.slow
def test_a_failed_write_leaves_no_result(tmp_path, undisturbed):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    assert "File too large" in run(tmp_path, config=CONFIG, status=1, preexec_fn=small_files)
    assert not list(tmp_path.glob("results/**/*.partial")) and not list(
        tmp_path.glob("results/many/*.parquet")
    )
    run(tmp_path, "config.yaml")
    assert timeless(tmp_path, "many") == undisturbed


def test_failed_and_timed_out_cases_get_their_rows(tmp_path, cli):
    config = """
    experiments:
      mixed:
        file: g.csv
        parameters: {x: [1, 0]}
      slow:
        game: random
        parameters: {rows: [30, 700], columns: 700}
        method: lp
        time_limit: 0.001
    """
    (tmp_path / "g.csv").write_text("1/x\n")
    output = run(tmp_path, config=config, status=1)
    assert "x=0" in output and "timed out" in output
    mixed, slow = table(tmp_path, "mixed/summary"), table(tmp_path, "slow/summary")
    assert list(mixed.status) == ["exact", "failed"] and "divides by zero" in mixed.error[1]
    assert (
        list(slow.status) == ["bounded"] * 2 and (slow.lower < slow.upper).all() and slow.value.isna().all()
    )
    assert cli("verify", tmp_path / "results")[0] == 0
    assert "x=0" in run(tmp_path, "config.yaml", status=1)


@pytest.mark.slow
def test_an_interrupt_reaches_a_job_that_would_never_end(tmp_path):
    (tmp_path / "m.py").write_text("def game():\n    open('begun', 'w')\n    return [[sum(range(10**15))]]\n")
    (tmp_path / "config.yaml").write_text("experiments: {e: {game: m.py:game}}")
    words = command("run", "config.yaml")
    with stoppable(words, cwd=tmp_path) as process:
        while not (tmp_path / "begun").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=120)[1]
    assert process.returncode == 130 and errors.endswith("interrupted\n") and "failed" not in errors


@pytest.mark.slow
def test_no_job_outlives_a_killed_run(tmp_path):
    model = (
        "import os, time\ndef game():\n    open('begun', 'w').write(str(os.getpid()))\n    time.sleep(600)\n"
    )
    (tmp_path / "m.py").write_text(model)
    (tmp_path / "config.yaml").write_text("experiments: {e: {game: m.py:game}}")
    begun = tmp_path / "begun"
    with stoppable(command("run", "config.yaml"), cwd=tmp_path) as process:
        while not (begun.exists() and begun.read_text()):
            assert process.poll() is None
            time.sleep(0.05)
        job = psutil.Process(int(begun.read_text())).parent()
        job.suspend()  # so that it cannot see the run end
        process.kill()
        (tmp_path / "m.py").write_text("def game():\n    return [[7]]\n")
        assert "a job of another run is using" in run(tmp_path, "config.yaml", status=2)
        job.resume()
        run(tmp_path, "config.yaml")
        assert not job.is_running() or job.status() == psutil.STATUS_ZOMBIE
    assert list(table(tmp_path, "e/summary").value_exact) == ["7"]
