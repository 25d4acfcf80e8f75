"""The key `formulas`, from the config to the report and through `verify`."""

import json
import shutil

import pytest

from helpers import run, table
from matrixgames.core.errors import InputError
from matrixgames.pipeline.config import load

TABLE = ",Left,Right\nSafe,k,k\nRisky,x,2*x - 1\n"
CONFIG = """
experiments:
  sweep: {file: game.csv, parameters: {x: [0, 1, 4], k: [1, 2]}, formulas: x}
"""
MODEL = """
import matrixgames as mg

def entry(p, cost):
    def enter(reply):
        return mg.move("Player 1", {"out": (0, 2), "in": reply}, infoset="unsure")

    reply = mg.move("Player 2", {"fight": (-1, cost * -0.1), "share": (1, -1)})
    return mg.chance({"tough": (p, enter((-1, 1))), "soft": (1 - p, enter(reply))})

def compares(x):
    return [[max(x, 1)]]

def dented(x):
    return [[0 if isinstance(x, int) and x == 3 else x]]
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formulas")
    (folder / "game.csv").write_text(TABLE)
    run(folder, config=CONFIG)
    return folder


@pytest.fixture
def copied(built, tmp_path):
    """Without the game's file."""
    return shutil.copytree(built / "results", tmp_path / "results")


def test_the_formulas_are_written_and_shown(built, cli):
    rows = table(built, "sweep/formulas")[["k", "from_exact", "to_exact", "value"]].values.tolist()
    assert rows == [["1", "0", "1", "1"], ["1", "1", "4", "x"], ["2", "0", "2", "2"], ["2", "2", "4", "x"]]
    assert r"\begin{cases}" in (built / "results/sweep/formulas.tex").read_text()
    report = (built / "results/report.html").read_text()
    assert "Risky enters" in report and "sweep/figures/formulas.pdf" in report
    assert cli("verify", built / "results")[0] == 0


def test_the_stored_template_is_enough(copied, cli):
    status, _, error = cli("verify", copied)
    assert status == 0 and "game.csv is gone" in error


def moved_threshold(records):
    records[0]["pieces"][0].update(to=1.5, to_exact="3/2")
    records[0]["pieces"][1].update({"from": 1.5, "from_exact": "3/2"})


def true_of_another_game(records):
    records[0] = records[1] | {"settings": records[0]["settings"]}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda records: records[0]["pieces"][1].update(value="x + 1"), "do not pay"),
        (moved_threshold, "not an equilibrium"),
        (true_of_another_game, "not the stored one"),
        (lambda records: records.pop(), "not for the config's combinations"),
        (lambda records: records[0]["rows"].reverse(), "labels"),
        (lambda records: records[0]["pieces"][1].update(changes="Safe enters"), "is not what"),
    ],
)
def test_spoilt_formulas_fail(spoil, message, copied, cli):
    records = json.loads((copied / "sweep/formulas.json").read_text())
    spoil(records)
    (copied / "sweep/formulas.json").write_text(json.dumps(records))
    status, output, error = cli("verify", copied)
    assert status == 1 and message in output + error


@pytest.mark.parametrize("ending", ["tex", "md", "csv"])
def test_an_edited_rendering_fails(ending, copied, cli):
    file = copied / f"sweep/formulas.{ending}"
    file.write_text(file.read_text().replace("4", "5"))
    status, output, error = cli("verify", copied)
    assert status == 1 and file.name in output + error


@pytest.mark.parametrize(
    ("experiment", "message"),
    [
        ("game: poker, parameters: {cards: [2, 3]}, formulas: cards", "a size or a rule"),
        ("game: poker, parameters: {bet: 1}, formulas: bet", "two or more numbers"),
        ("game: poker, parameters: {bet: [1, 2]}, formulas: [bet, bet]", "named twice"),
        ("game: poker, parameters: {bet: [1, 2]}, formulas: ante", "unknown parameter"),
    ],
)
def test_a_config_that_can_have_no_formulas_is_refused(experiment, message, saved):
    with pytest.raises(InputError, match=f"formulas: .*{message}"):
        load(saved(f"experiments: {{one: {{{experiment}}}}}", "config.yaml"), {})


@pytest.mark.slow
def test_regions_of_a_tree_and_a_generator_that_is_refused(tmp_path, cli):
    (tmp_path / "model.py").write_text(MODEL)
    config = """
experiments:
  entry: {game: model.py:entry, parameters: {p: [0, 1/3, 1], cost: [5, 15]}, formulas: [p, cost]}
  refused: {game: model.py:compares, parameters: {x: [0, 2]}, formulas: x}
  dented: {game: model.py:dented, parameters: {x: [0, 3, 10]}, formulas: x}
"""
    output = run(tmp_path, config=config, status=1)
    assert "line 12: this compares x" in output and "its game at x = 3 is not the one" in output
    assert "cost >= 10" in {one for own in table(tmp_path, "entry/formulas").conditions for one in own}
    assert cli("verify", tmp_path / "results", "--run-code")[0] == 0
