"""The benchmark's own guards, in a copy of it that has one made-up row."""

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


def benchmark(folder, *arguments):
    command = [sys.executable, folder / "benchmark.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_only_a_peer_with_the_right_answer_is_the_strongest(tmp_path):
    copy = tmp_path / "tests" / "benchmarks"
    shutil.copytree(HERE, copy, ignore=shutil.ignore_patterns("rows"))
    (copy / "rows").mkdir()
    (copy / "rows" / "made_up.py").write_text(ROW)
    output = benchmark(copy, "made up", "--rounds", "2")
    (cells,) = (line.split(" | ") for line in output.splitlines() if line.startswith("| made up"))
    assert cells[3].startswith("right ")
    assert (
        cells[-1]
        == "slow over 1 s, other another answer, wrong wrong answer, absent skipped: needs no_such_peer |"
    )
    assert "The release is skipped" in output


def test_every_file_of_rows_loads_and_names_are_distinct():
    names = [line.partition(": ")[2] for line in benchmark(HERE, "--list").splitlines()]
    assert "both papers (quick)" in names
    assert len(set(names)) == len(names)
