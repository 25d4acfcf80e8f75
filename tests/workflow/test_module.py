"""The workflow as part of another."""

import os

import pytest

from helpers import snakemake, table

HOST = """
import matrixgames as mg

configfile: "host.yaml"

rule all:
    input:
        "study/results/.work/passed",
        "paper.txt",

rule paper:
    input:
        "study/results/seasons/figures/value.svg",
    output:
        "paper.txt",
    shell:
        "cp {input} {output}"

rule estimate:
    output:
        "data/season{year}.csv",
    shell:
        "printf '%d,0\\\\n0,{config[other]}\\\\n' {wildcards.year} > {output}"

module games:
    snakefile:
        mg.SNAKEFILE
    config:
        config
    prefix:
        "study"

use rule * from games as games_*

use rule solve from games as games_solve with:
    threads: 2

use rule generate from games as games_generate with:
    resources:
        mem_mb=500,
"""
CONFIG = """
other: 1
experiments:
  seasons: {file: "data/season{year}.csv", parameters: {year: [1, 03]}, figures: [svg]}
  own: {game: model.py:game, parameters: {x: 0.1}, inputs: [], figures: []}
"""


@pytest.mark.slow
def test_a_host_makes_the_games_and_moves_the_results(tmp_path, cli):
    (tmp_path / "Snakefile").write_text(HOST)
    (tmp_path / "host.yaml").write_text(CONFIG)
    (tmp_path / "model.py").write_text("def game(x):\n    return [[x]]\n")
    snakemake(tmp_path)
    assert list(table(tmp_path / "study", "seasons/summary").value_exact) == ["1/2", "3/4"]
    assert list(table(tmp_path / "study", "own/summary").value_exact) == ["1/10"]
    assert (tmp_path / "study/results/report.html").exists() and not (tmp_path / "results").exists()
    assert "Nothing to be done" in snakemake(tmp_path)
    status, _, notices = cli("verify", tmp_path / "study/results")
    assert status == 0 and "seasons" not in notices

    figure = (tmp_path / "paper.txt").read_text()
    (tmp_path / "data/season03.csv").write_text("7\n")
    os.utime(tmp_path / "data/season03.csv", (1e9, 1e9))
    snakemake(tmp_path)
    assert (tmp_path / "paper.txt").read_text() != figure
    assert list(table(tmp_path / "study", "seasons/summary").value_exact) == ["1/2", "7"]
