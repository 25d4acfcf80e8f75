"""Give each solution of a batch to the user's function `measures`."""

from matrixgames.documents.display import Row
from matrixgames.pipeline import generation, grid
from matrixgames.pipeline.grid import Case
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import answers, measures, parts
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.runtime import isolation


def run(job: Job) -> None:
    """Write measures.jsonl. The solutions are the first concept's, and a case that failed has none."""
    experiment, remake = job.experiment, generation.maker(job.experiment)
    # A batch's answers begin with the first concept's, in the order of the cases.
    every = zip(grid.cases(experiment), parts.games(job.input("games")), parts.rows(job.input("answers")))
    solved = [(case, stored, answer["candidate"]) for case, stored, answer in every if not answer["error"]]

    def measure(item: tuple[Case, StoredGame, str]) -> list[Row]:
        case, stored, candidate = item
        game = stored.game()
        # A stored game lacks a user's functions, and has only the names of the user's states.
        game = game if game.is_whole and game.kind != "states" else remake(case.key)
        result = answers.rechecked(game, generation.requests(experiment, case)[0], candidate)
        return measures.rows(experiment, case, result.in_behaviour(game))

    rows: list[Row] = []
    for outcome, (case, _, _) in zip(isolation.each(measure, solved, experiment["time_limit"]), solved):
        rows += (
            [{"case": case.key, measures.MEASURES_ERROR: outcome.error}] if outcome.error else outcome.result
        )
    parts.write(job.out / "measures.jsonl", rows)
