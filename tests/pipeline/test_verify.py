"""On the stored sample of format 1, so this also shows that released results still open."""

import shutil
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from helpers import DATA
from matrixgames.pipeline import config, store

SAMPLE = DATA / "format-1"


@pytest.fixture
def results(tmp_path):
    return shutil.copytree(SAMPLE / "results", tmp_path / "results")


def test_format_one_opens_and_holds_without_highs():
    script = "import sys; sys.modules['highspy'] = sys.modules['pyomo'] = None; import matrixgames.__main__"
    done = subprocess.run(
        [sys.executable, "-c", script, "verify"], cwd=SAMPLE, capture_output=True, text=True
    )
    assert (
        done.stdout == "square: 2 checked, all hold\ntable: 2 checked, all hold\ntree: 1 checked, all hold\n"
    )
    assert list(config.load(SAMPLE / "config.yaml").experiments) == ["table", "tree", "square"]
    stamp = store.stamp(store.read(SAMPLE / "results/tree/summary.parquet"))
    assert (
        stamp["format_version"] == 1
        and "highspy" in stamp["versions"]
        and stamp["solver_options"]["threads"] == 1
    )


@pytest.mark.parametrize(
    ("name", "row", "changes", "message"),
    [
        (
            "tree/strategies",
            0,
            {"probability_exact": "1/7", "probability": 1 / 7},
            "not a probability distribution",
        ),
        ("tree/strategies", 0, {"probability": 0.123}, "probabilities of strategy 'pass' differ"),
        ("tree/strategies", 0, {"probability_exact": "x"}, "damaged"),
        ("table/strategies", 0, {"strategy": "Match"}, "gain=3/2: not an equilibrium"),
        ("table/games", 1, {"row_payoffs": [["2", "0"], ["5", "1"]]}, "gain=2: not an equilibrium"),
        ("table/summary", 0, {"row_security": "1"}, "row_security is stored as '1'"),
        ("table/summary", 0, {"gain": "7"}, "gain is stored as '7'"),
        ("table/traces", 0, {"row_regret": 9.0}, "at iteration 1"),
        ("tree/summary", 0, {"value_exact": "0"}, "value_exact is stored as '0', but is '-1/60'"),
        ("tree/summary", 0, {"value": 0.0}, "value is stored"),
        ("square/summary", 0, {"colouring": [0] * 8}, "n=3: the colouring scores 8"),
        ("square/evidence", 1, {"maxima": [0, 3, 3]}, "maxima is stored"),
        ("square/evidence", 0, {"class_counts": []}, "n=7: class_counts is stored"),
        ("square/evidence", 0, {"upper_bound": 810}, "n=7: upper_bound is stored"),
    ],
)
def test_a_corrupted_cell_is_named(cli, results, name, row, changes, message):
    table = pq.read_table(results / f"{name}.parquet")
    rows = table.to_pylist()
    rows[row] |= changes
    pq.write_table(pa.Table.from_pylist(rows, table.schema), results / f"{name}.parquet")
    status, output, _ = cli("verify", results / name.split("/")[0])
    assert status == 1 and message in output


def test_missing_cut_off_and_newer_files(cli, results, tmp_path):
    (results / "tree/games.parquet").unlink()
    (results / "table/strategies.parquet").write_bytes(b"PAR1")
    store.write(
        results / "square/summary.parquet", store.read(results / "square/summary.parquet"), format_version=2
    )
    status, output, _ = cli("verify", results)
    assert status == 1 and all(
        cause in output for cause in ("it is missing", "cannot be read", "format 2 is newer")
    )
    assert cli("verify", tmp_path / "nowhere")[0] == 2
