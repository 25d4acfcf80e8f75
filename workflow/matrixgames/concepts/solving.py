"""From a game and a request to a checked result. The library, the commands and the pipeline all come here."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import registry
from matrixgames.concepts.result import Request, Result
from matrixgames.core import limits
from matrixgames.core.errors import InputError, at, unknown
from matrixgames.games.choices import Outline
from matrixgames.games.game import Game
from matrixgames.games.kinds import KINDS
from matrixgames.runtime import isolation

GRACE = 1.5  # seconds for a search that ends itself to hand over what it has
LISTINGS = (
    "--all alone lists the extreme Nash equilibria, "
    "and --concept signalling every sequential outcome of a signalling game"
)
NASH = registry.concept("nash")


def solve(game: Game, request: Request, *, guarded: bool = False) -> Result:
    """Search, and check what is found. `guarded` says that the caller keeps the time limit."""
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


def prepared(game: Game, request: Request) -> tuple[Game, Request]:
    """Return the game in its concept's form and the request completed, as `check` takes them."""
    request = completed(request, game.outline)
    concept = registry.concept(request.concept)
    if game.outline.kind not in concept.kinds:
        return prepared(game.explicit(), request)
    return concept.form(game, request), request


def search_many(games: Sequence[Game], request: Request) -> Sequence[Candidate | None]:
    """Find candidates for many small games at once, where the concept can. They are in its form already."""
    search = registry.concept(request.concept).search_many
    return search(games, request) if search else [None] * len(games)


def check(game: Game, request: Request, candidate: Candidate) -> Result:
    """Return what the candidate proves. The game and the request are as `prepared` gave them."""
    concept = registry.concept(request.concept)
    present = partial(Result, concept.presentation, game, request, candidate)
    return present([replace(one, present=present) for one in concept.check(game, candidate, request)])


def cut_short(game: Game, request: Request, offer: Candidate | None) -> Result | None:
    """Return what is proved all the same, when a search has not come to its end."""
    candidate = offer or registry.concept(request.concept).fallback(game, request)
    return check(game, request, replace(candidate, complete=False)) if candidate else None


def allowance(request: Request) -> float | None:
    """Return the seconds after which the search is ended from outside."""
    if request.time_limit is None:
        return None
    return request.time_limit + GRACE * registry.concept(request.concept).watches_clock(request)


def concept_for(request: Request, outline: Outline | None) -> str:
    """Name the concept that answers the request for this kind of game.

    The equilibrium of a kind that is no matrix or tree is found by the concept of the kind's name. An option
    that only `nash` has, such as `all`, is answered on the game written out.
    """
    if request.concept != "nash" or not outline or outline.kind not in registry.CONCEPTS:
        return request.concept
    needs_nash = _chosen(request).keys() & (
        NASH.options.keys() - registry.concept(outline.kind).options.keys()
    )
    return "nash" if needs_nash else outline.kind


def _chosen(request: Request) -> dict[str, object]:
    """Return the options of a request for `nash` that are not at their defaults."""
    defaults = {key: option.default for key, option in NASH.options.items()}
    return {key: value for key, value in request.options.items() if (key, value) not in defaults.items()}


def completed(request: Request, outline: Outline | None) -> Request:
    """Read every option or give it its default, and refuse what the outline shows not to fit."""
    name = concept_for(request, outline)
    concept = registry.concept(name)
    options = {key: option.default for key, option in concept.options.items()}
    for key, value in (request.options if name == request.concept else _chosen(request)).items():
        with at(key):
            if key == "all" and key not in options:
                raise InputError(f"{name} gives one answer, and cannot list all", hint=LISTINGS)
            if key not in options:
                raise InputError(unknown(f"option of {name}", key, options))
            options[key] = concept.options[key].read(value)
    request = replace(request, concept=name, options=options)
    if outline:
        concept.refuse(_fitted(outline, name), request)
    return request


def _fitted(outline: Outline, name: str) -> Outline:
    """Return the outline of the game as the concept takes it, which may be written out."""
    kinds, own = registry.concept(name).kinds, KINDS[outline.kind]
    if outline.kind in kinds:
        return outline
    if own.explicit_kind is None or own.explicit_kind not in kinds:
        wanted = " or ".join(KINDS[kind].noun for kind in kinds)
        has_normal_form = "tree" in (own.kind, own.explicit_kind)
        hint = "use its normal form" if has_normal_form and "matrix" in kinds else ""
        raise InputError(f"{name} is for {wanted}, and this is {own.noun}", hint=hint)
    if outline.shape and own.explicit_kind == "matrix":
        with at(f"{name} needs the whole matrix"):
            limits.require("cells in the normal form", math.prod(outline.shape), limits.CELLS)
    return replace(outline, kind=own.explicit_kind)
