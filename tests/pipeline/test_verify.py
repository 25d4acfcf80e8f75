"""On a stored sample of each released format, so this also shows that released results still open."""

import json
import shutil
import subprocess
import sys

import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from helpers import DATA
from matrixgames import CheckError
from matrixgames.pipeline import config
from matrixgames.pipeline.manifest import FORMAT, Manifest
from matrixgames.pipeline.store import papers, parquet
from matrixgames.pipeline.store.folder import Folder

FORMATS = range(1, FORMAT + 1)


@pytest.fixture(params=FORMATS, ids="format {}".format)
def results(request, tmp_path):
    return shutil.copytree(DATA / f"format-{request.param}", tmp_path / "sample") / "results"


def rewrite(path, change):
    """`change` takes the rows and gives new ones. The stamp is kept."""
    table = pq.read_table(path)
    pq.write_table(pa.Table.from_pylist(change(table.to_pylist()), table.schema), path)


def everywhere(folder, change):
    for path in folder.glob("*.parquet"):
        if "case" in pq.read_schema(path).names:
            rewrite(path, change)


def fault(cli, folder):
    status, output, errors = cli("verify", folder)
    assert status == 1, output + errors
    return output


def test_it_opens_and_holds_without_highs(results):
    script = "import sys; sys.modules['highspy'] = sys.modules['pyomo'] = None; import matrixgames.__main__"
    words = [sys.executable, "-c", script, "verify"]
    done = subprocess.run(words, cwd=results.parent, capture_output=True, text=True)
    assert (
        done.stdout == "square: 2 checked, all hold\ntable: 2 checked, all hold\ntree: 1 checked, all hold\n"
    )
    assert list(config.load(results.parent / "config.yaml").experiments) == ["table", "tree", "square"]
    folder = Folder(results / "tree")
    assert "highspy" in folder.stamp["versions"] and folder.stamp["solver_options"]["threads"] == 1
    assert [len(one.nodes.movers) for one in folder.games()] == [55]
    assert set(folder.table("traces")["run"].to_pylist()) == {"cfr"}


@pytest.mark.parametrize(
    ("name", "row", "changes", "message"),
    [
        ("tree/strategies", 0, {"probability_exact": "1/7", "probability": 1 / 7}, "probability"),
        ("tree/strategies", 0, {"probability": 0.123}, "probability is stored as '0.123'"),
        ("table/strategies", 0, {"strategy": "Match"}, "gain=3/2: "),
        ("table/games", 1, {"row_payoffs": [["2", "0"], ["5", "1"]]}, "gain=2: not an equilibrium"),
        ("table/summary", 0, {"row_security": "1"}, "row_security is stored as '1'"),
        ("table/summary", 0, {"gain": "7"}, "gain is stored as '7'"),
        ("table/summary", 0, {"equilibria": 7}, "equilibria is stored as '7'"),
        ("table/traces", 0, {"row_regret": 9.0}, "at iteration 1"),
        ("table/traces", 2, {"iteration": 3000}, "checkpoints"),
        ("tree/traces", 1, {"iteration": 2000}, "checkpoints"),
        ("tree/summary", 0, {"value_exact": "0"}, "value_exact is stored as '0', but is '-1/60'"),
        ("tree/summary", 0, {"value": 0.0}, "value is stored"),
        ("tree/summary", 0, {"status": "failed"}, "failed"),
        ("table/summary", 0, {"status": "failed", "error": "out of memory"}, "gain=3/2: "),
        ("square/summary", 0, {"colouring": [0] * 8}, "colouring"),
        ("square/evidence", 1, {"maxima": [0, 3, 3]}, "maxima is stored"),
        ("square/evidence", 0, {"size_bound": 810}, "size_bound is stored"),
        ("square/evidence", 0, {"upper_bound": 810}, "upper_bound is stored"),
    ],
)
def test_a_changed_cell_is_named(cli, results, name, row, changes, message):
    rewrite(results / f"{name}.parquet", lambda rows: [*rows[:row], rows[row] | changes, *rows[row + 1 :]])
    folder = (results / name).parent
    assert message in fault(cli, folder)


