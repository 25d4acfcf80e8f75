"""Run the experiment's learning dynamics on each game of a batch."""

from functools import lru_cache
from itertools import product
from pathlib import Path

from matrixgames.documents.display import Row
from matrixgames.learning.reading import read_runs
from matrixgames.learning.run import Run
from matrixgames.library import playing
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import games as stored_games
from matrixgames.pipeline.store import parquet, schema, traces
from matrixgames.runtime import isolation


def run(config: Experiment, games: Path, nodes: Path, runs: Path) -> None:
    made = {one.case: one for one in stored_games.read(games, nodes) if not one.error}
    game_of = lru_cache(maxsize=1)(lambda case: made[case].game())  # a case's runs follow one another
    settings = read_runs(config["play"])

    def play(pair: tuple[str, Run]) -> Row:
        case, own = pair
        trace = playing.played(game_of(case), own)
        return {"seconds": trace.seconds, "reached": trace.reached, "trace": traces.rows(trace, own)}

    def row(case: str, own: Run, outcome: isolation.Outcome) -> Row:
        error = outcome.error and (f"{own.name}: {outcome.error}" if settings[1:] else outcome.error)
        return {"case": case, "run": own.name, "run_seed": own.seed, "error": error, **(outcome.result or {})}

    pairs = list(product(made, settings))
    outcomes = isolation.each(play, pairs, config["time_limit"])
    parquet.write_rows(runs, (row(*pair, outcome) for outcome, pair in zip(outcomes, pairs)), schema.RUNS)
