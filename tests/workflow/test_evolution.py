"""The concepts symmetric, moran and logit, through whole runs."""

import subprocess

import pytest

from helpers import ROOT, command, run, table

pytestmark = pytest.mark.slow

SWEEPS = """
experiments:
  stable:
    file: contest.csv
    concept: symmetric
    explain: true
    figures: [svg]
    parameters: {cost: [1, 4]}
    play: {method: replicator, populations: 1, start: [0.9, 0.1]}
  finite:
    file: contest.csv
    concept: moran
    figures: [svg]
    parameters: {cost: 4, population: 4, selection: [0, 0.5], fitness: [linear, exponential]}
  noisy:
    file: contest.csv
    symmetric: true
    concept: logit
    figures: [svg]
    parameters: {cost: 1, rationality: [0, 1, 100]}
"""


def test_the_published_results_are_regenerated(tmp_path):
    run(tmp_path, ROOT / "config/evolution.yaml")
    for name, count in (("money-request", 6), ("commitment", 5), ("ochs", 4)):
        assert list(table(tmp_path, f"{name}/published").status) == ["match"] * count


def test_each_concept_is_swept_drawn_and_verified(tmp_path):
    (tmp_path / "contest.csv").write_text(",Hawk,Dove\nHawk,(2-cost)/2,2\nDove,0,1\n")
    run(tmp_path, config=SWEEPS)
    assert list(table(tmp_path, "stable/symmetric").probability) == ["1", "0", "1/2", "1/2"]
    assert list(table(tmp_path, "finite/moran").abundance[:4]) == pytest.approx([0.5] * 4)
    assert list(table(tmp_path, "noisy/logit").probability[::4].round(6)[[0, 8]]) == [0.5, 1]
    results = tmp_path / "results"
    assert "evolutionarily stable" in next(results.glob("stable/sheets/2*.html")).read_text()
    for figure in ("stable/figures/symmetric", "finite/figures/moran", "noisy/figures/logit"):
        assert (results / f"{figure}.svg").exists()
    assert subprocess.run(command("verify", results), capture_output=True).returncode == 0
