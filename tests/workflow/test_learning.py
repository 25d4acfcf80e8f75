import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from helpers import ROOT, run, stamps, table
from matrixgames.charts.learning import exploitability
from matrixgames.charts.sweep import Sweep

pytestmark = pytest.mark.slow

CONFIG = """
experiments:
  race:
    game: random
    parameters: {rows: 2, columns: 3, seed: [1, 2, 3]}
    play:
      - {method: regret-matching+, until: 1e-2, keep: last}
      - {name: coin, ties: random, seed: [4, 5], iterations: 50, start: [[1/3, 2/3], [0, 0, 1]]}
      - {method: "rule.py:uniform", until: 0, iterations: 5}
      - {method: "rule.py:broken"}
"""
RULE = """
def uniform(actions, rng):
    while True:
        yield [1 / actions] * actions

def broken(actions, rng):
    yield 1 / 0
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learning")
    (folder / "rule.py").write_text(RULE)
    run(folder, config=CONFIG, status=1)
    return folder


def test_the_tables_compare_the_runs(built, cli):
    summary, learning = table(built, "race/summary"), table(built, "race/learning")
    first = learning[learning.run == "regret-matching+"]
    assert len(learning) == 3 * 5 and list(learning.seed.unique()) == [1, 2, 3]
    assert summary.play_reached.all() and list(summary.play_iterations) == list(first.iterations)
    assert (first.exploitability <= 0.01).all() and (first.runtime_s > 0).all()
    assert learning[learning.run == "rule.py:broken"].error.str.contains("rule.py, line 7").all()
    medians = table(built, "race/learning_medians").set_index("run")
    assert list(medians.traces) == [3, 6, 3, 0] and medians.reached["rule.py:uniform"] == 0
    assert medians.exploitability["coin"] == learning[learning.run == "coin"].exploitability.median()
    drawn = {path.stem for path in (built / "results/race/figures").glob("*.pdf")}
    assert drawn >= {"exploitability", "trajectory", "convergence"}
    assert cli("verify", built / "results")[0] == 0


def test_the_medians_are_one_tabular_with_names_quartiles_and_three_digits(built):
    learning = table(built, "race/learning")
    ends = learning[learning.run == "coin"].exploitability
    text = (built / "results/race/learning_medians.tex").read_text()
    assert text.count(r"\begin{tabular}") == 1 and "regret matching+ &" in text
    (line,) = (line for line in text.splitlines() if line.startswith("coin &"))
    assert " & ".join(f"{ends.quantile(share):#.3g}" for share in (0.25, 0.5, 0.75)) in line


def test_each_panel_has_the_range_of_its_own_curves():
    names = {"case": "single", "run": "cfr", "label": "CFR+", "column_regret": 0, "last_column_regret": 0}
    trace = [names | {"iteration": t, "row_regret": 1 / t, "last_row_regret": t**-7} for t in (1, 10, 100)]
    average, last = exploitability(Sweep.of([{"case": "single"}], []), {"cfr": [trace]}).axes
    assert 1e-3 < average.get_ylim()[0] < 1e-2 and last.get_ylim()[0] < 1e-14


def doubled(weights):
    return [2 * weight for weight in weights]


@pytest.mark.parametrize(
    ("name", "run_name", "column", "change", "fault"),
    [
        ("traces", "regret-matching+", "last_row_regret", lambda x: x + 1, "last_row_regret is stored as"),
        ("traces", "regret-matching+", "last_row_weights", lambda _: None, "does not keep the iterates"),
        ("traces", "coin", "row_weights", doubled, "do not add up to the iterations"),
        ("traces", "coin", "iteration", lambda t: t + 1, "does not have the checkpoints"),
        ("traces", "coin", "last_upper", lambda _: 0.0, "last_upper is stored as"),
        ("learning", "rule.py:uniform", "reached", lambda _: True, "reached is stored as"),
        ("learning_medians", "coin", "exploitability", lambda x: x / 2, "exploitability is stored as"),
    ],
)
def test_verify_finds_an_edit(built, tmp_path, cli, name, run_name, column, change, fault):
    path = shutil.copytree(built / "results/race", tmp_path / "race") / f"{name}.parquet"
    stored = pq.read_table(path)
    rows = stored.to_pylist()
    row = next(row for row in rows if row["run"] == run_name)
    row[column] = change(row[column])
    pq.write_table(pa.Table.from_pylist(rows, stored.schema), path)
    status, *printed = cli("verify", tmp_path)
    assert status == 1 and fault in "".join(printed)


def test_verify_finds_an_edited_rendering(built, tmp_path, cli):
    path = shutil.copytree(built / "results/race", tmp_path / "race") / "learning.tex"
    path.write_text(path.read_text().replace("false", "true"))
    status, *printed = cli("verify", tmp_path)
    assert status == 1 and "learning.tex" in "".join(printed)


def test_editing_a_rule_plays_again_and_solves_nothing(built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "copy")
    before = stamps(folder, ".work/**/*.jsonl")
    (folder / "rule.py").write_text(RULE.replace("yield 1 / 0", "yield from uniform(actions, rng)"))
    run(folder, "config.yaml")
    changed = {path for path, time in stamps(folder, ".work/**/*.jsonl").items() if time != before[path]}
    assert {path.rpartition("/")[2] for path in changed} == {"runs.jsonl"}
    assert table(folder, "race/learning").error.isna().all()


@pytest.mark.parametrize(
    ("name", "experiment"), [("matrix-dynamics", "random-games"), ("cfr-variants", "leduc")]
)
def test_the_examples(tmp_path, cli, name, experiment):
    run(tmp_path, ROOT / "config" / f"{name}.yaml")
    medians = table(tmp_path, f"{experiment}/learning_medians").set_index("dynamic").exploitability
    assert medians.idxmin() in ("regret matching+", "CFR+, prediction 0.33, power 8")
    assert medians.min() < medians.max() / 50
    assert cli("verify", tmp_path / "results")[0] == 0
