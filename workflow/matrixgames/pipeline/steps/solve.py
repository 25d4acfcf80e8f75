"""Answer each of the experiment's questions for each game of a batch, and check the answers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request, Result
from matrixgames.core.errors import InputError
from matrixgames.documents.display import Row
from matrixgames.games.game import Game
from matrixgames.pipeline import generation, grid
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import answers, parts
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.runtime import isolation
from matrixgames.runtime.isolation import Outcome

Question = tuple[StoredGame, Request]


def run(job: Job) -> None:
    """Write answers.jsonl, with a line for each concept and case. A failure is such a line too."""
    games = list(parts.games(job.input("games")))
    requests = [generation.requests(job.experiment, case) for case in grid.cases(job.experiment)]
    lines = (
        line
        for position, of_concept in enumerate(zip(*requests))
        for line in _answers(job.experiment, list(zip(games, of_concept)), is_first=position == 0)
    )
    parts.write(job.out / "answers.jsonl", lines)


def _answers(experiment: Experiment, questions: Sequence[Question], is_first: bool) -> Iterator[Row]:
    """Answer one concept's questions, in a child process that is replaced after a crash or a time-out."""
    remake = generation.maker(experiment)

    def cells(result: Result, game: Game, request: Request) -> Row:
        rows = answers.rows(result.in_behaviour(game), request.concept, is_first)
        return {"candidate": answers.to_text(result.candidate), "rows": rows}

    def solve(question: Question) -> Row:
        stored, request = question
        game = stored.game()
        if not game.is_whole:
            game = remake(stored.case)
        result = solving.solve(game, request, guarded=True)
        if result.candidate.complete:
            return cells(result, game, request)
        error = f"timed out after {request.time_limit:g} s, so the answer is incomplete"
        return cells(result, game, request) | {"error": error}

    allowance = max(solving.allowance(request) or 0 for _, request in questions) or None
    for outcome, (stored, request) in zip(isolation.each(solve, questions, allowance), questions):
        line = {"case": stored.case, "concept": request.concept, "runtime_s": outcome.seconds}
        line |= {"error": outcome.error, "rows": None}
        if outcome.result:
            line |= outcome.result
        elif result := _best_bounds(stored, request, outcome):
            line |= cells(result, stored.game(), request)
        yield line


def _best_bounds(stored: StoredGame, request: Request, outcome: Outcome) -> Result | None:
    """Check the last partial answer that a failed search offered, or else the concept's fallback."""
    # A search that refused a user's function has offered bounds that rest on it.
    offer = None if isinstance(outcome.failure, InputError) else outcome.offer
    if not stored.error:
        with suppress(InputError):  # the concept does not apply to this game, as the case's error says
            return solving.cut_short(*solving.prepared(stored.game(), request), offer)
    return None
