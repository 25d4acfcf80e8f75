"""The value of find-the-square in its compact form: the best colouring of the cube, and a bound on any."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.find_the_square import ClassCount
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Equilibrium, Otherwise, answer
from matrixgames.core import settings
from matrixgames.core.errors import CheckError, InputError, quoted
from matrixgames.core.settings import Option, read_options
from matrixgames.documents.blocks import Block, hint, sentence
from matrixgames.documents.display import Row
from matrixgames.games.square import SquareGame, score
from matrixgames.runtime import progress

BUDGET = {
    "steps": Option(settings.whole(0), 3_000_000, "of annealing"),
    "seed": Option(settings.whole(0), 0, "of annealing"),
    "seconds": Option(settings.seconds, 30.0, "for the integer program"),
}


@answer
class Colouring(Equilibrium):
    """The searchers' colouring of the cube, which stands for both players' strategies."""

    game: SquareGame | Otherwise
    best_found: int  # the positions in which this colouring finds the square
    upper_bound: int  # no colouring finds it in more
    proved: bool  # whether those two are equal
    colouring: list[int]  # the colour of each vertex


def _budget(given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"expected keys with values, but found {quoted(given)}")
    return read_options(BUDGET, given, "key")


def _search(game: SquareGame, request: Request) -> Candidate:
    return _colouring(game.n, request.options["method"], **request.options["search"])


@cache  # the best colouring does not depend on the stakes
def _colouring(n: int, method: str, steps: int, seed: int, seconds: float) -> Candidate:
    from matrixgames.solvers.colouring import integer_program, prove

    if method == "integer-program":
        solved = integer_program(n, seconds)
        evidence = {"colouring": solved.colouring, "solver_bound": solved.solver_bound}
        return Candidate("integer program", evidence=evidence)
    colouring = prove(n, steps, seed, progress.report).colouring
    return Candidate(
        "annealing and class bounds", evidence={"colouring": colouring, "to_beat": score(colouring, n)}
    )


def _fallback(game: SquareGame, request: Request) -> Candidate:
    return Candidate("no search", evidence={"colouring": [vertex % game.n for vertex in range(1 << game.n)]})


def _check(game: SquareGame, candidate: Candidate, request: Request) -> list[Colouring]:
    """Score the colouring, and bound all others. The search gives no bound, and at most asks for one."""
    n, colouring = game.n, list(candidate.evidence["colouring"])
    if len(colouring) != 1 << n or not set(colouring) <= set(range(n)):
        raise CheckError(f"the colouring does not give each of {1 << n} vertices one of {n} colours")
    best_found, to_beat = score(colouring, n), candidate.evidence.get("to_beat")
    # Before the bound is worked out: against a poor colouring that search would be long.
    if to_beat not in (None, best_found):
        raise CheckError(f"the colouring scores {best_found}, and not {to_beat}")
    upper_bound = n << n if to_beat is None else proof(n, best_found)["upper_bound"]
    lower, upper, proved = game.value(upper_bound), game.value(best_found), best_found == upper_bound
    solution = Colouring(
        game=game,
        method=candidate.method,
        exact=proved,
        value=lower if proved else None,
        lower=lower,
        upper=upper,
        payoffs=(upper, -upper),
        best_found=best_found,
        upper_bound=upper_bound,
        proved=proved,
        colouring=colouring,
    )
    return [solution]


@cache
def proof(n: int, best_found: int) -> Row:
    """Bound the score of every colouring, and return the row of the table `evidence`."""
    from matrixgames.checks import find_the_square

    evidence = asdict(find_the_square.examine(n, best_found)[0])
    return {name: list(value) if isinstance(value, tuple) else value for name, value in evidence.items()}


def _evidence(result: Result[SquareGame, Colouring]) -> Iterator[Row]:
    if (best_found := result.candidate.evidence.get("to_beat")) is not None:
        yield proof(result.game.n, best_found)


def _summary(result: Result[SquareGame, Colouring]) -> Iterator[Row]:
    probability = float(result.game.probability(result.solution.best_found))
    solver_bound = result.candidate.evidence.get("solver_bound")
    yield result.solution.details | {"probability": probability, "solver_bound": solver_bound}


def _vertices(result: Result[SquareGame, Colouring]) -> Iterator[Row]:
    return ({"vertex": vertex, "colour": colour} for vertex, colour in enumerate(result.solution.colouring))


def _blocks(result: Result[SquareGame, Colouring]) -> Iterator[Block]:
    solution, n = result.solution, result.game.n
    bound = "no colouring finds more" if solution.proved else f"none finds over {solution.upper_bound:,}"
    yield from equilibrium.value_or_security(result, solution)
    yield sentence(f"B and C find the square in {solution.best_found:,} of {n << n:,} positions; {bound}.")
    yield hint("--json gives their colouring.")
    yield equilibrium.verdict(solution)


def _seconds(usual: float, request: Request) -> float:
    if request.options["method"] == "integer-program":
        return usual + request.options["search"]["seconds"]
    return usual * max(1, request.options["search"]["steps"] / BUDGET["steps"].default)


EVIDENCE = Records(
    {"upper_bound": int, "maxima": list[int], "size_bound": int, "class_counts": list[ClassCount]}
    | {"outcome": str, "nodes": int},
    _evidence,
    "evidence",
)
SUMMARY = Records(
    {"best_found": int, "upper_bound": int, "proved": bool, "probability": float}
    | {"colouring": list[int], "solver_bound": float},
    _summary,
    shown=("best_found", "upper_bound", "solver_bound", "probability", "value"),
)
REMARK = (
    "A chooses the coins and the square uniformly. B and C play the stored colouring, translated and "
    "with its colours shifted, both uniformly at random."
)
CONCEPT = Concept(
    "The bound on find-the-square",
    _search,
    _check,
    Presentation(EVIDENCE, _blocks, _vertices, summary=SUMMARY, remark=REMARK),
    options={
        "method": Option(
            settings.one_of(("auto", "integer-program"), "method"),
            "auto",
            "integer-program forces that program",
            "NAME",
        ),
        "search": Option(_budget, _budget({}), "a budget, like {steps: 1000, seed: 0, seconds: 30}", "YAML"),
    },
    kinds=("find-the-square",),
    fallback=_fallback,
    seconds=_seconds,
)