def test_a_strategy_that_the_game_lacks_stops_the_migration_of_format_1(cli, tmp_path):
    folder = shutil.copytree(DATA / "format-1", tmp_path / "sample") / "results" / "table"
    rewrite(folder / "strategies.parquet", lambda rows: [rows[0] | {"strategy": "Nowhere"}, *rows[1:]])
    assert "gain=3/2: the game has no strategy 'Nowhere'" in fault(cli, folder)


def test_no_papers_table_is_built_from_a_failed_case(results):
    rewrite(results / "tree/summary.parquet", lambda rows: [rows[0] | {"error": "out of memory"}])
    with pytest.raises(CheckError, match=r"tree: .*: out of memory"):
        papers._cases(results / "tree")


def test_a_deleted_table_gets_a_notice(cli, tmp_path):
    folder = shutil.copytree(DATA / f"format-{FORMAT}", tmp_path / "sample") / "results" / "table"
    (folder / "summary.tex").unlink()
    assert "not checked: summary.tex" in cli("verify", folder)[2]


def test_a_case_deleted_from_every_table(cli, results):
    everywhere(results / "table", lambda rows: [row for row in rows if row["case"] != "gain=2"])
    assert "gain=2: the config has this case" in fault(cli, results / "table")


def test_a_case_marked_as_failed_in_every_table(cli, results):
    def failed(rows):
        blanked = {"status": "failed", "error": "out of memory", "candidate": None}
        return [row | blanked for row in rows if "probability" not in row]

    for path in (results / "tree").glob("[as]*.parquet"):
        rewrite(path, failed)
    assert "marked as failed" in fault(cli, results / "tree")


@pytest.mark.parametrize("with_source", [True, False])
def test_two_cases_with_swapped_labels(cli, results, with_source):
    other = {"gain=2": "gain=3/2", "gain=3/2": "gain=2"}

    def swapped(rows):
        rows = [row | {"case": other[row["case"]], "gain": other[row["case"]][5:]} for row in rows]
        return sorted(rows, key=lambda row: row["case"], reverse=True) if with_source else rows

    everywhere(results / "table", swapped)
    if not with_source:
        (results.parent / "table.csv").unlink()
    fault(cli, results / "table")


@pytest.mark.parametrize(
    "name", ["table/summary", "table/games", "table/strategies", "table/traces", "square/evidence"]
)
@pytest.mark.parametrize("changes", [{}, {"case": "gain=9"}], ids=["repeated", "of no case"])
def test_a_stray_row(cli, results, name, changes):
    rewrite(results / f"{name}.parquet", lambda rows: [*rows, rows[-1] | changes])
    fault(cli, (results / name).parent)


def test_missing_cut_off_and_newer_files(cli, results, tmp_path):
    (results / "tree/games.parquet").unlink()
    (results / "table/strategies.parquet").write_bytes(b"PAR1")
    summary = results / "square/summary.parquet"
    parquet.write(summary, parquet.read(summary), format_version=99)
    output = fault(cli, results)
    assert all(cause in output for cause in ("it is missing", "cannot be read", "format 99 is newer"))
    assert cli("verify", tmp_path / "nowhere")[0] == 2


@pytest.fixture
def latest(tmp_path):
    return shutil.copytree(DATA / f"format-{FORMAT}", tmp_path / "sample") / "results"


def test_the_answers_themselves_are_checked(cli, latest):
    def spoiled(rows):
        candidate = json.loads(rows[0]["candidate"])
        candidate["profiles"][0][0] = ["1", "0"] * 6
        return [rows[0] | {"candidate": json.dumps(candidate)}, *rows[1:]]

    rewrite(latest / "tree/answers.parquet", spoiled)
    assert "not an equilibrium" in fault(cli, latest / "tree")


def test_a_changed_node(cli, latest):
    rewrite(latest / "tree/nodes.parquet", lambda rows: [*rows[:-1], rows[-1] | {"outcome": 0}])
    assert "its game is not the one" in fault(cli, latest / "tree")


def test_a_table_that_pandas_has_rewritten_is_still_checked(cli, latest):
    path = latest / "tree/summary.parquet"
    pandas.read_parquet(path).to_parquet(path)
    assert cli("verify", latest / "tree")[0] == 0
    pandas.read_parquet(path).assign(value=0.5).to_parquet(path)
    assert "value is stored as '0.5'" in fault(cli, latest / "tree")


