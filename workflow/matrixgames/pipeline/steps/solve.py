"""Search for each game's answer. Nothing is called exact until the certify step has checked it."""

from dataclasses import asdict
from functools import cache

from matrixgames.errors import CheckError
from matrixgames.games.choices import action_count, strategy_from_weights
from matrixgames.games.square import SquareGame
from matrixgames.pipeline import isolation, records, schema, store
from matrixgames.pipeline.records import Row
from matrixgames.pipeline.settings import Experiment, Search
from matrixgames.pipeline.steps.job import Job, log
from matrixgames.solvers import answers


def run(job: Job) -> None:
    experiment = job.experiment
    games = list(store.rows(job.input("games")))
    limit = experiment.time_limit
    # An enumeration stops itself at the limit, and needs a moment to hand over what it has.
    outcomes = isolation.each(
        lambda stored: _solve(stored, experiment, job.name), games, limit and limit + 30 * experiment.all
    )
    rows = (
        {"case": stored["case"], "runtime_s": outcome.seconds, "error": outcome.error}
        | (outcome.result or _fallback(stored))
        for outcome, stored in zip(outcomes, games)
    )
    store.write_rows(job.output("answers"), rows, schema.ANSWERS)


def _solve(stored: Row, experiment: Experiment, name: str) -> Row:
    if stored["error"]:
        raise CheckError(stored["error"])
    game = records.game_of(stored)
    if isinstance(game, SquareGame):
        return _colouring(game.n, experiment.method, experiment.search)

    def progress(message: str) -> None:
        log.info(f"{name}: {stored['case']}: {message}")

    answer = answers.answer(game, experiment.all, experiment.method == "lp", experiment.time_limit, progress)
    equilibria = answer.equilibria or [answers.one_equilibrium(game)]
    strategies = [
        row
        for role, found in (("equilibrium", equilibria), ("security", answer.security))
        for row in records.strategy_rows(game, role, [one.profile for one in found])
    ]
    row = {"method": equilibria[0].method, "strategies": strategies, "complete": answer.complete}
    if answer.complete is False:
        row["error"] = f"timed out after {experiment.time_limit:g} s, so the list of equilibria is incomplete"
    return row


@cache  # the best colouring does not depend on the stakes
def _colouring(n: int, method: str, budget: Search) -> Row:
    from matrixgames.solvers.colouring import search

    if method == "integer-program":
        return {"method": "integer program"} | asdict(search.integer_program(n, budget.seconds))
    progress = log.info if budget.steps > Search().steps else lambda _: None
    return {"method": "annealing and class bounds"} | asdict(
        search.prove(n, budget.steps, budget.seed, progress)
    )


def _fallback(stored: Row) -> Row:
    """When the search has failed, any strategies still bound the value of a constant-sum game."""
    if stored["error"]:
        return {}
    game = records.game_of(stored)
    if isinstance(game, SquareGame):
        return {"method": "no search", "colouring": [vertex % game.n for vertex in range(1 << game.n)]}
    if game.total is None:
        return {}
    row, column = (strategy_from_weights(own, [1] * action_count(own)) for own in game.infosets)
    return {
        "method": "uniform play",
        "strategies": list(records.strategy_rows(game, "bound", [(row, column)])),
    }
