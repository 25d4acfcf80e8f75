"""What a user's own strategy secures, and what beats it. There is nothing to search for."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from matrixgames.checks.best_responses import best_actions
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import against, certify
from matrixgames.concepts import showing
from matrixgames.concepts.concept import Concept, Option
from matrixgames.concepts.result import Presentation, Records, Request, Result
from matrixgames.concepts.solution import Finding, Solution, of_profile
from matrixgames.core.errors import InputError, at
from matrixgames.documents.blocks import Block, amount, caption, listing, paragraph, per_player, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import joined, line, say
from matrixgames.games import given
from matrixgames.games.choices import Outline, Profile, Strategy
from matrixgames.games.forms import ExplicitGame, behavioural_form, uniform
from matrixgames.games.trees.normal_form import normal_form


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
    """Evaluate the strategies. Uniform play stands in for a missing one, and what depends on it is None."""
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


def _replies(game: ExplicitGame, player: int, other: Strategy) -> object:
    return game.by_choice(best_actions(game, player, other))


def _by_player(result: Result) -> Iterator[Row]:
    (found,) = result.solutions
    for player, name in enumerate(result.game.players):
        yield {
            "player": name,
            "payoff": found.payoffs and found.payoffs[player],
            "regret": found.regrets and found.regrets[player],
            "secured": found.secured[player],
            "best_payoff": found.best_payoffs[player],
            "best_replies": found.best_replies[player],
        }


def _rows(result: Result) -> Iterator[Row]:
    """Give the best replies as a plain list, which a stored table can hold."""
    for record in _by_player(result):
        replies = record["best_replies"]
        if isinstance(replies, dict):
            replies = [f"{infoset}: {action}" for infoset, actions in replies.items() for action in actions]
        yield record | {"best_replies": replies and list(replies)}


def _blocks(result: Result[ExplicitGame]) -> Iterator[Block]:
    (found,) = result.solutions
    if found.payoffs:
        verdict = "not an equilibrium" if any(found.regrets) else "an equilibrium"
        yield showing.payoffs(result, found)
        yield caption(
            say("Regrets: {}. This is {}.", per_player(result.game.players, found.regrets), verdict)
        )
    for player in (0, 1):
        if found.secured[player] is not None:
            yield from _against(result, player)
    if None not in (found.lower, found.upper) and found.value is None:
        yield paragraph("So the value lies between {} and {}.", *map(amount, result.bounds(found)))
    yield sentence("Checked in exact arithmetic.")


def _against(result: Result[ExplicitGame], player: int) -> Iterator[Block]:
    game, (found,), other, pays = result.game, result.solutions, 1 - player, result.sign < 0
    secured, best = (amount(result.sign * own) for own in (found.secured[player], found.best_payoffs[other]))
    yield paragraph(
        "The strategy of {} {} {}.", game.players[player], "pays at most" if pays else "secures", secured
    )
    opening = say("Against it {} {} {}", game.players[other], "need pay only" if pays else "can get", best)
    replies = found.best_replies[other]
    if isinstance(replies, tuple):
        yield paragraph("{}, by {}.", opening, joined(replies, " or "))
        return
    choices = [one.name for one in game.infosets[other] if len(one.actions) > 1 and one.name in replies]
    if not choices:
        yield paragraph("{}.", opening)
        return
    title = line(opening, ", by playing")
    yield listing(title, choices, lambda name: (game.place_of(other, name), joined(replies[name], " or ")))


def _json(result: Result) -> Row:
    game, (found,), sign = result.game, result.solutions, result.sign
    names = ("row", "column", "behaviour", "payoffs", "regrets", "lower", "upper")
    document = {name: getattr(found, name) for name in (*names, "secured", "best_payoffs", "best_replies")}
    if sign < 0:
        document |= {"lower": found.upper and -found.upper, "upper": found.lower and -found.lower}
    for name in ("payoffs", "secured", "best_payoffs"):
        document[name] = document[name] and [own and sign * own for own in document[name]]
    labels = dict(zip(("rows", "columns"), game.strategy_labels or ()))
    return document | labels | {"players": game.players, "method": found.method}


RECORDS = Records(
    {"player": str}
    | dict.fromkeys(("payoff", "regret", "secured", "best_payoff"), Fraction)
    | {"best_replies": list[str]},
    _rows,
)
CONCEPT = Concept(
    "What a strategy secures, and what beats it",
    lambda game, request: Candidate("exact evaluation"),
    _check,
    Presentation(RECORDS, _blocks, _by_player, _json),
    options={"evaluate": Option(given.read_strategies, {})},
    refuse=_refuse,
    form=_form,
)
