"""Run the experiment's learning dynamics on each game of a batch."""

from functools import lru_cache
from itertools import product
from pathlib import Path

from matrixgames.documents.display import Row
from matrixgames.learning.reading import read_runs
from matrixgames.learning.run import Run
from matrixgames.library import playing
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parts, traces
from matrixgames.pipeline.store.traces import Played
from matrixgames.runtime import isolation


def run(config: Experiment, games: Path, runs: Path) -> None:
    made = {one.case: one for one in parts.games(games) if not one.error}
    game_of = lru_cache(maxsize=1)(lambda case: made[case].game())  # a case's runs follow one another
    settings = read_runs(config["play"])

    def play(pair: tuple[str, Run]) -> Row:
        case, own = pair
        trace = playing.played(game_of(case), own)
        return {"seconds": trace.seconds, "reached": trace.reached, "trace": traces.rows(trace, own)}

    def played(case: str, own: Run, outcome: isolation.Outcome) -> Played:
        error = outcome.error and (f"{own.name}: {outcome.error}" if settings[1:] else outcome.error)
        return Played(case, own.name, own.seed, error, **(outcome.result or {}))

    pairs = list(product(made, settings))
    outcomes = isolation.each(play, pairs, config["time_limit"])
    parts.write_runs(runs, (played(*pair, outcome) for outcome, pair in zip(outcomes, pairs)))
