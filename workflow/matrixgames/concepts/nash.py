"""One Nash equilibrium, or every extreme one, with the security levels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter

from matrixgames import diagrams
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify, certify_equilibrium, components
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Concept, Presentation, Request, Result
from matrixgames.concepts.solution import Equilibrium
from matrixgames.core import settings
from matrixgames.core.errors import CheckError, at
from matrixgames.core.settings import Option
from matrixgames.documents.blocks import Block, hint, listing
from matrixgames.documents.lines import line
from matrixgames.games.choices import Outline
from matrixgames.games.forms import ExplicitGame, solvable_form, uniform
from matrixgames.games.trees.normal_form import normal_form, require_shape
from matrixgames.runtime import progress


def _refuse(outline: Outline, request: Request) -> None:
    if request.options["all"] and outline.kind == "tree" and outline.shape:
        with at("listing all equilibria needs the normal form"):
            require_shape(outline.shape)


def _form(game: ExplicitGame, request: Request) -> ExplicitGame:
    return solvable_form(game, request.options["all"], request.options["method"] == "lp")


def _search(game: ExplicitGame, request: Request) -> Candidate:
    method = request.options["method"]
    if request.options["all"]:
        from matrixgames.solvers.bimatrix import enumeration

        listed = enumeration.extreme_equilibria(normal_form(game), request.time_limit)
        by_component = sorted(zip(components(listed.profiles), listed.profiles), key=itemgetter(0))
        profiles = tuple(profile for _, profile in by_component)  # so that every table numbers them alike
        candidate = Candidate("vertex enumeration", profiles, complete=listed.complete)
        progress.offer(lambda: candidate)
    else:
        candidate = equilibrium.one_equilibrium(game, method, request.exact)
    return equilibrium.with_security(game, candidate, request)


def _fallback(game: ExplicitGame, request: Request) -> Candidate | None:
    """Offer uniform play, since any strategies bound the value of a constant-sum game; or an empty list."""
    if request.options["all"]:
        return Candidate("vertex enumeration")
    if game.total is None:
        return None
    row, column = map(uniform, game.infosets)
    return Candidate("uniform play", ((row, column),))


def _check(game: ExplicitGame, candidate: Candidate, request: Request) -> list[Equilibrium]:
    profiles, wants_all = candidate.profiles, request.options["all"]
    if candidate.complete and not profiles:
        raise CheckError("no equilibrium is given")
    if len(profiles) > 1 and not wants_all:
        raise CheckError("one equilibrium was asked for, and several are given")
    if game.total is not None and not wants_all and not (candidate.complete and request.exact):
        certificate = certify(game, profiles[0])
        levels = partial(tuple, certificate.payoffs) if candidate.complete else None
        bounded = Equilibrium.of_profile(game, profiles[0], certificate, candidate.method, levels)
        return [replace(bounded, exact=bounded.value is not None)]
    levels = equilibrium.security(game, candidate, request)
    solutions = [
        Equilibrium.of_profile(game, profile, certify_equilibrium(game, profile), candidate.method, levels)
        for profile in profiles
    ]
    if not wants_all:
        return solutions
    if len(set(profiles)) < len(profiles):
        raise CheckError("an equilibrium is listed twice")
    numbered = [replace(solution, component=k) for solution, k in zip(solutions, components(list(profiles)))]
    return sorted(numbered, key=lambda solution: solution.component or 0)


def _blocks(result: Result[ExplicitGame, Equilibrium]) -> Iterator[Block]:
    if len(result.solutions) == 1 and result.solution.component is None:
        is_alone = result.candidate.complete and not result.request.options["all"]
        yield from equilibrium.shown(result, _hints(result) if is_alone else ())
        return
    yield from equilibrium.shown_as_list(result)
    if result.game.outline.shape == (2, 2) and result.request.options["all"] and result.candidate.complete:
        yield diagrams.best_response_figure(
            normal_form(result.game), [solution.profile for solution in result.solutions]
        )


def _hints(result: Result[ExplicitGame, Equilibrium]) -> Iterator[Block]:
    """Say where play never goes, and what else there is to ask."""
    game, solution = result.game, result.solution
    if not solution.behaviour:  # a tree's normal form, whose strategies have no place for the mark
        yield from (
            _never_moves(game, player, names) for player, names in enumerate(solution.unreached) if names
        )
    if any(solution.unreached) and result.candidate.method not in ("backward induction", "Lemke's method"):
        yield hint(
            "Where play is not reached, a move may be foolish: --concept sequential gives one that is not."
        )
    if game.total is None and result.candidate.method == "Lemke's method":
        yield hint("There may be other equilibria, but the normal form is too large for --all to list them.")
    elif game.total is None:
        yield hint("There may be other equilibria, with other payoffs: --all lists the extreme ones.")


def _never_moves(game: ExplicitGame, player: int, infosets: Sequence[str]) -> Block:
    title = line(game.players[player], " never gets to move")
    return listing(title, infosets, lambda name: (game.place_of(player, name), ""))


def _unverified(request: Request) -> str:
    is_list = request.options["all"]
    return "each listed equilibrium is one, but that a list is complete cannot be checked" if is_list else ""


CONCEPT = Concept(
    "Nash equilibrium",
    _search,
    _check,
    Presentation(
        equilibrium.STRATEGIES,
        _blocks,
        equilibrium.every_action,
        summary=equilibrium.LISTED,
        picks_one=True,
        unverified=_unverified,
    ),
    options={
        "all": Option(settings.flag, False, "list every extreme equilibrium"),
        "method": Option(
            settings.one_of(("auto", "lp"), "method"), "auto", "lp forces the Pyomo linear program", "NAME"
        ),
    },
    refuse=_refuse,
    form=_form,
    fallback=_fallback,
    watches_clock=lambda request: request.options["all"],
    seconds=lambda usual, request: usual * (10 if request.options["all"] else 1),
)
