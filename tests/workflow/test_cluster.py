import os

import pytest

from helpers import run, timeless

CONFIG = "experiments: {own: {file: own.csv, parameters: {x: [1, 2]}, play: {iterations: 9}}}"
SUBMIT = """#!/bin/sh
echo "$1 $2 $3 $4" >> submitted
sh "$5" >> jobs.log 2>&1 &
echo $!
"""


@pytest.mark.slow
def test_a_cluster_run_equals_the_local_one(tmp_path):
    local, cluster = tmp_path / "local", tmp_path / "cluster"
    for folder in (local, cluster):
        folder.mkdir()
        (folder / "own.csv").write_text("x,-1\n-2,1\n")
    (cluster / "submit").write_text(SUBMIT)
    (cluster / "submit").chmod(0o755)
    run(local, config=CONFIG)
    # The Slurm profile, with another executor in place of Slurm's.
    submit = "./submit {rule} {threads} {resources.mem_mb} {resources.runtime}"
    options = ["--profile", "slurm", "--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit]
    run(
        cluster,
        *options,
        "--seconds-between-status-checks",
        1,
        config=CONFIG,
        env=os.environ | {"CI": "true"},
    )
    assert timeless(cluster, "own") == timeless(local, "own")
    jobs = [line.split() for line in (cluster / "submitted").read_text().splitlines()]
    assert {"generate", "solve", "play", "collect"} <= {job[0] for job in jobs}
    assert all(int(amount) > 0 for job in jobs for amount in job[1:])
