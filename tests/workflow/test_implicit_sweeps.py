"""Games too large to list, in sweeps and in `verify`."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from helpers import ROOT, run, table

pytestmark = pytest.mark.slow

MODEL = """import os, time
from dataclasses import dataclass
import matrixgames as mg

@dataclass(frozen=True)
class Look:
    place: int

def game(places, seeker="best"):
    asked = []
    def reply(mix):
        asked.append(mix)
        time.sleep(1000 * (seeker == "hanging" and len(asked) > 3))
        choose = min if seeker == "worst" and len(mix) > 1 else max
        return Look(choose(range(places), key=lambda place: mix.get(place, 0)))
    prize = int(os.environ.get("PRIZE", 1))
    return mg.implicit(lambda place, look: -prize * (place == look.place), range(places), reply)
"""
CONFIG = """
experiments:
  hide: {game: model.py:game, parameters: {places: 5, seeker: [best, worst, hanging]}, time_limit: 8}
  blotto: {game: blotto, parameters: {fields: [3, 10], row_troops: 10, column_troops: 9}}
"""


def test_the_guessing_game_matches_its_published_values(tmp_path, cli):
    run(tmp_path, ROOT / "config" / "guessing.yaml")
    assert list(table(tmp_path, "guessing/published").status) == ["match"] * 21
    summary = table(tmp_path, "guessing/summary")
    assert set(summary.status) == {"conditional"} and set(map(tuple, summary.trusts)) == {("columns",)}
    for name in "report.html", "guessing/summary.md", "guessing/summary.tex", "guessing/summary.csv":
        assert "trusts your function for the columns" in (tmp_path / "results" / name).read_text()
    status, _, notices = cli("verify", tmp_path / "results")
    assert status == 0 and "needs --run-code" in notices
    status, _, notices = cli("verify", tmp_path / "results", "--run-code")
    assert status == 0 and "--run-code" not in notices and "trusts your function" in notices


def test_faults_edits_and_tampering(tmp_path, cli, monkeypatch):
    (tmp_path / "model.py").write_text(MODEL)
    run(tmp_path, config=CONFIG, status=1)
    best, worst, hanging = table(tmp_path, "hide/summary").itertuples()
    assert (best.status, best.value_exact) == ("conditional", "-1/5")
    assert worst.status == "failed" and "did not give a best response" in worst.error
    assert hanging.status == "bounded" and hanging.lower <= -1 / 5 <= hanging.upper
    assert list(table(tmp_path, "blotto/games").kind) == ["matrix", "blotto"]
    assert "trusts" not in (tmp_path / "results" / "blotto" / "summary.md").read_text()
    assert cli("verify", tmp_path / "results", "--run-code")[0] == 0

    monkeypatch.setenv("PRIZE", "2")  # only the code itself can show that its payoffs are not those stored
    assert cli("verify", tmp_path / "results")[0] == 0
    assert cli("verify", tmp_path / "results", "--run-code")[0] == 1
    monkeypatch.delenv("PRIZE")

    (tmp_path / "model.py").write_text(MODEL.replace("-prize", "-3 * prize").replace("1000 *", "0 *"))
    run(tmp_path, config=CONFIG, status=1)
    assert table(tmp_path, "hide/summary").value_exact[0] == "-3/5"

    path = tmp_path / "results" / "hide" / "answers.parquet"
    answers = pq.read_table(path)
    rows = answers.to_pylist()
    candidate = json.loads(rows[0]["candidate"])
    candidate["evidence"]["rivals"][0][0] = ["0"] * 5
    rows[0]["candidate"] = json.dumps(candidate)
    pq.write_table(pa.Table.from_pylist(rows, answers.schema), path)
    status, output, errors = cli("verify", tmp_path / "results")
    assert status == 1 and "not optimal" in output + errors
