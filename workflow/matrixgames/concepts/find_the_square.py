"""The value of find-the-square in its compact form: the best colouring of the cube, and a bound on any."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.find_the_square import ClassCount
from matrixgames.concepts import showing
from matrixgames.concepts.concept import Concept, Option
from matrixgames.concepts.result import Presentation, Records, Request, Result
from matrixgames.concepts.solution import Solution
from matrixgames.core import settings
from matrixgames.core.errors import CheckError, InputError, at, quoted, unknown
from matrixgames.documents.blocks import Block, hint, sentence
from matrixgames.documents.display import Row
from matrixgames.games.square import SquareGame, score
from matrixgames.runtime import progress

_READERS = {"steps": settings.whole(0), "seed": settings.whole(0), "seconds": settings.seconds}
_BUDGET = {"steps": 3_000_000, "seed": 0, "seconds": 30.0}


def _budget(given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"expected keys with values, but found {quoted(given)}")
    budget = dict(_BUDGET)
    for key, value in given.items():
        with at(key):
            if key not in _READERS:
                raise InputError(unknown("key", key, _READERS))
            budget[key] = _READERS[key](value)
    return budget


def _search(game: SquareGame, request: Request) -> Candidate:
    return _colouring(game.n, request.options["method"], **request.options["search"])


@cache  # the best colouring does not depend on the stakes
def _colouring(n: int, method: str, steps: int, seed: int, seconds: float) -> Candidate:
    from matrixgames.solvers.colouring import integer_program, prove

    if method == "integer-program":
        found = integer_program(n, seconds)
        evidence = {"colouring": found.colouring, "solver_bound": found.solver_bound}
        return Candidate("integer program", evidence=evidence)
    colouring = prove(n, steps, seed, progress.report).colouring
    return Candidate(
        "annealing and class bounds", evidence={"colouring": colouring, "to_beat": score(colouring, n)}
    )


def _fallback(game: SquareGame, request: Request) -> Candidate:
    return Candidate("no search", evidence={"colouring": [vertex % game.n for vertex in range(1 << game.n)]})


def _check(game: SquareGame, candidate: Candidate, request: Request) -> list[Solution]:
    """Score the colouring, and bound all others. The search gives no bound, and at most asks for one."""
    n, colouring = game.n, list(candidate.evidence["colouring"])
    if len(colouring) != 1 << n or not set(colouring) <= set(range(n)):
        raise CheckError(f"the colouring does not give each of {1 << n} vertices one of {n} colours")
    found, to_beat = score(colouring, n), candidate.evidence.get("to_beat")
    # Before the bound is worked out: against a poor colouring that search would be long.
    if to_beat not in (None, found):
        raise CheckError(f"the colouring scores {found}, and not {to_beat}")
    most = n << n if to_beat is None else proof(n, found)["upper_bound"]
    details = {"best_found": found, "upper_bound": most, "proved": found == most, "colouring": colouring}
    lower, upper = game.value(most), game.value(found)
    value = lower if found == most else None
    payoffs = (upper, -upper)
    return [
        Solution(value, lower, upper, payoffs, candidate.method, found == most, details=details, game=game)
    ]


@cache
def proof(n: int, found: int) -> Row:
    from matrixgames.checks import find_the_square

    evidence = asdict(find_the_square.examine(n, found)[0])
    return {name: list(value) if isinstance(value, tuple) else value for name, value in evidence.items()}


def _evidence(result: Result) -> Iterator[Row]:
    if (found := result.candidate.evidence.get("to_beat")) is not None:
        yield proof(result.game.n, found)


def _summary(result: Result) -> Iterator[Row]:
    details = result.solutions[0].details
    probability = float(result.game.probability(details["best_found"]))
    yield {
        **details,
        "probability": probability,
        "solver_bound": result.candidate.evidence.get("solver_bound"),
    }


def _vertices(result: Result) -> Iterator[Row]:
    return ({"vertex": vertex, "colour": own} for vertex, own in enumerate(result.solutions[0].colouring))


def _blocks(result: Result[SquareGame]) -> Iterator[Block]:
    (solution,), n = result.solutions, result.game.n
    bound = "no colouring finds more" if solution.proved else f"none finds over {solution.upper_bound:,}"
    yield from showing.standing(result, solution)
    yield sentence(f"B and C find the square in {solution.best_found:,} of {n << n:,} positions; {bound}.")
    yield hint("--json gives their colouring.")
    yield showing.verdict(solution)


def _seconds(usual: float, request: Request) -> float:
    if request.options["method"] == "integer-program":
        return usual + request.options["search"]["seconds"]
    return usual * max(1, request.options["search"]["steps"] / _BUDGET["steps"])


EVIDENCE = Records(
    {"upper_bound": int, "maxima": list[int], "size_bound": int, "class_counts": list[ClassCount]}
    | {"outcome": str, "nodes": int},
    _evidence,
    "evidence",
)
CONCEPT = Concept(
    "The bound on find-the-square",
    _search,
    _check,
    Presentation(EVIDENCE, _blocks, _vertices),
    options={
        "method": Option(settings.one_of(("auto", "integer-program"), "method"), "auto"),
        "search": Option(_budget, _BUDGET),
    },
    kinds=("find-the-square",),
    summary=Records(
        {"best_found": int, "upper_bound": int, "proved": bool, "probability": float}
        | {"colouring": list[int], "solver_bound": float},
        _summary,
        shown=("best_found", "upper_bound", "solver_bound", "probability", "value"),
    ),
    remark="A chooses the coins and the square uniformly. B and C play the stored colouring, translated and "
    "with its colours shifted, both uniformly at random.",
    fallback=_fallback,
    seconds=_seconds,
)
