"""Answer each of the experiment's questions for each game of a batch, and check the answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from matrixgames.concepts import solving
from matrixgames.concepts.result import Request, Result
from matrixgames.core.errors import InputError
from matrixgames.documents.display import Row
from matrixgames.games.game import Game
from matrixgames.pipeline import generation
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import answers as stored_answers
from matrixgames.pipeline.store import parts
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.runtime import isolation
from matrixgames.runtime.isolation import Outcome


def run(config: Experiment, games: Path, answers: Path) -> None:
    stored = list(parts.games(games))
    requests, remake = enumerate(generation.requests(config)), generation.maker_by_key(config)
    rows = (row for k, request in requests for row in _answers(stored, remake, request, is_first=k == 0))
    parts.write(answers, rows)


def _answers(
    stored: Sequence[StoredGame], remake: Callable[[str], Game], request: Request, is_first: bool
) -> Iterator[Row]:
    def cells(result: Result) -> Row:
        return {
            "candidate": stored_answers.to_text(result.candidate),
            "rows": stored_answers.rows(result, request.concept, is_first),
        }

    def solve(one: StoredGame) -> Row:
        game = one.game()
        if not game.is_whole:
            game = remake(one.case)
        result = solving.solve(game, request, guarded=True)
        if result.candidate.complete:
            return cells(result)
        return cells(result) | {
            "error": f"timed out after {request.time_limit:g} s, so the answer is incomplete"
        }

    for outcome, one in zip(isolation.each(solve, stored, solving.allowance(request)), stored):
        row = {
            "case": one.case,
            "concept": request.concept,
            "runtime_s": outcome.seconds,
            "error": outcome.error,
            "rows": None,
        }
        if outcome.result:
            row |= outcome.result
        elif result := _rescued(one, request, outcome):
            row |= cells(result)
        yield row


def _rescued(one: StoredGame, request: Request, outcome: Outcome) -> Result | None:
    """Return what can be proved though the search was lost."""
    # A search that refused a user's function has offered bounds that rest on it.
    offer = None if isinstance(outcome.failure, InputError) else outcome.offer
    if not one.error:
        with suppress(InputError):  # the concept does not apply to this game, as the case's error says
            return solving.cut_short(*solving.prepared(one.game(), request), offer)
    return None
