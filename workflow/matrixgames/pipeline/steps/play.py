"""Run the experiment's learning dynamic on each game."""

from matrixgames.learning import play as learning
from matrixgames.learning.fictitious import Rules
from matrixgames.pipeline import isolation, records, schema, store
from matrixgames.pipeline.settings import Play
from matrixgames.pipeline.steps.job import Job


def run(job: Job) -> None:
    experiment = job.experiment
    settings = experiment.play or Play()
    rules = Rules((settings.start[0] - 1, settings.start[1] - 1), settings.ties, settings.alternating)

    def play(stored: records.Row) -> list[records.Row]:
        game = records.game_of(stored)
        trace = learning.play(game, settings.method, settings.iterations, settings.checkpoints, rules)
        return records.trace_rows(trace)

    games = [stored for stored in store.rows(job.input("games")) if not stored["error"]]
    rows = (
        {"case": stored["case"], "error": outcome.error, "trace": outcome.result}
        for outcome, stored in zip(isolation.each(play, games, experiment.time_limit), games)
    )
    store.write_rows(job.output("runs"), rows, schema.RUNS)
