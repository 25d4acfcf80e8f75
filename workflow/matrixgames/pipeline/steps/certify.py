"""Check each stored answer against its stored game in exact arithmetic, and write the summary's row."""

from matrixgames.errors import CheckError
from matrixgames.pipeline import records, schema, store, verdict
from matrixgames.pipeline.records import Row
from matrixgames.pipeline.steps.job import Job


def run(job: Job) -> None:
    pairs = zip(store.rows(job.input("games")), store.rows(job.input("answers")), strict=True)
    store.write_rows(job.output("summary"), (_certified(*pair) for pair in pairs), schema.SUMMARY)


def _certified(stored: Row, answer: Row) -> Row:
    row = {name: answer[name] for name in ("case", "method", "runtime_s", "error", "solver_bound")}
    try:
        if answer["colouring"]:
            return row | verdict.of_colouring(
                records.game_of(stored), answer["colouring"], answer["evidence"]
            )
        if answer["strategies"] is not None:
            return row | verdict.of_strategies(
                records.game_of(stored), answer["strategies"], answer["complete"]
            )
    except CheckError as error:
        row["error"] = f"the exact check failed: {error}"
    return row | {"status": "failed"}
