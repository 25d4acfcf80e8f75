"""Make a batch's games, in the form in which they will be solved."""

from matrixgames.games.forms import solvable_form
from matrixgames.games.normal_form import normal_form
from matrixgames.games.square import SquareGame, explicit_matrix
from matrixgames.pipeline import grid, isolation, records, schema, sources, store
from matrixgames.pipeline.steps.job import Job


def run(job: Job) -> None:
    experiment = job.experiment
    make = sources.maker(experiment)

    def generate(case: grid.Case) -> records.Row:
        game = make(case.parameters)
        if experiment.form == "normal":
            game = explicit_matrix(game) if isinstance(game, SquareGame) else normal_form(game)
        if experiment.zero_sum_on:
            game = game.zero_sum(int(experiment.zero_sum_on == "second"))
        if not isinstance(game, SquareGame):
            game = solvable_form(game, experiment.all, experiment.method == "lp")
        return records.game_row(game)

    cases = list(grid.cases(experiment))
    rows = (
        {"case": case.key, "error": outcome.error, **(outcome.result or {})}
        for outcome, case in zip(isolation.each(generate, cases, None), cases)
    )
    store.write_rows(job.output("games"), rows, schema.GAMES)
