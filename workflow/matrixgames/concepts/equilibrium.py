"""What the concepts share: the search for one equilibrium, and the security levels."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import Certificate, against, secured
from matrixgames.concepts.result import Request
from matrixgames.concepts.solution import Solution, of_profile
from matrixgames.core.errors import CheckError, InputError
from matrixgames.games.choices import Pair, Profile
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.trees.tree import GameTree
from matrixgames.runtime import progress


def one_equilibrium(game: ExplicitGame, method: str = "auto", exact: bool = True) -> Candidate:
    """Find an equilibrium of a game in its `solvable_form`, with the solver that suits it."""
    from matrixgames.solvers.backward_induction import backward_induction
    from matrixgames.solvers.bimatrix import lemke_howson
    from matrixgames.solvers.zero_sum import optimum

    forced = method == "lp" and game.total is not None
    if isinstance(game, GameTree) and game.perfect_information and not forced:
        return Candidate("backward induction", (backward_induction(game),))
    if game.total is not None:
        return (None if exact else optimum.solve_roughly(game, forced)) or optimum.solve(game, forced)
    if isinstance(game, GameTree):
        from matrixgames.solvers.quasi_perfect import quasi_perfect

        return Candidate("Lemke's method", quasi_perfect(game)[:1])
    if profile := lemke_howson.pure_equilibrium(game):
        return Candidate("pure best replies", (profile,))
    return Candidate("Lemke-Howson", (lemke_howson.lemke_howson(game),))


def any_profile(game: ExplicitGame, method: str = "auto") -> Profile:
    """Find an equilibrium as a step in another search, whose answer its bounds must not stand in for."""
    with progress.listening(progress.report):
        return one_equilibrium(game, method).profiles[0]


def with_security(game: ExplicitGame, found: Candidate, request: Request) -> Candidate:
    """Add the evidence for the security levels, where they are wanted and are not just the value."""
    if game.total is not None or not request.security:
        return found
    return replace(found, evidence={**found.evidence, "security": _minimax_profiles(game, request)})


def _minimax_profiles(game: ExplicitGame, request: Request) -> list[Profile]:
    """For each player, solve the zero-sum game that is played against that player."""
    return [any_profile(against(game, player), request.options.get("method", "auto")) for player in (0, 1)]


def require_constant_sum(is_so: bool | None, request: Request) -> None:
    if is_so is False:
        raise InputError(f"{request.concept} is for a constant-sum game, and this one is general-sum")


def completeness(request: Request) -> str:
    """Say what `verify` cannot check of a list of equilibria."""
    is_list = request.options.get("all")
    return "each listed equilibrium is one, but that a list is complete cannot be checked" if is_list else ""


def only_profile(candidate: Candidate) -> Profile:
    if len(candidate.profiles) != 1:
        raise CheckError(f"expected one pair of strategies, but found {len(candidate.profiles)}")
    return candidate.profiles[0]


def solution(
    game: ExplicitGame,
    profile: Profile,
    payoffs: Pair,
    candidate: Candidate,
    request: Request,
    **details: Any,
) -> Solution:
    """Make the solution of a concept whose checked payoffs are, in a constant-sum game, the value."""
    found = of_profile(game, profile, Certificate(payoffs, payoffs, game.total), candidate.method, **details)
    return replace(found, find_security=found.find_security or security(game, candidate, request))


def security(game: ExplicitGame, candidate: Candidate, request: Request) -> partial | None:
    if minimax := candidate.evidence.get("security"):
        return partial(tuple, _levels(game, minimax))
    return None if request.security else partial(_found_levels, game, request, [])


def _found_levels(game: ExplicitGame, request: Request, known: list[Fraction]) -> tuple[Fraction, ...]:
    """Find the security levels when they are looked at. `known` keeps them for the rest of a list."""
    if not known:
        known += _levels(game, _minimax_profiles(game, request))
    return tuple(known)


def _levels(game: ExplicitGame, minimax: Sequence[Profile]) -> Pair:
    first, second = (secured(game, k, (tuple(minimax[k][0]), tuple(minimax[k][1]))) for k in (0, 1))
    return first, second
