"""A user's generators, trees and files in a sweep."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest

from helpers import DATA, ROOT, run, stamps, table

MODEL = """import pandas
from parts.stakes import loss


def game(x, kind="plain"):
    print("making", x)
    return pandas.DataFrame([[x / 3, loss(x)], [-2, 1]], ["Up", "Down"], ["Left", "Right"])
"""
CONFIG = """
experiments:
  generated: {game: model.py:game, parameters: {x: [9, 0]}, figures: []}
  seasons: {file: "data/season{year}.csv", parameters: {year: {from: 2020, to: 2021}}, figures: []}
"""


def test_the_shipped_generator_and_tree(tmp_path, cli):
    both = "".join((ROOT / "config" / f"{name}.yaml").read_text() for name in ("auction", "entry"))
    shutil.copytree(ROOT / "config" / "models", tmp_path / "models")
    run(tmp_path, config="experiments:\n" + both.replace("experiments:\n", ""))
    auction = table(tmp_path, "auction/summary").set_index(["bids", "prize"])
    # With a prize of 1/2 nobody bids, and they share it.
    assert (auction.status == "exact").all() and auction.row_payoff[3, "1/2"] == "1/4"
    played = (
        table(tmp_path, "entry/strategies")
        .query("infoset == 'unsure' and role == 'equilibrium'")
        .set_index("case")
        .strategy
    )
    assert (played["p=2/5, cost=1"], played["p=3/5, cost=1"]) == ("In", "Out")
    status, _, notices = cli("verify", tmp_path / "results")
    assert status == 0 and "--run-code" in notices
    status, _, notices = cli("verify", tmp_path / "results", "--run-code")
    assert status == 0 and "--run-code" not in notices


@pytest.mark.slow
def test_an_exception_fails_its_case_and_an_edit_reruns_its_experiment(tmp_path, cli):
    for name, text in {
        "model.py": MODEL,
        "parts/stakes.py": "def loss(x):\n    return -9 / x\n",
        "data/season2020.csv": "3,-1\n-2,1\n",
        "data/season2021.csv": "1,0\n0,1\n",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert "x=0: parts/stakes.py, line 2: ZeroDivisionError" in run(tmp_path, config=CONFIG, status=1)
    assert list(table(tmp_path, "generated/summary").status) == ["exact", "failed"]
    assert table(tmp_path, "generated/summary").value_exact[0] == "1/7"
    seasons = table(tmp_path, "seasons/summary")
    assert list(zip(seasons.year, seasons.value_exact)) == [(2020, "1/7"), (2021, "1/2")]

    def rerun():
        before = stamps(tmp_path, "*/summary.parquet")
        run(tmp_path, "config.yaml")
        return [
            name for name, stamp in stamps(tmp_path, "*/summary.parquet").items() if before[name] != stamp
        ]

    (tmp_path / "parts/stakes.py").write_text("def loss(x):\n    return -9 + x\n")
    assert rerun() == ["generated/summary.parquet"]
    (tmp_path / "data/season2021.csv").write_text("5\n")
    (tmp_path / "model.py").touch()
    assert rerun() == ["seasons/summary.parquet"]

    (tmp_path / "model.py").write_text("open('ran', 'w')\n")
    assert cli("verify", tmp_path / "results")[0] == 1 and not list(tmp_path.rglob("ran"))


@pytest.mark.slow
def test_a_second_config_names_what_it_leaves_out(tmp_path, cli):
    shutil.copytree(DATA / "format-1", tmp_path, dirs_exist_ok=True)
    output = run(tmp_path, config="experiments: {other: {game: nim, figures: []}}")
    for text in (output, (tmp_path / "results/report.html").read_text()):
        assert "leaves out" in text and "square, table, tree" in text
    assert cli("verify", tmp_path / "results")[0] == 0


@pytest.mark.slow
def test_a_figure_is_a_target_and_is_in_snakemakes_report_whatever_the_users_home_holds(tmp_path):
    (tmp_path / "matplotlibrc").write_text("axes.facecolor: 123456\nsavefig.facecolor: 123456\n")
    (tmp_path / "random.py").write_text("raise SystemExit('not the standard library')\n")
    (tmp_path / "home").touch()  # a file, so that not even root can write there
    environment = {name: text for name, text in os.environ.items() if not name.startswith("XDG_")}
    options = {"env": environment | {"HOME": str(tmp_path / "home"), "PYTHONSAFEPATH": "1"}}
    config = "experiments: {e: {game: poker, parameters: {bet: [1, 2]}, figures: [svg]}}"
    output = run(tmp_path, "results/e/figures/value.svg", config=config, **options)
    assert "home" not in output.replace(str(tmp_path), "") and not (tmp_path / "results/report.html").exists()
    assert {path.suffix for path in tmp_path.glob("results/e/figures/*")} == {".svg"}
    assert "123456" not in (tmp_path / "results/e/figures/value.svg").read_text()
    assert "gives no results/e/figures/kinds.svg" in run(
        tmp_path, "config.yaml", "results/e/figures/kinds.svg", status=1, **options
    )
    run(tmp_path, "config.yaml", **options)
    run(tmp_path, "config.yaml", "--report", "report.zip", **options)
    names = {Path(name).name for name in zipfile.ZipFile(tmp_path / "report.zip").namelist()}
    assert names >= {"summary.csv", "nash.csv", "figures-value.svg"}


@pytest.mark.slow
def test_a_notice_about_long_floats_is_given_once(tmp_path):
    (tmp_path / "m.py").write_text("def game(x):\n    return [[x**0.5]]\n")
    config = "experiments: {e: {game: 'm.py:game', parameters: {x: [2, 3, 5]}, figures: []}}"
    assert run(tmp_path, config=config).count("no simple fractions") == 1
