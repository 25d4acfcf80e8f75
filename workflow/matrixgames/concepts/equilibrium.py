"""What the concepts share: the search for one Nash equilibrium, the security levels, and how both are shown.

A player's security level is the value of the zero-sum game in which the other player minimises that player's
payoff. In a constant-sum game it is the payoff in any equilibrium, so it needs no further search.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import Certificate, against, secured
from matrixgames.concepts.concept import Records, Request, Result
from matrixgames.concepts.solution import Equilibrium, Solution, StrategyPair
from matrixgames.core.errors import CheckError, InputError
from matrixgames.documents.blocks import (
    Block,
    amount,
    caption,
    count,
    decimal,
    heading,
    paragraph,
    per_player,
    sentence,
)
from matrixgames.documents.display import Row
from matrixgames.documents.lines import line, say
from matrixgames.games.choices import Pair, Profile
from matrixgames.games.forms import ExplicitGame, strategy_listing
from matrixgames.games.game import Game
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
    levels = security(game, candidate, request)
    return cls.of_profile(game, profile, certificate, candidate.method, levels, **details)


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


# Showing a pair of strategies: as blocks for people, and as records for tables


def shown(result: Result[ExplicitGame, Equilibrium], further: Iterable[Block] = ()) -> Iterator[Block]:
    """Show the one solution, then the concept's own blocks, and then how it was found."""
    solution = result.solution
    yield from value_or_security(result, solution)
    if solution.exact and (figure := result.game.figure(solution.profile)):
        yield figure
    yield from play(result, solution)
    yield from further
    yield verdict(solution)


def shown_as_list(result: Result[ExplicitGame, Equilibrium]) -> Iterator[Block]:
    """Show a list of equilibria, which a time limit may have cut short."""
    if result.solutions:
        yield from value_or_security(result, result.solution)
    yield sentence(_tally(result))
    for number, solution in enumerate(result.solutions, 1):
        component = f" (component {solution.component})" if solution.component else ""
        yield heading(f"Equilibrium {number}{component}")
        yield from play(result, solution)
    if result.solutions:
        yield verdict(result.solution)


def _tally(result: Result[Game, Equilibrium]) -> str:
    components = {solution.component for solution in result.solutions}
    if None in components:
        return f"{count(len(result.solutions), 'equilibrium', 'equilibria')}; there may be others."
    extreme = count(len(result.solutions), "extreme equilibrium", "extreme equilibria")
    listed = f"{extreme} in {count(len(components), 'component')}."
    return listed if result.candidate.complete else f"INCOMPLETE: the time ran out after {listed}"


def value_or_security(result: Result, solution: Equilibrium) -> Iterator[Block]:
    """Give the value and whom it favours, or its bounds, or in a general-sum game the security levels."""
    game, sign = result.game, result.sign
    if solution.lower is None:
        if solution.security:
            yield paragraph("Security levels: {}", per_player(game.players, solution.security, sign))
        return
    receiver = line("paid by " if sign < 0 else "to ", game.players[0])
    if solution.value is None or (not result.candidate.complete and not solution.exact):
        lower, upper = map(decimal, result.bounds(solution))
        yield paragraph("NOT EXACT: the value lies between {} and {} {}.", lower, upper, receiver)
    elif not solution.exact:
        yield paragraph("Value: about {} {}.", decimal(sign * solution.value), receiver)
    else:
        share = say(", out of a total of {}", amount(sign * game.total)) if game.total else ()
        value = line(amount(sign * solution.value), " ", receiver, share)
        yield paragraph("Value: {}.{}", value, game.favour(solution.value, sign))


def play(result: Result[ExplicitGame, Solution], solution: StrategyPair) -> Iterator[Block]:
    """Give both strategies, and the payoffs unless the value has said them."""
    if solution.bounds is None:
        yield payoffs(result, solution)
    for player in (0, 1):
        unreached = set(solution.unreached[player])
        yield strategy_listing(result.game, player, solution.mixes(player), unreached=unreached)


def payoffs(result: Result, solution: StrategyPair) -> Block:
    """Say what each player expects."""
    amounts = per_player(result.game.players, solution.payoffs, result.sign)
    return caption("Payments: " if result.sign < 0 else "Payoffs: ", amounts)


def verdict(solution: Solution) -> Block:
    """Say what found the answer, and how far it is checked."""
    if solution.exact:
        return sentence(f"Found by {solution.method}; checked in exact arithmetic.")
    if solution.bounds is None:
        return sentence(f"Found by {solution.method}; it is checked, and then rounded.")
    manner = ", with room for rounding" if isinstance(solution.bounds[0], float) else " in exact arithmetic"
    return sentence(f"Found by {solution.method}; its bounds are checked{manner}.")


def every_action(result: Result[Game, StrategyPair]) -> Iterator[Row]:
    """Give the rows of a solution's data frame, which has the actions that are not played too."""
    return (action for player in (0, 1) for action in result.solution.actions(player))


def _strategies(result: Result[Game, StrategyPair]) -> Iterator[Row]:
    """Give each action that is played, in each of the solutions."""
    for number, solution in enumerate(result.solutions, 1):
        for player, payoff in enumerate(solution.payoffs):
            played = (action for action in solution.actions(player) if action["probability"])
            yield from ({"number": number, **action, "payoff": payoff} for action in played)


def _summary(result: Result[Game, Equilibrium]) -> Iterator[Row]:
    solutions, row = result.solutions, Row()
    if solutions and result.solution.exact and result.game.has_both_payoffs:
        row |= zip(("row_payoff", "column_payoff"), result.solution.payoffs)
        row |= zip(("row_security", "column_security"), result.solution.security or ())
    if result.request.options.get("all"):
        row["equilibria"] = len(solutions)
        row["components"] = len({solution.component for solution in solutions})
        row["complete"] = result.candidate.complete
    yield row


# The table of a concept whose answers are pairs of strategies.
STRATEGIES = Records(
    {"number": int, "player": str, "infoset": str, "reached": bool, "strategy": str}
    | {"probability": Fraction, "payoff": Fraction},
    _strategies,
)
# The summary's columns for one equilibrium, and for a list of them.
_PAYOFFS = ("row_payoff", "column_payoff", "row_security", "column_security")
PAYOFFS = Records(dict.fromkeys(_PAYOFFS, Fraction), _summary, shown=_PAYOFFS)
LISTED = Records(
    {**PAYOFFS.columns, "equilibria": int, "components": int, "complete": bool},
    _summary,
    shown=(*_PAYOFFS, "equilibria", "components"),
)
