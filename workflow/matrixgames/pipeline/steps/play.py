"""Run the experiment's learning dynamics on each game of a batch."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from matrixgames import isolation
from matrixgames.families import user_code
from matrixgames.learning import play as learning
from matrixgames.learning.run import Run, read_runs
from matrixgames.pipeline.config.grid import Experiment
from matrixgames.pipeline.store import games as stored_games
from matrixgames.pipeline.store import parquet, schema, traces
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.store.parquet import Row


def run(config: Experiment, games: Path, nodes: Path, runs: Path) -> None:
    made = [one for one in stored_games.read(games, nodes) if not one.error]
    pairs = list(product(made, read_runs(config["play"])))
    outcomes = isolation.each(lambda pair: _play(*pair), pairs, config["time_limit"])
    rows = (
        {
            "case": one.case,
            "run": own.name,
            "seed": own.seed,
            "error": outcome.error,
            **(outcome.result or {}),
        }
        for outcome, (one, own) in zip(outcomes, pairs)
    )
    parquet.write_rows(runs, rows, schema.RUNS)


def _play(one: StoredGame, own: Run) -> Row:
    reference = user_code.split(own.method)
    own = replace(own, rule=_load(*reference)) if reference else own
    with user_code.blamed(reference[0]) if reference else nullcontext():
        trace = learning.play(one.game(), own)
    return {"seconds": trace.seconds, "reached": trace.reached, "trace": traces.rows(trace, own)}


_load = cache(user_code.load)
