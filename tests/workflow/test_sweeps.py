import csv
import os
import shutil
from functools import reduce
from operator import xor

import pytest

from helpers import cases, compiles, run, stamps, table

CONFIG = """
experiments:
  stakes:
    game: poker
    parameters: {cards: [{from: 2, to: 8}, 13, 40], ante: 1, bet: [1/2, 1]}
  piles:
    game: nim
    parameters: {piles: [1, 1-1, 2-2, 1-1-1, 1-2-3, 3-4-5], misere: [false, true]}
  own:
    file: "own {game}.csv"
    keep_all: true
    parameters: {cost: {from: 0.1, to: 0.3, step: 0.1}}
    play: {iterations: 50}
"""
LABELS = ["<script>alert(1)</script>", "$\\undefined{ | _x_ %"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    (folder / "own {game}.csv").write_text(f",{','.join(LABELS)}\n@SUM(A1),2*cost - 1,1\nb,1,0\n")
    assert len(run(folder, config=CONFIG).splitlines()) < 25
    return folder


def test_poker_values(folder):
    summary = table(folder, "stakes/summary").set_index(["cards", "bet"])
    assert (summary.status == "exact").all()
    for case in cases("poker-values"):
        assert summary.value_exact[case["cards"], case["bet"]] == case["value"]


def test_nim_follows_boutons_rule(folder):
    summary = table(folder, "piles/summary")
    assert len(summary) == 12
    for row in summary.itertuples():
        piles = list(map(int, row.piles.split("-")))
        assert (row.value == 1) == (bool(reduce(xor, piles)) != (row.misere and max(piles) == 1))


def test_a_table_with_parameters_and_learning(folder, cli):
    summary = table(folder, "own/summary")
    assert list(zip(summary.cost, summary.value_exact)) == [
        ("1/10", "5/14"),
        ("1/5", "5/13"),
        ("3/10", "5/12"),
    ]
    assert ((summary.play_lower <= summary.value) & (summary.value <= summary.play_upper)).all()
    assert {path.name for path in (folder / "results/own/figures").glob("*.pdf")} >= {
        "value.pdf",
        "strategies.pdf",
        "convergence.pdf",
    }
    assert cli("verify", folder / "results")[0] == 0


@pytest.mark.slow
def test_edits_rerun_only_what_depends_on_them(folder, tmp_path):
    folder = shutil.copytree(folder, tmp_path / "copy")
    before = stamps(folder, ".work/*/*/answers.jsonl")
    (folder / "own {game}.csv").write_text("cost\n")
    run(folder, config=CONFIG.replace("13, 40", "9, 13, 40"))
    kept = [
        name.split("/")[1]
        for name, stamp in stamps(folder, ".work/*/*/answers.jsonl").items()
        if before.get(name) == stamp
    ]
    assert sorted(kept) == ["piles", "stakes", "stakes"]
    assert list(table(folder, "own/summary").value_exact) == ["1/10", "1/5", "3/10"]
    assert 9 in set(table(folder, "stakes/summary").cards)


@pytest.mark.slow
def test_users_text_stays_text(tmp_path, latex):
    (tmp_path / "=<b>_&|.csv").write_text("1/x\n")
    run(tmp_path, config="experiments: {e: {file: '=<b>_&|.csv', parameters: {x: [0, 1]}}}", status=1)
    page, markdown = ((tmp_path / "results" / name).read_text() for name in ("report.html", "e/summary.md"))
    assert "=&lt;b&gt;_&amp;|.csv" in page and "=<b>" not in page
    assert "=&lt;b>\\_&amp;\\|.csv" in markdown
    with (tmp_path / "results/e/summary.csv").open() as file:
        assert next(csv.DictReader(file))["error"].startswith("'=<b>")
    assert compiles([tmp_path / "results/e/summary.tex"], tmp_path)


def test_a_mistake_is_reported_before_any_job(tmp_path):
    assert "the nearest is 'poker'" in run(tmp_path, config="experiments: {e: {game: pokr}}", status=2)
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_the_two_formulations_side_by_side(tmp_path):
    square = "game: find-the-square, parameters: {n: 3}, optional: true"
    slides = f"formulation-slides: {{{square}, method: integer-program, search: {{seconds: 20}}}}"
    run(tmp_path, "formulations", config=f"experiments: {{{slides}, formulation-proof: {{{square}}}}}")
    (row,) = table(tmp_path, "papers/formulations").itertuples()
    assert (row.program_found, row.proved_bound, row.limit_s, row.published_s) == (20, 20, 20, "0.045")
    # HiGHS calls its answer optimal, but that is no proof.
    assert list(table(tmp_path, "formulation-slides/summary").status) == ["bounded"]


@pytest.mark.parametrize("by_variable", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_users_profile_wins(tmp_path, by_variable):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/config.yaml").write_text("cores: 37\n")
    options = {"env": os.environ | {"SNAKEMAKE_PROFILE": "mine"}} if by_variable else {}
    words = [] if by_variable else ["--profile", "mine"]
    output = run(
        tmp_path, "benchmark", "--dry-run", *words, config="experiments: {e: {game: nim}}", **options
    )
    assert "threads: 37" in output


def test_without_fork_a_run_says_where_it_works(cli, monkeypatch):
    monkeypatch.delattr(os, "fork")
    status, _, errors = cli("run")
    assert status == 2 and "Linux or macOS" in errors
