"""The default run, in a copy of the project whose source the tests may edit. They build on each other."""

import os
import shutil
import subprocess
import sys

import pytest

from helpers import ROOT, compiles, run, stamps, table
from matrixgames.papers import catalogue


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a clone")
    for name in ("workflow", "config", "profiles"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True)
    shutil.copy(ROOT / "Snakefile", folder)
    command = [sys.executable, "-m", "snakemake", "--cores", "2"]
    done = subprocess.run(command, cwd=folder, env=environment(folder), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder


def environment(folder):
    return os.environ | {"PYTHONPATH": str(folder / "workflow")}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_headline_figures(clone):
    comparison = table(clone, "papers/comparison").set_index("item")
    assert "mismatch" not in set(comparison.status)
    for item, expected in {
        "Example 2, value": ("-16/102", "-8/51", "match"),
        "poker, value": ("5/9", "1/18", "erratum"),
        "square, table, n = 7, optimum": ("unknown", "808", "improved"),
        "square, n = 3, fair-o-meter": ("0.5", "1/2", "match"),
        "conclusion, v": ("-2.125 <= v <= 0", "-4", "erratum"),
        "conclusion, v'": ("-3.6 <= v' <= -1.4", "-3", "match"),
    }.items():
        assert tuple(comparison.loc[item, ["published", "computed", "status"]]) == expected
    square = table(clone, "papers/find_the_square")
    assert list(square.best_found) == [8, 20, 64, 136, 336, 808, 2048] and square.proved.all()
    values = table(clone, "papers/find_the_square_values")["fair-o-meter"]
    assert list(values) == ["1", "1/2", "1", "11/20", "5/8", "79/112", "1"]
    assert list(table(clone, "papers/nim_conclusion")["best upper"]) == ["-17/8", "-7/2", "-7/5"]


def test_the_tracked_tables_are_current(clone):
    for paper in catalogue.PAPERS:
        for name in set(paper.tables) - {"find_the_square"}:
            assert (clone / f"results/papers/{name}.md").read_text() == (
                ROOT / f"results/papers/{name}.md"
            ).read_text()


def test_every_table_compiles(clone, tmp_path, latex):
    assert compiles(sorted(clone.glob("results/*/*.tex")), tmp_path)


def test_the_report_is_offline_and_starts_with_the_errata(clone):
    page = (clone / "results/report.html").read_text()
    assert "http" not in page and page.index("5/9") < page.index("<img")


def test_verify_accepts_it(clone, cli):
    status, output, _ = cli("verify", clone / "results")
    assert status == 0 and "papers/find_the_square: 7 checked" in output


def test_a_second_run_does_nothing(clone):
    before = stamps(clone)
    assert "Nothing to be done" in run(clone, env=environment(clone))
    assert stamps(clone) == before


def planned(clone):
    output = run(clone, "--dry-run", env=environment(clone))
    lines = output.rpartition("Job stats:")[2].partition("total")[0].splitlines()
    return {words[0]: int(words[1]) for words in map(str.split, lines) if words and words[-1].isdigit()}


@pytest.mark.parametrize(
    ("file", "old", "new", "jobs"),
    [
        (
            "config/config.yaml",
            "ties: lowest",
            "ties: highest",
            {"play": 2, "collect": 2, "figures": 2, "nim_paper": 1},
        ),
        (
            "workflow/matrixgames/families/rock_paper_scissors.py",
            "MOVES =",
            "MOVES  =",
            dict.fromkeys(("generate", "solve", "certify", "collect", "figures"), 2) | {"slides": 1},
        ),
        ("workflow/matrixgames/papers/nim_runs.py", "class Run", "class  Run", {"nim_paper": 1}),
    ],
)
def test_a_change_reruns_only_what_depends_on_it(clone, file, old, new, jobs):
    edit(clone / file, old, new)
    try:
        assert planned(clone) == jobs | dict.fromkeys(("comparison", "report", "check", "all"), 1)
    finally:
        edit(clone / file, new, old)


def test_an_altered_figure_fails_the_run(clone):
    edit(clone / "workflow/matrixgames/papers/slides.yaml", "[336, 336,", "[338, 336,")
    output = run(clone, status=1, env=environment(clone))
    assert "n = 6, optimum: printed 338, computed 336" in output
    assert list(table(clone, "papers/comparison").status).count("mismatch") == 1
