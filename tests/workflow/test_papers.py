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
    assert "Overfull" not in (tmp_path / "document.log").read_text(errors="replace")


def test_the_tables_have_the_papers_layouts(built):
    def rows(name):
        lines = (built / f"results/papers/{name}.md").read_text().splitlines()
        return [line.strip("| ").split(" | ") for line in lines if line.startswith("|")][2:]

    square = rows("find_the_square")
    assert [row[3] for row in square] == ["0.010", "0.045", "0.024", "0.743", "1142.927", "37053", "1.675"]
    assert [row[-1] for row in square[:3]] == ["8", "20", "64"] and square[5][5] == "0.902"
    assert [len(rows(f"nim_table_{number}")) for number in range(6, 11)] == [10] * 5
    assert rows("nim_table_6")[5][3:] == ["(-9, -30)", r"(**-24**\*, -18)", "(-19, -2)"]
    assert rows("nim_correct_run")[-1][-2:] == ["-4", "-3.5"]
    assert (built / "results/papers/nim_table_7.tex").read_text().count(r"\begin{tabular}") == 1


def test_the_report_is_offline_and_has_the_errata_after_the_tables(built):
    page = (built / "results/report.html").read_text()
    assert "http" not in page and page.index("</nav>") < page.index("<table") and "digits]" not in page
    assert page.index('id="table-papers/nim_table_10"') < page.index('id="errata"')


def test_verify_accepts_it(built, cli):
    status, output, _ = cli("verify", built / "results")
    assert status == 0 and "papers/find_the_square: 7 checked" in output


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("nim_table_3", lambda rows: [rows[0] | {"B1": "-1"}, *rows[1:]], "row 1: B1 is stored as '-1'"),
        ("poker_matrix", lambda rows: rows[1:], "it has 26 rows"),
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


def test_verify_scores_the_colourings(clone, cli):
    path = clone / "results/papers/find_the_square.parquet"
    first, second, *others = parquet.rows(path)
    parquet.write(
        path, pa.Table.from_pylist([first | {"best_found": 7}, second | {"proved": False}, *others])
    )
    status, output, _ = cli("verify", clone / "results")
    assert status == 1 and "n=2: the colouring scores 8" in output and "n=3: proved is stored" in output


def test_verify_says_so_if_a_papers_experiments_are_gone(clone, cli):
    shutil.rmtree(clone / "results/nim-paper-tree")
    status, _, notices = cli("verify", clone / "results")
    assert status == 0 and "nim-paper-tree were not built again" in notices


def test_a_second_run_does_nothing(clone):
    before = stamps(clone)
    assert "Nothing to be done" in run(clone, env=environment(clone))
    assert stamps(clone) == before


def test_a_change_to_a_run_solves_nothing_again(clone):
    before = stamps(clone, ".work/**/answers.jsonl")
    edit(clone / "config/config.yaml", "ties: lowest", "ties: highest")
    assert "mismatch: nim, " in run(clone, status=1, env=environment(clone))
    assert before and stamps(clone, ".work/**/answers.jsonl") == before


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
