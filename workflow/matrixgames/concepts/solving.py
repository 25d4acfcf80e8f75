"""From a game and a request to a checked result. The library, the commands and the pipeline all come here."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import registry
from matrixgames.concepts.concept import Request, Result
from matrixgames.concepts.solution import Solution
from matrixgames.core import limits
from matrixgames.core.errors import InputError, at
from matrixgames.core.settings import read_options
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


def check(game: Game, request: Request, candidate: Candidate) -> Result:
    """Return what the candidate proves. The game and the request are as `prepared` gave them."""
    solutions = registry.concept(request.concept).check(game, candidate, request)
    present = partial(_result, game, request, candidate)
    for solution in solutions:  # they are frozen, but new; a copy would take a twentieth of a small solve
        object.__setattr__(solution, "present", present)
    return present(solutions)


def _result(game: Game, request: Request, candidate: Candidate, solutions: Sequence[Solution]) -> Result:
    """Look the presentation up only now, so that a solution, which holds this function, can be pickled."""
    return Result(registry.concept(request.concept).presentation, game, request, candidate, solutions)


def cut_short(game: Game, request: Request, offer: Candidate | None) -> Result | None:
    """Check the last offer of a search that was stopped, or else the concept's fallback, if it has one."""
    candidate = offer or registry.concept(request.concept).fallback(game, request)
    return check(game, request, replace(candidate, complete=False)) if candidate else None


def allowance(request: Request) -> float | None:
    """Return the seconds after which the search is ended from outside."""
    if request.time_limit is None:
        return None
    return request.time_limit + GRACE * registry.concept(request.concept).watches_clock(request)


def concept_for(request: Request, outline: Outline | None) -> str:
    """Name the concept that answers the request for this kind of game.

    `registry.NASH_BY_KIND` names the concept that finds the equilibrium of a kind that is no matrix or tree.
    An option that only `nash` has, such as `all`, is answered on the game written out.
    """
    if request.concept != "nash" or not outline or outline.kind not in registry.NASH_BY_KIND:
        return request.concept
    name = registry.NASH_BY_KIND[outline.kind]
    nash_only = NASH.options.keys() - registry.concept(name).options.keys()
    return "nash" if nash_only & _chosen(request).keys() else name


def _chosen(request: Request) -> dict[str, object]:
    """Return the options of a request for `nash` that are not at their defaults."""
    defaults = {key: option.default for key, option in NASH.options.items()}
    return {key: value for key, value in request.options.items() if (key, value) not in defaults.items()}


def completed(request: Request, outline: Outline | None) -> Request:
    """Read every option or give it its default, and refuse what the outline shows not to fit."""
    name = concept_for(request, outline)
    concept = registry.concept(name)
    given = dict(request.options) if name == request.concept else _chosen(request)
    if given.get("method") == "auto":  # which every concept does, with or without that option
        del given["method"]
    if "all" in given and "all" not in concept.options:
        raise InputError(f"{name} gives one answer, and cannot list all", place=["all"], hint=LISTINGS)
    for key in (given.keys() - concept.options.keys()) & registry.OPTIONS.keys():
        owner = next(iter(registry.OPTIONS[key]))
        raise InputError(f"{key} is an option of the concept {owner}, and not of {name}")
    options = read_options(concept.options, given, f"option of {name}")
    request = replace(request, concept=name, options=options)
    if outline:
        concept.refuse(_fitted(outline, name), request)
    return request


def _fitted(outline: Outline, name: str) -> Outline:
    """Return the outline of the game as the concept takes it, which may be written out."""
    kinds, game_class = registry.concept(name).kinds, KINDS[outline.kind]
    if outline.kind in kinds:
        return outline
    if game_class.explicit_kind is None or game_class.explicit_kind not in kinds:
        wanted = " or ".join(KINDS[kind].noun for kind in kinds)
        has_normal_form = "tree" in (game_class.kind, game_class.explicit_kind)
        hint = "use its normal form" if has_normal_form and "matrix" in kinds else ""
        raise InputError(f"{name} is for {wanted}, and this is {game_class.noun}", hint=hint)
    if outline.shape and game_class.explicit_kind == "matrix":
        with at(f"{name} needs the whole matrix"):
            limits.require("cells in the normal form", math.prod(outline.shape), limits.CELLS)
    return replace(outline, kind=game_class.explicit_kind)
