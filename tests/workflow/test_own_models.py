"""A user's generators, trees and files in a sweep."""

import shutil

import pytest

from helpers import DATA, ROOT, run, stamps, table

MODEL = """import pandas
from parts.stakes import loss


def game(x, kind="plain"):
    print("making", x)
    return pandas.DataFrame([[x / 3, loss(x)], [-2, 1]], ["Up", "Down"], ["Left", "Right"])
"""
READING_MODEL = """import importlib, sys
sys.path.append("far")
def game():
    return [[importlib.import_module("stakes").WIN, int(open("loss.txt").read())], [0, 1]]
"""
READING_RULE = """def rule(actions, rng):
    p = float(open("p.txt").read())
    while True:
        yield [p, 1 - p]
"""
CONFIG = """
experiments:
  generated: {game: model.py:game, parameters: {x: [9, 0]}}
  seasons: {file: "data/season{year}.csv", parameters: {year: {from: 2020, to: 2021}}}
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
    assert cli("verify", tmp_path / "results")[0] == 0 and not list(tmp_path.rglob("ran"))


@pytest.mark.slow
def test_a_released_folder_runs_again_and_a_second_config_names_what_it_leaves_out(tmp_path, cli):
    shutil.copytree(DATA / "format-1", tmp_path, dirs_exist_ok=True)
    names = ("table", "tree", "square")
    old = {name: table(tmp_path, f"{name}/summary").drop(columns="runtime_s") for name in names}
    output = run(tmp_path, config="experiments: {other: {game: nim}}")
    for text in (output, (tmp_path / "results/report.html").read_text()):
        assert "leaves out" in text and "square, table, tree" in text
    assert cli("verify", tmp_path / "results")[0] == 0

    shutil.copy(DATA / "format-1" / "config.yaml", tmp_path)
    run(tmp_path, "config.yaml")
    for name in names:
        new = table(tmp_path, f"{name}/summary").drop(columns="runtime_s")
        assert list(new.columns) == list(old[name].columns)
        assert new[["case", "value_exact", "status"]].equals(old[name][["case", "value_exact", "status"]])
    assert cli("verify", tmp_path / "results")[0] == 0
    run(tmp_path, "config.yaml", "--report", "snakemake.html")
    assert (tmp_path / "snakemake.html").exists()


@pytest.mark.slow
def test_a_change_to_what_a_generator_or_a_rule_has_read_reruns_it(tmp_path, cli):
    for name, text in {
        "model.py": READING_MODEL,
        "far/stakes.py": "WIN = 1\n",
        "loss.txt": "0",
        "rule.py": READING_RULE,
        "p.txt": "0.5",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    run(
        tmp_path,
        config="experiments: {e: {game: model.py:game, play: {method: rule.py:rule, iterations: 2}}}",
    )
    assert "Nothing to be done" in run(tmp_path, "config.yaml")

    def after(name, text):
        (tmp_path / name).write_text(text)
        run(tmp_path, "config.yaml")
        return table(tmp_path, "e/summary").iloc[0]

    assert after("far/stakes.py", "WIN = 3\n").value_exact == "3/4"
    (tmp_path / "loss.txt").write_text("-4")
    status, _, notices = cli("verify", tmp_path / "results", "--run-code")
    assert status == 0 and "loss.txt is gone or has changed" in notices
    assert after("loss.txt", "-4").value_exact == "3/8"
    assert cli("verify", tmp_path / "results", "--run-code")[::2] == (0, "")
    games = stamps(tmp_path, ".work/*/*/games.jsonl")
    assert after("p.txt", "1").play_lower == -4 and stamps(tmp_path, ".work/*/*/games.jsonl") == games
