"""What a run redoes. Content decides, whatever the time stamps and `.snakemake/` say."""

import os
import shutil
import time

import pytest

from helpers import run, stamps, table

pytestmark = pytest.mark.slow

CONFIG = """
experiments:
  file: {file: game.csv, figures: []}
  model: {game: model.py:game, inputs: [data/*.txt], figures: []}
  family: {game: poker, parameters: {bet: 1}, figures: []}
"""
FILES = {
    "config.yaml": CONFIG,
    "game.csv": "1\n",
    "model.py": "import glob, stakes\n"
    "def game():\n    return [[stakes.BASE + sum(int(open(name).read()) for name in glob.glob('data/*'))]]\n",
    "stakes.py": "BASE = 10\n",
    "data/a.txt": "1",
}


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def values(folder, *names):
    return [table(folder, f"{name}/summary").value_exact[0] for name in names or ("file", "model", "family")]


def date(paths, moment):
    for path in paths:
        os.utime(path, (moment, moment))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    save(folder, FILES)
    assert "`inputs`" not in run(folder, "config.yaml")
    assert values(folder) == ["1", "11", "-1/18"]
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy", symlinks=True)


EDITS = {"game.csv": "2\n", "stakes.py": "BASE = 20\n", "config.yaml": CONFIG.replace("bet: 1", "bet: 2")}


def test_a_copy_without_snakemakes_records_sees_each_edit(folder):
    shutil.rmtree(folder / ".snakemake")
    save(folder, EDITS)
    date((folder / name for name in EDITS), 1e9)
    date((folder / "results").rglob("*"), time.time() + 1e6)  # as after a copy from a clock that is wrong
    run(folder, "config.yaml")
    assert values(folder) == ["2", "21", "0"]


def test_results_restored_from_a_backup_are_redone_under_any_triggers(built, folder):
    save(folder, {"mine/config.yaml": "rerun-triggers: mtime\n", "data/b.txt": "5", "game.csv": "2\n"})
    run(folder, "config.yaml", "--profile", "mine")
    assert values(folder) == ["2", "16", "-1/18"]
    shutil.rmtree(folder / "results")
    shutil.copytree(built / "results", folder / "results", symlinks=True)
    run(folder, "config.yaml", "results/file/summary.csv", "results/model/nash.csv")
    assert values(folder) == ["2", "16", "-1/18"]


def test_the_same_games_are_not_solved_again_and_a_dry_run_changes_nothing(folder):
    before = stamps(folder, "**/*")
    assert "Nothing to be done" in run(folder, "config.yaml", "--dry-run")
    save(folder, {"game.csv": "1.0\n", "stakes.py": "BASE = 5 + 5\n"})
    save(folder, {"config.yaml": CONFIG.replace("{bet: 1}", "{bet: 1}, play: {iterations: 5}")})
    assert "rule play" in run(folder, "config.yaml", "--dry-run") and stamps(folder, "**/*") == before
    run(folder, "config.yaml")
    changed = {name for name, stamp in stamps(folder, "**/*").items() if before.get(name) != stamp}
    assert "family/learning.csv" in changed and not changed & {"file/summary.csv", "model/summary.csv"}
    assert not [name for name in changed if name.endswith("answers.jsonl")]


def test_code_without_inputs_runs_again_whatever_it_reads(tmp_path):
    model = """import os
import matrixgames as mg
def game():
    return [[int(os.environ["PRIZE"]), 0], [0, 1]]
def steady():
    return [[3]]
def listless():
    return mg.implicit(lambda row, column: int(os.environ["PRIZE"]), lambda mix: 0, range(2))
def measures(solution):
    return {"prize": int(os.environ["PRIZE"])}
def rule(actions, rng):
    while True:
        yield [1, 0] if os.environ["PRIZE"] == "1" else [0, 1]
"""
    config = """
    experiments:
      game: {game: model.py:game, figures: []}
      steady: {game: model.py:steady, figures: []}
      listless: {game: model.py:listless, figures: []}
      code: {file: g.csv, measures: model.py:measures, play: {method: model.py:rule}, figures: []}
    """
    save(tmp_path, {"model.py": model, "config.yaml": config, "g.csv": "1,2\n3,4\n"})
    run(tmp_path, "config.yaml", env=os.environ | {"PRIZE": "1"})
    steady = stamps(tmp_path, "steady/summary.*")
    output = run(tmp_path, "config.yaml", env=os.environ | {"PRIZE": "3"})
    assert len([line for line in output.splitlines() if "`inputs`" in line]) == 1
    assert (
        values(tmp_path, "game", "listless") == ["3/4", "3"]
        and stamps(tmp_path, "steady/summary.*") == steady
    )
    assert table(tmp_path, "code/measures").prize[0] == table(tmp_path, "code/summary").play_lower[0] == 3


def test_only_a_runs_own_files_are_replaced_or_removed(folder, cli):
    mine = ["ratings.csv", "published.csv", "sheets/week1.tex", "figures/my-plot.svg"]
    save(folder, {f"results/file/{name}": "7\n" for name in [*mine, "summary.tex"]})
    (folder / "results/model/nash.csv").unlink()
    config = CONFIG.replace("game.csv", "results/file/ratings.csv, concept: ranges")
    assert "kept as summary.edited.tex" in run(folder, config=config)
    assert all(
        (folder / "results/file" / name).read_text() == "7\n" for name in [*mine, "summary.edited.tex"]
    )
    assert values(folder, "file") == ["7"] and not list(folder.glob("results/file/nash.*"))
    assert (folder / "results/model/nash.csv").exists() and cli("verify", folder / "results")[0] == 0

    save(folder, {"results/file/ranges.csv": "7\n"})
    before = stamps(folder, "file/**/*")
    output = run(folder, config=config.replace("concept: ranges", "concept: max-entropy"), status=2)
    assert "results/file/ratings.csv: a run would replace this file" in output
    output = run(folder, config=CONFIG.replace("game.csv", "results/file/ranges.csv"), status=2)
    assert "results/file/ranges.csv: the experiment file reads this file" in output
    assert stamps(folder, "file/**/*") == before


def test_a_file_in_a_folders_place_is_refused(tmp_path):
    save(tmp_path, {"results/e": "mine"})
    output = run(tmp_path, config="experiments: {e: {game: poker}}", status=2)
    assert "results/e: a run would replace this file" in output


def test_a_replaced_record_is_kept_and_a_target_may_follow_a_setting(folder):
    save(folder, {"results/file/nash.parquet": "mine"})
    run(folder, "config.yaml", "--config", "papers=false", "results/file/nash.parquet")
    assert (folder / "results/file/nash.edited.parquet").read_text() == "mine"
    assert len(table(folder, "file/nash")) == 2


def test_a_package_without_an_init_file_is_part_of_the_model(folder):
    save(folder, {"stakes.py": "from parts.base import BASE\n", "parts/base.py": "BASE = 20\n"})
    run(folder, "config.yaml", "results/model/summary.csv")
    save(folder, {"parts/base.py": "BASE = 30\n"})
    run(folder, "config.yaml", "results/model/summary.csv")
    assert values(folder, "model") == ["31"]
