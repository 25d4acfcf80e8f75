"""The steps of a batch and `collect`, called in this process as a run's jobs call them."""

import os
from pathlib import Path

import pytest

from helpers import table
from matrixgames.pipeline import config, manifest
from matrixgames.pipeline.job import Job, run_step
from matrixgames.pipeline.manifest import Manifest

LEAKY = """import shared
TABLE = [10]
def game(x):
    TABLE[0] += x
    shared.SEEN.append(x)
    return [[TABLE[0] * len(shared.SEEN)]]
def measures(solution, x):
    TABLE[0] += 1
    return {"table": TABLE[0]}
"""


@pytest.fixture
def sweep(tmp_path, monkeypatch, cli):
    """Run an experiment `e` with these keys, verify it, and return a reader of its tables."""
    monkeypatch.chdir(tmp_path)

    def run(keys, **files):
        for name, text in files.items():
            Path(name.replace("_", ".")).write_text(text)
        Path("c.yaml").write_text(f"experiments: {{e: {{{keys}}}}}")
        experiment, batch = config.load(Path("c.yaml")).experiments["e"], Path("results/.work/e/0")
        inputs = {name: [batch / f"{name}.jsonl"] for name in ("games", "answers")} | {"runs": []}
        inputs["measures"] = [batch / "measures.jsonl"] if experiment["measures"] else []
        for step in ["generate", "solve", *["measure"] * len(inputs["measures"]), "collect"]:
            ready = {name: paths for name, paths in inputs.items() if all(map(os.path.exists, paths))}
            run_step(
                Job(step, "e", "" if step == "collect" else "0", experiment, Path("results"), "k", [], ready)
            )
        status, output, _ = cli("verify", "--run-code")
        assert status == 0, output
        return lambda name: table(tmp_path, f"e/{name}")

    return run


@pytest.mark.parametrize("start", ["", "sum(range(10**7))\n"], ids=["quick to load", "slow to load"])
def test_no_case_sees_what_another_has_changed(sweep, start):
    keys = "game: m.py:game, parameters: {x: [1, 2, 3]}, measures: m.py:measures"
    stored = sweep(keys, m_py=start + LEAKY, shared_py="SEEN = []\n")
    assert list(stored("summary").value_exact) == ["11", "12", "13"]
    assert list(stored("measures").table) == [11, 11, 11]


@pytest.mark.parametrize("start", ["", "sum(range(10**7))\n"], ids=["quick to load", "slow to load"])
def test_each_case_starts_as_if_it_were_alone(sweep, start, tmp_path, monkeypatch):
    """The model seeds both generators, changes the folder, and keeps a table in a module on the path."""
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/far.py").write_text("TABLE = [0]\n")
    monkeypatch.syspath_prepend(tmp_path / "lib")
    model = """import os, random, far, numpy as np
random.seed(1)
np.random.seed(1)
os.chdir("lib")
def game(x):
    far.TABLE[0] += x * os.path.exists("far.py")
    return [[1000 * (random.randrange(1000) + int(np.random.randint(1000))) + far.TABLE[0]]]
"""
    stored = sweep("game: m.py:game, parameters: {x: [1, 2, 3]}", m_py=start + model)
    assert list(stored("summary").value_exact) == ["174001", "174002", "174003"]


def test_no_case_sees_the_environment_that_another_has_changed(sweep):
    model = """import os
def game(x):
    os.environ["PRIZE"] = str(int(os.environ.get("PRIZE", 10)) + x)
    return [[int(os.environ["PRIZE"])]]
"""
    stored = sweep("game: m.py:game, parameters: {x: [1, 2, 3]}", m_py=model)
    assert list(stored("summary").value_exact) == ["11", "12", "13"]


def test_measures_follow_the_cases_columns_and_keep_their_types(sweep):
    model = """import numpy as np
def measures(solution, x):
    if x == 3:
        raise KeyError("odd")
    return [{"x": label, "share": p, "rough": np.float64(p), "count": np.int64(k), "mixed": 0 < p < 1}
            for k, (label, p) in enumerate(zip(solution.rows, solution.row))]
"""
    keys = "file: g.csv, cases: [{x: 2}, {x: 3}], measures: m.py:measures"
    stored = sweep(keys, m_py=model, g_csv=",L,R\nUp,x,0\nDown,0,1\n")
    up, down, failed = stored("measures").to_dict("records")
    expected = {
        "x": "2",
        "case": "x=2",
        "result_x": "Up",
        "share": "1/3",
        "rough": 1 / 3,
        "count": 0,
        "mixed": True,
    }
    assert up.items() >= expected.items() and down["share"] == "2/3"
    assert "m.py, line 4: KeyError" in failed["measures_error"]
    assert stored("summary").error[1].startswith("measures: m.py, line 4")


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("3", "expected a dict"),
        ("{'a': [1]}", "'a' must be a number or text"),
        ("{'case': 1}", "its own column"),
    ],
)
def test_measures_that_are_no_table_fail_their_case(sweep, returned, message):
    stored = sweep("game: nim, measures: m.py:f", m_py=f"def f(solution):\n    return {returned}\n")
    assert message in stored("summary").error[0]


def test_a_swept_option_and_a_tree_that_is_solved_in_its_normal_form(sweep):
    keys = "game: poker, parameters: {all: [false, true]}, measures: m.py:f"
    stored = sweep(
        keys, m_py="def f(solution, cards):\n    return {'sets': len(solution.behaviour[0]) / cards}\n"
    )
    assert list(stored("summary").value_exact) == ["-1/18"] * 2 and list(stored("games").kind) == ["tree"] * 2
    assert stored("summary").equilibria[1] > 1 and set(stored("measures").sets) == {2}
    for name in ("strategies", "nash"):
        (alone, listed) = (set(rows.infoset) for _, rows in stored(name).groupby("case"))
        assert alone == listed and len(alone) > 2


def test_exact_false_gives_checked_bounds(sweep):
    row = sweep("game: random, parameters: {rows: 60, columns: 60}, exact: false")("summary").iloc[0]
    assert row.status == "bounded" and 0 < row.upper - row.lower < 1e-6


def test_a_step_does_not_replace_a_file_that_has_appeared_since_the_run_began(sweep, tmp_path):
    (tmp_path / "results/e").mkdir(parents=True)
    (tmp_path / "results/e/nash.csv").write_text("mine")
    with pytest.raises(ValueError, match=r"nash.csv: a run would replace this file"):
        sweep("game: nim")
    assert (tmp_path / "results/e/nash.csv").read_text() == "mine"


def test_a_manifest_cannot_remove_files_outside_its_folder(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    names = ["../../thesis.tex", str(tmp_path / "thesis.tex")]
    records = Manifest(tmp_path / "results/e", {"old": manifest.Record(files=dict.fromkeys(names))})
    records.keep_only([])
    assert (tmp_path / "thesis.tex").exists()
