"""Run the experiment's learning dynamics on each game of a batch."""

from functools import lru_cache
from itertools import product

from matrixgames.documents.display import Row
from matrixgames.learning.reading import read_runs
from matrixgames.learning.run import Run
from matrixgames.library import playing
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import parts, traces
from matrixgames.pipeline.store.traces import Played
from matrixgames.runtime import isolation


def run(job: Job) -> None:
    """Write runs.jsonl, with a line for each case and run."""
    games = {stored.case: stored for stored in parts.games(job.input("games")) if not stored.error}
    game_of = lru_cache(maxsize=1)(lambda case: games[case].game())  # a case's runs follow one another
    runs = read_runs(job.experiment["play"])

    def play(pair: tuple[str, Run]) -> Row:
        case, dynamic = pair
        trace = playing.played(game_of(case), dynamic)
        return {"seconds": trace.seconds, "reached": trace.reached, "trace": traces.rows(trace, dynamic)}

    def played(case: str, dynamic: Run, outcome: isolation.Outcome) -> Played:
        error = outcome.error and (f"{dynamic.name}: {outcome.error}" if runs[1:] else outcome.error)
        return Played(case, dynamic.name, dynamic.seed, error, **(outcome.result or {}))

    pairs = list(product(games, runs))
    outcomes = isolation.each(play, pairs, job.experiment["time_limit"])
    parts.write_runs(
        job.out / "runs.jsonl", (played(*pair, outcome) for outcome, pair in zip(outcomes, pairs))
    )
