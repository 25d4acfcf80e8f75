"""Samples of the released formats with every concept and kind of game. They must open as they are."""

import os
import shutil

import pyarrow.parquet as pq
import pytest

from helpers import DATA, run, table
from matrixgames.pipeline import config
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.verify import formulas
from matrixgames.pipeline.verify.findings import Findings


def copied(name, tmp_path):
    return shutil.copytree(DATA / name, tmp_path / "sample")


def test_format_2_holds_with_its_concepts_formulas_and_runs(cli):
    output = "many: 3 checked, all hold\ntree: 4 checked, all hold\n"
    assert cli("verify", DATA / "format-2-questions/results")[:2] == (0, output)


@pytest.mark.parametrize("name", ["format-3-kinds", "format-4-kinds"])
@pytest.mark.parametrize("flags", [[], ["--run-code"]])
def test_each_kind_of_game_holds(cli, name, flags):
    status, output, _ = cli("verify", DATA / name / "results", *flags)
    assert status == 0 and output.count("checked, all hold") == 3, output


def test_format_3_keeps_the_status_and_the_prior_that_it_was_made_with():
    results = DATA / "format-3-kinds/results"
    assert Folder(results / "implicit").table("summary")["status"].to_pylist() == ["exact"]
    (stored,) = Folder(results / "records").games()
    assert [list(map(str, row)) for row in stored.game().A.tolist()] == stored.row["row_payoffs"]


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_stored_experiment_has_every_key_of_today(version):
    today = config.load(DATA / f"format-{version}/config.yaml").experiments["tree"]
    assert Folder(DATA / f"format-{version}/results/tree").experiment.keys() == today.keys()


@pytest.mark.parametrize("name", ["plays.csv", "model.py", "printed.csv"])
def test_an_edited_source_puts_format_3_out_of_date(cli, tmp_path, name):
    sample = copied("format-3-kinds", tmp_path)
    (sample / name).write_text((sample / name).read_text() + "\n")
    status, output, _ = cli("verify", sample / "results")
    assert status == 1 and f"{name} has changed since the run" in output


@pytest.mark.slow
@pytest.mark.parametrize("name", ["format-1", "format-2-questions", "format-3"])
def test_a_released_folder_runs_again_and_keeps_the_users_files(tmp_path, cli, name):
    sample = copied(name, tmp_path)
    experiments = [path.name for path in (sample / "results").iterdir()]
    old = {experiment: table(sample, f"{experiment}/summary") for experiment in experiments}
    mine = sample / "results/tree/games.csv"
    mine.write_text("mine")
    edited, plot = sample / "results/tree/summary.tex", sample / "results/tree/figures/kinds.svg"
    plot.parent.mkdir(exist_ok=True)
    for path in (edited, plot):
        path.write_text("mine")
    os.utime(edited.with_suffix(".parquet"), (1e9, 1e9))
    no_figures = ", ".join(f"{experiment}: {{figures: []}}" for experiment in experiments)
    run(sample, "config.yaml", "--config", f"experiments={{{no_figures}}}")
    for experiment, summary in old.items():
        columns = ["case", "value_exact", "status"]
        assert table(sample, f"{experiment}/summary")[columns].equals(summary[columns])
        assert Folder(sample / "results" / experiment).version == 4
    assert cli("verify", sample / "results")[0] == 0 and mine.read_text() == "mine"
    assert edited.with_suffix(".edited.tex").read_text() == plot.read_text() == "mine"


def test_format_3_holds_with_regions_and_a_trees_formulas(cli):
    output = "poker: 2 checked, all hold\nstrip: 4 checked, all hold\n"
    assert cli("verify", DATA / "format-3-formulas/results")[:2] == (0, output)


@pytest.mark.parametrize(
    ("parameters", "bounds", "message"),
    [
        ({"bet": ["0", "2"]}, {}, "not the span of the config's values"),
        ({"bet": ["0", "3"]}, {"lower_exact": "5", "upper_exact": "5"}, "which is not the stored value"),
    ],
)
def test_formulas_are_held_against_the_config_and_the_summary(tmp_path, parameters, bounds, message):
    folder = Folder(copied("format-3-formulas", tmp_path) / "results/poker")
    folder.experiment["parameters"] = parameters
    summary = folder.table("summary")
    rows = [row | bounds for row in summary.to_pylist()]
    pq.write_table(summary.from_pylist(rows, summary.schema), folder.file("summary"))
    formulas.check(folder, list(folder.games()), None, findings := Findings("poker"))
    assert message in findings.faults[0]
