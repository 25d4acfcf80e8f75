"""What the concepts share: the search for one Nash equilibrium, and the security levels.

A player's security level is the value of the zero-sum game in which the other player minimises that player's
payoff. In a constant-sum game it is the payoff in any equilibrium, so it needs no further search.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import Certificate, against, secured
from matrixgames.concepts.result import Request
from matrixgames.concepts.solution import Equilibrium
from matrixgames.core.errors import CheckError, InputError
from matrixgames.games.choices import Pair, Profile
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.trees.tree import GameTree
from matrixgames.runtime import progress

Answer = TypeVar("Answer", bound=Equilibrium)


def one_equilibrium(game: ExplicitGame, method: str = "auto", exact: bool = True) -> Candidate:
    """Find an equilibrium of a game in its `solvable_form`, with the solver that suits it."""
    from matrixgames.solvers.backward_induction import backward_induction
    from matrixgames.solvers.zero_sum import optimum

    forced = method == "lp" and game.total is not None
    if isinstance(game, GameTree) and game.perfect_information and not forced:
        return Candidate("backward induction", (backward_induction(game),))
    if game.total is not None:
        return (None if exact else optimum.solve_roughly(game, forced)) or optimum.solve(game, forced)
    if isinstance(game, GameTree):
        from matrixgames.solvers.quasi_perfect import quasi_perfect

        return Candidate("Lemke's method", quasi_perfect(game)[:1])
    from matrixgames.solvers.bimatrix import lemke_howson

    if profile := lemke_howson.pure_equilibrium(game):
        return Candidate("pure best responses", (profile,))
    return Candidate("Lemke-Howson", (lemke_howson.lemke_howson(game),))


def any_profile(game: ExplicitGame, method: str = "auto") -> Profile:
    """Find an equilibrium as a step in another search. Its bounds are not offered as that search's answer."""
    with progress.listening(progress.report):
        return one_equilibrium(game, method).profiles[0]


def with_security(game: ExplicitGame, candidate: Candidate, request: Request) -> Candidate:
    """Add the evidence for the security levels, where they are wanted and are not just the value."""
    if game.total is not None or not request.security:
        return candidate
    return replace(candidate, evidence={**candidate.evidence, "security": _minimax_profiles(game, request)})


def _minimax_profiles(game: ExplicitGame, request: Request) -> list[Profile]:
    """For each player, solve the zero-sum game that is played against that player."""
    return [any_profile(against(game, player), request.options.get("method", "auto")) for player in (0, 1)]


def require_constant_sum(is_constant_sum: bool | None, request: Request) -> None:
    """Refuse a game that is known to be general-sum."""
    if is_constant_sum is False:
        raise InputError(f"{request.concept} is for a constant-sum game, and this one is general-sum")


def only_profile(candidate: Candidate) -> Profile:
    """Return the pair of strategies of a candidate that must have exactly one."""
    if len(candidate.profiles) != 1:
        raise CheckError(f"expected one pair of strategies, but found {len(candidate.profiles)}")
    return candidate.profiles[0]


def solution(
    cls: type[Answer],
    game: ExplicitGame,
    profile: Profile,
    payoffs: Pair,
    candidate: Candidate,
    request: Request,
    **details: object,
) -> Answer:
    """Make the answer of a concept whose checked payoffs are, in a constant-sum game, the value."""
    certificate = Certificate(payoffs, payoffs, game.total)
    answer = cls.of_profile(game, profile, certificate, candidate.method, **details)
    return replace(answer, find_security=answer.find_security or security(game, candidate, request))


def security(game: ExplicitGame, candidate: Candidate, request: Request) -> partial | None:
    """Check the candidate's security levels, and return their getter. Else they are found on demand."""
    if minimax := candidate.evidence.get("security"):
        return partial(tuple, _levels(game, minimax))
    return None if request.security else partial(_levels_on_demand, game, request, [])


def _levels_on_demand(game: ExplicitGame, request: Request, known: list[Fraction]) -> tuple[Fraction, ...]:
    """Find the security levels when they are looked at. `known` keeps them for the rest of a list."""
    if not known:
        known += _levels(game, _minimax_profiles(game, request))
    return tuple(known)


def _levels(game: ExplicitGame, minimax: Sequence[Profile]) -> Pair:
    first, second = (secured(game, k, (tuple(minimax[k][0]), tuple(minimax[k][1]))) for k in (0, 1))
    return first, second
