"""From a game and a request to a checked result. The library, the commands and the pipeline all come here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import registry
from matrixgames.concepts.concept import Request, Result
from matrixgames.core.errors import InputError, at, unknown
from matrixgames.games.choices import Outline
from matrixgames.runtime import isolation

GRACE = 1.5  # seconds for a search that ends itself to hand over what it has
KINDS = {"matrix": "a game in normal form", "tree": "a tree"}


def solve(game: Any, request: Request, *, guarded: bool = False) -> Result:
    """`guarded` says that the caller sees to it that the time limit is kept."""
    game, request = prepared(game, request)
    concept = registry.concept(request.concept)
    if guarded or request.time_limit is None:
        return check(game, request, concept.search(game, request))
    outcome = isolation.once(lambda: concept.search(game, request), allowance(request))
    if outcome.failure is None:
        return check(game, request, outcome.result)
    if isinstance(outcome.failure, TimeoutError):
        if result := cut_short(game, request, outcome.offer):
            return result
        raise TimeoutError(f"no answer was found in the time limit of {request.time_limit:g} s")
    raise outcome.failure


def prepared(game: Any, request: Request) -> tuple[Any, Request]:
    """The game in its concept's form, and the request completed, as `check` and `cut_short` take them."""
    request = completed(request, game.outline)
    return registry.concept(request.concept).form(game, request), request


def search_many(games: Sequence[Any], request: Request) -> Sequence[Candidate | None]:
    """For `check`, where a concept has a way with many small games. They are in its form already."""
    search = registry.concept(request.concept).search_many
    return search(games, request) if search else [None] * len(games)


def check(game: Any, request: Request, candidate: Candidate) -> Result:
    """The game is in the concept's form, and the request is completed."""
    return Result(game, request, candidate, registry.concept(request.concept).check(game, candidate, request))


def cut_short(game: Any, request: Request, offer: Candidate | None) -> Result | None:
    """What is proved all the same, when a search has not come to its end."""
    candidate = offer or registry.concept(request.concept).fallback(game, request)
    return check(game, request, replace(candidate, complete=False)) if candidate else None


def allowance(request: Request) -> float | None:
    """The seconds after which the search is ended from outside."""
    if request.time_limit is None:
        return None
    return request.time_limit + GRACE * registry.concept(request.concept).watches_clock(request)


def concept_for(name: str, outline: Outline | None) -> str:
    """A game that is kept as its rules has its equilibrium found by the concept of its own name."""
    return outline.kind if name == "nash" and outline and outline.kind not in KINDS else name


def completed(request: Request, outline: Outline | None) -> Request:
    """With every option read or given its default. It refuses what the outline shows not to fit."""
    name = concept_for(request.concept, outline)
    concept = registry.concept(name)
    options = {key: option.default for key, option in concept.options.items()}
    for key, value in request.options.items():
        with at(key):
            if key not in options:
                raise InputError(unknown(f"option of {name}", key, options))
            options[key] = concept.options[key].read(value)
    request = replace(request, concept=name, options=options)
    if outline and outline.kind not in concept.kinds:
        wanted = " or ".join(KINDS.get(kind, kind) for kind in concept.kinds)
        hint = "; use its normal form" if "matrix" in concept.kinds else ""
        raise InputError(f"{name} is for {wanted}, and this is {KINDS.get(outline.kind, outline.kind)}{hint}")
    if outline:
        concept.refuse(outline, request)
    return request
