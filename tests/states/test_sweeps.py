"""The example configs, and `verify` on their results."""

import os
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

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