def test_a_case_deleted_from_the_summarys_record_of_the_config_too(cli, latest):
    everywhere(latest / "table", lambda rows: [row for row in rows if row["case"] != "gain=2"])
    path = latest / "table/summary.parquet"
    about = parquet.stamp_of(path)
    about["experiment"]["parameters"] = {"gain": "1.5"}
    parquet.write(path, parquet.read(path), **about)
    assert "games was written for another config" in fault(cli, latest / "table")


@pytest.mark.parametrize("name", ["summary.csv", "summary.md", "summary.tex", "nash.csv", "learning.md"])
def test_an_edited_rendering(cli, latest, name):
    path = latest / "tree" / name
    path.write_text(path.read_text().replace("0", "7", 1) + "\n")
    assert f"{name}: it has been edited" in fault(cli, latest / "tree")


def test_renderings_without_their_manifest_do_not_pass(cli, latest):
    (latest / "tree/manifest.json").unlink()
    assert "manifest.json is missing" in fault(cli, latest / "tree")
    (latest / "table/manifest.json").write_text("[1, 2")
    assert "damaged" in fault(cli, latest / "table")


def test_a_run_that_was_stopped_after_new_games_is_a_fault(cli, latest):
    records = Manifest.read(latest / "tree")
    (generated,) = (record for job, record in records.records.items() if job.startswith("generate"))
    generated.files = dict.fromkeys(generated.files, "0" * 64)
    records.save()
    assert "did not finish" in fault(cli, latest / "tree")


@pytest.mark.parametrize("name", ["plays.csv", "model.py", "printed.csv", "cases.csv"])
def test_an_edited_source_puts_the_results_out_of_date_and_a_missing_one_does_not(cli, tmp_path, name):
    sample = shutil.copytree(DATA / "format-4-kinds", tmp_path / "sample")
    (sample / name).write_text((sample / name).read_text() + "\n")
    assert f"{name} has changed since the run" in fault(cli, sample / "results")
    (sample / name).unlink()
    status, _, notices = cli("verify", sample / "results")
    assert status == 0 and f"{name} is gone" in notices


def test_changed_measures_are_found_with_and_without_the_code(cli, tmp_path):
    folder = shutil.copytree(DATA / "format-4-kinds", tmp_path / "sample") / "results/states"
    rewrite(folder / "measures.parquet", lambda rows: [rows[0] | {"twice": "77"}, *rows[1:]])
    assert "measures.parquet: it has been edited" in fault(cli, folder)
    assert "twice is stored as '77'" in cli("verify", folder, "--run-code")[1]


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("answers", {"candidate": None}, "failed, with no cause"),
        ("games", {"error": "out of memory"}, "its game could not be made"),
        ("games", {"kind": "chess"}, "unknown kind of game"),
        ("traces", {"run": "another"}, "checkpoints"),
        ("traces", {"last_row_weights": [1, 0], "last_column_weights": [1, 0]}, "gain=3/2"),
        ("learning", {"iterations": 9}, "iterations is stored as '9'"),
        ("nash", {"probability": "1/9"}, "probability is stored as '1/9'"),
    ],
)
def test_a_changed_record(cli, latest, name, changes, message):
    rewrite(latest / f"table/{name}.parquet", lambda rows: [rows[0] | changes, *rows[1:]])
    assert message in fault(cli, latest / "table")


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("traces", lambda rows: [], "the run fictitious is not stored"),
        ("learning", lambda rows: rows[1:], "does not have the rows and columns"),
        (
            "traces",
            lambda rows: [row | {"row_weights": [2 * w for w in row["row_weights"]]} for row in rows],
            "do not add up to the iterations",
        ),
        (
            "traces",
            lambda rows: [row | {"last_row_weights": [1, 0], "last_column_weights": [1, 0]} for row in rows],
            "does not keep the iterates",
        ),
        (
            "answers",
            lambda rows: [row | {"candidate": row["candidate"].replace("true", "false", 1)} for row in rows],
            "cut short, with no cause",
        ),
    ],
)
def test_changed_runs_and_answers(cli, latest, name, change, message):
    rewrite(latest / f"table/{name}.parquet", change)
    assert message in fault(cli, latest / "table")


def test_a_folder_whose_every_stamp_is_gone(cli, latest):
    for path in (latest / "tree").glob("*.parquet"):
        pq.write_table(pq.read_table(path).replace_schema_metadata(), path)
    assert "dropped the record of its config" in fault(cli, latest / "tree")
