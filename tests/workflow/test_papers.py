"""The default run, in a copy of the project. A test that edits anything gets a copy of its own."""

import os
import shutil

import pyarrow as pa
import pytest

from helpers import ROOT, compiles, copy_of_project, run, snakemake, stamps, table
from matrixgames.papers import catalogue
from matrixgames.pipeline.store import parquet, render

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a clone")
    snakemake(folder, env=copy_of_project(folder))
    return folder


@pytest.fixture
def clone(built, tmp_path):
    return shutil.copytree(built, tmp_path / "another clone", symlinks=True)


def environment(folder):
    return os.environ | {"PYTHONPATH": str(folder / "workflow")}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_headline_figures(built):
    comparison = table(built, "papers/comparison").set_index("item")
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
    assert tuple(comparison.loc["square, n = 3, most neighbours of one colour"][1:4]) == ("2", "3", "erratum")
    assert comparison.origin[["poker, value", "square, n = 3, matrix columns"]].tolist() == [
        "authors",
        "extracted text",
    ]
    square = table(built, "papers/find_the_square")
    assert list(square.best_found) == [8, 20, 64, 136, 336, 808, 2048] and square.proved.all()
    values = table(built, "papers/find_the_square_values")["fair-o-meter"]
    assert list(values) == ["1", "1/2", "1", "11/20", "5/8", "79/112", "1"]
    assert list(table(built, "papers/nim_conclusion")["best upper"]) == ["-17/8", "-7/2", "-7/5"]


def test_the_tracked_tables_are_current(built):
    for paper in catalogue.PAPERS:
        for name in set(paper.tables) - {"find_the_square"}:
            assert (built / f"results/papers/{name}.md").read_text() == (
                ROOT / f"results/papers/{name}.md"
            ).read_text()


def test_every_table_compiles(built, tmp_path, latex):
    tables = [path for path in built.glob("results/*/*.tex") if path.stem != "formulas"]  # those need amsmath
    assert compiles(sorted(tables), tmp_path)


def test_the_report_is_offline_and_starts_with_the_errata(built):
    page = (built / "results/report.html").read_text()
    assert "http" not in page and page.index("5/9") < page.index("<img")


def test_verify_accepts_it(built, cli):
    status, output, _ = cli("verify", built / "results")
    assert status == 0 and "papers/find_the_square: 7 checked" in output


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("nim_table_3", lambda rows: [rows[0] | {"B1": "-1"}, *rows[1:]], "row 1: B1 is stored as '-1'"),
        ("poker_matrix", lambda rows: rows[1:], "it has 26 rows"),
        ("linear_programs", lambda rows: [*rows[:-1], rows[-1] | {"statement": "0"}], "statement is stored"),
        (
            "comparison",
            lambda rows: [rows[0] | {"status": "match"}, *rows[1:]],
            "status is stored as 'match'",
        ),
        ("comparison", lambda rows: [*rows, rows[0] | {"paper": "another"}], "rows, and the stored"),
    ],
)
def test_verify_catches_a_table_whose_renderings_were_edited_alike(clone, cli, name, change, fault):
    path = clone / f"results/papers/{name}.parquet"
    stored = parquet.read(path)
    render.write_all(path, pa.Table.from_pylist(change(stored.to_pylist())), parquet.stamp(stored))
    status, output, _ = cli("verify", clone / "results")
    assert status == 1 and f"{name}.parquet" in output and fault in output


def test_verify_says_so_if_a_papers_experiments_are_gone(clone, cli):
    shutil.rmtree(clone / "results/nim-paper-tree")
    status, _, notices = cli("verify", clone / "results")
    assert status == 0 and "nim-paper-tree were not built again" in notices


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
            {"play": 2, "collect": 2, "learning": 2, "nim_figures": 1, "nim_paper": 1},
        ),
        (
            "workflow/matrixgames/families/rock_paper_scissors.py",
            "MOVES =",
            "MOVES  =",
            dict.fromkeys(("generate", "solve", "collect"), 2) | {"slides_figures": 1, "slides": 1},
        ),
        ("workflow/matrixgames/papers/nim.py", "class ShownRun", "class  ShownRun", {"nim_paper": 1}),
    ],
)
def test_a_change_reruns_only_what_depends_on_it(clone, file, old, new, jobs):
    edit(clone / file, old, new)
    assert planned(clone) == jobs | dict.fromkeys(("comparison", "report", "check", "all"), 1)


def test_an_altered_figure_fails_the_run(clone):
    edit(clone / "workflow/matrixgames/papers/slides.yaml", "[336, 336,", "[338, 336,")
    output = run(clone, status=1, env=environment(clone))
    assert "n = 6, optimum: printed 338, computed 336" in output
    assert list(table(clone, "papers/comparison").status).count("mismatch") == 1


CHANGED = """
papers: true
experiments:
  slides-example-1: {game: random, parameters: {rows: 2, columns: 4}}
  slides-poker: {game: poker, parameters: {bet: [2, 3]}}
  slides-square: {game: find-the-square, parameters: {n: [3, 9]}, search: {steps: 0}}
  nim-paper-tree: {game: nim, parameters: {piles: 1-2-2}}
  nim-paper-bimatrix: {game: nim, parameters: {piles: 2-2}, form: normal}
  nim-paper-primed: {game: nim, form: normal, play: [{iterations: 1000}, {method: regret-matching}]}
"""


def test_changes_that_are_allowed_end_in_mismatches_and_a_report(clone):
    output = run(clone, config=CHANGED, status=1, env=environment(clone))
    assert "mismatch: slides, " in output and "everything else is in results/report.html" in output
    assert len(table(clone, "papers/nim_table_2")) == 11
