"""The benchmark's own guards, in a copy of it that has made-up rows."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROW = """
import time
from row import Row

def absent(_):
    import no_such_peer

def check(_, answer):
    assert answer > 0
    return answer

peers = {
    "right": lambda _: lambda: 1.0,
    "other": lambda _: lambda: 2.0,
    "wrong": lambda _: lambda: -1.0,
    "slow": lambda seconds: lambda: time.sleep(seconds),
    "absent": absent,
}
ROWS = [Row("made up", lambda _: 60, lambda _: 0, peers["right"], check, peers, seeds=(0,), time_out=1)]
"""
COMPARED = """
from row import Row
import matrixgames as mg

def row(name):
    return Row(name, lambda _: 0, lambda _: 0, lambda _: getattr(mg, name), lambda _, x: x, seeds=(0,))

ROWS = [row(name) for name in ("kept", "changed", "added", "unwanted")]
"""


def harness_with(rows, root):
    copy = root / "tests" / "benchmarks"
    shutil.copytree(HERE, copy, ignore=shutil.ignore_patterns("rows"))
    (copy / "rows").mkdir()
    (copy / "rows" / "made_up.py").write_text(rows)
    return copy


def benchmark(folder, *arguments):
    command = [sys.executable, folder / "benchmark.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_only_a_peer_with_the_right_answer_is_the_strongest(tmp_path):
    output = benchmark(harness_with(ROW, tmp_path), "made up", "--rounds", "2")
    (cells,) = (line.split(" | ") for line in output.splitlines() if line.startswith("| made up"))
    assert cells[3].startswith("right ")
    assert (
        cells[-1]
        == "slow over 1 s, other another answer, wrong wrong answer, absent skipped: needs no_such_peer |"
    )
    assert output.startswith("| work | ours | peak | strongest peer | peer / ours | other peers |")


@pytest.mark.slow
def test_a_commit_runs_its_own_code_and_a_row_that_it_lacks_says_so(tmp_path):
    copy, package = harness_with(COMPARED, tmp_path), tmp_path / "workflow" / "matrixgames"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("kept = lambda: 1.0\nchanged = lambda: 1.0\n")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "workflow"], ["commit", "-m", "Begin"]):
        subprocess.run([*git, *words], cwd=tmp_path, capture_output=True, check=True)
    (package / "__init__.py").write_text("kept = added = lambda: 1.0\nchanged = lambda: 2.0\n")
    output = benchmark(copy, "made_up", "--against", "HEAD", "--no-peers", "--skip", "unwanted")
    header, _, kept, changed, added = (line.split(" | ") for line in output.splitlines() if line[:1] == "|")
    assert header[3:] == ["HEAD", "its peak", "HEAD / ours |"]
    assert (kept[-1][-3:], changed[3], added[3]) == ("x |", "another answer", "cannot run it")


def test_every_file_of_rows_loads_and_names_are_distinct():
    names = [line.partition(": ")[2] for line in benchmark(HERE, "--list").splitlines()]
    assert "both papers (quick)" in names
    assert len(set(names)) == len(names)
