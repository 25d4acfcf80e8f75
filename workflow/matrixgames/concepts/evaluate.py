"""What a user's own strategy secures, and what beats it. There is nothing to search for."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import against, certify
from matrixgames.checks.replies import best_actions
from matrixgames.concepts import wording
from matrixgames.concepts.concept import Concept, Option, Request, Result, Row, Table
from matrixgames.concepts.solution import Finding, Solution, of_profile
from matrixgames.core import exact
from matrixgames.core.errors import InputError, at
from matrixgames.games import given
from matrixgames.games.choices import Outline, Profile, Strategy
from matrixgames.games.forms import ExplicitGame, behavioural_form
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.games.trees.plans import uniform


def _refuse(outline: Outline, request: Request) -> None:
    strategies = request.options["evaluate"]
    if not strategies:
        raise InputError("evaluate needs a strategy: row, column or behaviour")
    for side, length in zip(given.SIDES, outline.shape or ()):
        if isinstance(strategies.get(side), list):
            with at(side):
                given.require_length(strategies[side], length)


def _form(game: ExplicitGame, request: Request) -> ExplicitGame:
    strategies = given.by_player(game, request.options["evaluate"])
    kinds = {given.is_mixed(strategy) for strategy in strategies if strategy is not None}
    if not kinds:
        raise InputError("evaluate needs the strategy of at least one player")
    if len(kinds) > 1:
        raise InputError("give both strategies in the same way: as mixed strategies, or as behaviour")
    return normal_form(game) if True in kinds else behavioural_form(game)


def _check(game: ExplicitGame, candidate: Candidate, request: Request) -> list[Solution]:
    strategies: list[Strategy | None] = []
    for player, strategy in enumerate(given.by_player(game, request.options["evaluate"])):
        with at(f"the strategy of {game.players[player]}"):
            strategies.append(None if strategy is None else given.fitted(game, player, strategy))
    return [_evaluation(game, strategies, candidate.method)]


def _evaluation(game: ExplicitGame, strategies: list[Strategy | None], method: str) -> Finding:
    """What does not depend on a missing strategy is found with a stand-in for it."""
    row, column = (uniform(own) if mix is None else mix for own, mix in zip(game.infosets, strategies))
    profile, known = (row, column), [strategy is not None for strategy in strategies]
    certificate = certify(game, profile)
    played = of_profile(game, profile, certificate, method)
    lower, upper = _where(known, certificate.bounds or (None, None))
    details = {
        "regrets": certificate.regrets if all(known) else None,
        "secured": tuple(_secured(game, player, profile) if known[player] else None for player in (0, 1)),
        "best_payoffs": _where(known[::-1], certificate.best),
        "best_replies": tuple(_replies(game, k, profile[1 - k]) if known[1 - k] else None for k in (0, 1)),
    }
    shown: dict[str, Any] = {"lower": lower, "upper": upper, "details": details}
    shown |= zip(given.SIDES, _where(known, (played.row, played.column)))
    if not all(known):
        shown |= {"payoffs": None, "behaviour": played.behaviour and _where(known, played.behaviour)}
        shown |= {"value": None, "find_security": None}
    return Finding.of(played, **shown)


def _where(known: list[bool], pair: tuple[Any, Any]) -> tuple[Any, Any]:
    return pair[0] if known[0] else None, pair[1] if known[1] else None


def _secured(game: ExplicitGame, player: int, profile: Profile) -> Fraction:
    if game.total is not None:
        return game.total - certify(game, profile).best[1 - player]
    return -certify(against(game, player), profile).best[1 - player]


def _replies(game: ExplicitGame, player: int, other: Strategy) -> Any:
    best = best_actions(game, player, other)
    return best[""] if isinstance(game, MatrixGame) else best


def _rows(result: Result) -> Iterator[Row]:
    (found,) = result.solutions
    for player, name in enumerate(result.game.players):
        replies = found.best_replies[player]
        if isinstance(replies, dict):
            replies = [f"{infoset}: {action}" for infoset, actions in replies.items() for action in actions]
        yield {
            "player": name,
            "payoff": found.payoffs and found.payoffs[player],
            "regret": found.regrets and found.regrets[player],
            "secured": found.secured[player],
            "best_payoff": found.best_payoffs[player],
            "best_replies": replies and list(replies),
        }


def _describe(result: Result, sign: int) -> Iterator[str]:
    game, (found,) = result.game, result.solutions
    if found.payoffs:
        yield f"{'Payments' if sign < 0 else 'Payoffs'}: {wording.per_player(game, found.payoffs, sign)}"
        verdict = "not an equilibrium" if any(found.regrets) else "an equilibrium"
        yield from (f"Regrets: {wording.per_player(game, found.regrets, 1)}. This is {verdict}.", "")
    for player in (0, 1):
        if found.secured[player] is not None:
            yield from _against(game, found, player, sign)
    if None not in (found.lower, found.upper) and found.value is None:
        lower, upper = map(exact.with_decimal, sorted((sign * found.lower, sign * found.upper)))
        yield f"So the value lies between {lower} and {upper}."


def _against(game: ExplicitGame, found: Solution, player: int, sign: int) -> Iterator[str]:
    other, replies = 1 - player, found.best_replies[1 - player]
    secured, best = (exact.with_decimal(sign * x) for x in (found.secured[player], found.best_payoffs[other]))
    yield f"The strategy of {game.players[player]} {'pays at most' if sign < 0 else 'secures'} {secured}."
    opening = f"Against it {game.players[other]} {'need pay only' if sign < 0 else 'can get'} {best}"
    if isinstance(replies, tuple):
        yield f"{opening}, by {' or '.join(replies)}."
        return
    choices = {infoset.name for infoset in game.infosets[other] if len(infoset.actions) > 1}
    moves = [(name, " or ".join(actions)) for name, actions in replies.items() if name in choices]
    yield f"{opening}, by playing" if moves else f"{opening}."
    yield from wording.listing(moves, rename=wording.infoset_names(game, other))


CONCEPT = Concept(
    "What a strategy secures, and what beats it",
    lambda game, request: Candidate("exact evaluation"),
    _check,
    Table(
        {"player": str}
        | dict.fromkeys(("payoff", "regret", "secured", "best_payoff"), Fraction)
        | {"best_replies": list[str]},
        _rows,
    ),
    options={"evaluate": Option(given.read_strategies, {})},
    refuse=_refuse,
    form=_form,
    describe=_describe,
    top_level=(
        *("row", "column", "behaviour", "payoffs", "regrets", "lower", "upper"),
        *("secured", "best_payoffs", "best_replies"),
    ),
)
