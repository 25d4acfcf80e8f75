"""The example configs, and `verify` on their results."""

import os
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import matrixgames as mg
from helpers import ROOT, command, run, table

pytestmark = pytest.mark.slow
CONFIG = f"""
experiments:
  inspection:
    game: {ROOT}/config/models/inspection.py:inspection
    parameters: {{periods: [15, 20, 25, 30], checks: [1, 2, 5, 10]}}
    published: {ROOT}/config/published/inspection.csv
  soccer:
    game: {ROOT}/config/models/soccer.py:soccer
  pig:
    game: {ROOT}/config/models/pig.py:pig
    parameters: {{goal: [3, 15]}}
  sets:
    game: sets.py:game
  endless:
    game: endless.py:game
    time_limit: 0.1
"""
SETS = """import matrixgames as mg
def game():
    rule = lambda left: mg.move("Player 1", {one: mg.goto(left - {one}) for one in left}) if left else 0
    return mg.states(frozenset("abcdef"), rule)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("states")
    source = "import matrixgames as mg\ndef game(): return mg.states(0, lambda k: mg.goto(k + 1))"
    (folder / "endless.py").write_text(source)
    (folder / "sets.py").write_text(SETS)
    assert "1 failed" in run(folder, config=CONFIG, status=1)
    return folder


def test_the_tables(folder):
    assert set(table(folder, "inspection/published")["status"]) == {"match"}
    states = table(folder, "inspection/states").set_index(["case", "state"])
    assert states.loc[("periods=15, checks=1", "(3, 1)"), "value_exact"] == "-1/2"
    (summary,) = table(folder, "soccer/summary").itertuples()
    assert (
        summary.status == "bounded" and summary.lower < summary.value < summary.upper < summary.lower + 1e-9
    )
    states = table(folder, "soccer/states")
    assert list(states) == ["case", "state", "value", "value_exact", "lower", "upper"]
    assert len(states) == 760 and states["value_exact"].isna().all()
    assert set(table(folder, "soccer/strategies")["infoset"]) == set(states["state"])
    assert "time limit" in table(folder, "endless/summary")["error"][0]


def test_a_large_table_has_what_the_library_gives(folder, model, cli):
    solution, is_large = mg.solve(model("pig", goal=15)), "case == 'goal=15'"
    states = table(folder, "pig/states").query(is_large)
    assert dict(zip(states["state"], states["value_exact"])) == {
        str(k): str(v) for k, v in solution.values.items()
    }
    played = {
        (player + 1, str(state), action, str(state) not in unreached)
        for player, unreached in enumerate(map(set, solution.unreached))
        for state, mix in solution.behaviour[player].items()
        for action in mix
        if mix[action]
    }
    columns = ["player", "infoset", "strategy", "reached"]
    assert set(table(folder, "pig/strategies").query(is_large)[columns].itertuples(False, None)) == played
    nash = table(folder, "pig/nash").query(f"{is_large} and infoset == '(0, 0, 0, 0)'")
    assert nash[["player", "strategy", "probability"]].values.tolist() == [
        ["First", "roll", "1"],
        ["First", "hold", "0"],
    ]
    assert cli("verify", folder / "results" / "pig")[0] == 0


@pytest.mark.parametrize(("name", "column"), [("states", "lower"), ("strategies", "probability")])
def test_verify_finds_a_changed_figure(folder, cli, name, column):
    path = folder / "results" / "soccer" / f"{name}.parquet"
    original, stored = path.read_bytes(), pq.read_table(path)
    assert cli("verify", path.parent, "--run-code")[0] == 0
    figures = stored[column].to_pylist()
    figures[-1] += 1e-6
    pq.write_table(stored.set_column(stored.column_names.index(column), column, pa.array(figures)), path)
    status = cli("verify", path.parent)[0]
    path.write_bytes(original)
    assert status == 1


def test_sets_of_strings_give_the_same_game_again(folder):
    words = command("verify", folder / "results" / "sets", "--run-code")
    assert subprocess.run(words, env=os.environ | {"PYTHONHASHSEED": "random"}, check=False).returncode == 0
