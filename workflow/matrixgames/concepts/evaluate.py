"""What a user's own strategy secures, and what beats it. There is nothing to search for."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import against, best_actions, certify
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Otherwise, Solution, StrategyPair, answer
from matrixgames.core.errors import InputError, at
from matrixgames.core.settings import Option
from matrixgames.documents.blocks import Block, amount, caption, listing, paragraph, per_player, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import joined, line, say
from matrixgames.games import given
from matrixgames.games.choices import Outline, Pair, Profile, Strategy, action_count
from matrixgames.games.forms import ExplicitGame, behavioural_form, uniform
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.games.trees.structure import unfold
from matrixgames.games.trees.tree import GameTree

Responses = tuple[str, ...]  # every best response


@answer
class Evaluation(StrategyPair):
    """How good the given strategies are. What needs a strategy that was left out is None."""

    regrets: Pair | Otherwise  # what each player would gain by a best response
    secured: Pair | Otherwise  # the least that each strategy gets, whatever the other player does
    best_payoffs: Pair | Otherwise  # what each player can get against the other's strategy
    best_replies: tuple[Responses | Otherwise, Responses | Otherwise]  # in a tree, by information set
    lower: Fraction | Otherwise  # in a constant-sum game, the bounds on the value that the strategies prove
    upper: Fraction | Otherwise
    value: Fraction | Otherwise  # if those bounds meet

    @property
    def bounds(self) -> Pair | None:
        return None if None in (self.lower, self.upper) else (self.lower, self.upper)

    @property
    def unreached(self) -> tuple[tuple[str, ...], ...]:
        return (), ()

    __repr__ = Solution.__repr__


def _refuse(outline: Outline, request: Request) -> None:
    strategies = request.options["evaluate"]
    if not strategies:
        raise InputError("evaluate needs a strategy: row, column or behaviour")
    if outline.kind == "tree" and given.has_flat_behaviour(_rows_given(strategies)):
        return
    for side, length in zip(given.SIDES, outline.shape or ()):
        if isinstance(strategies.get(side), list):
            with at(side):
                given.require_mixture(strategies[side], length)


def _rows_given(strategies: Mapping[str, Any]) -> list[Any]:
    return [strategies.get(side) for side in given.SIDES]


def _form(game: ExplicitGame, request: Request) -> ExplicitGame:
    game = _as_played(game, request.options["evaluate"])
    strategies = given.by_player(game, request.options["evaluate"])
    kinds = {given.is_mixed(strategy) for strategy in strategies if strategy is not None}
    if not kinds:
        raise InputError("evaluate needs the strategy of at least one player")
    if len(kinds) > 1:
        raise InputError("give both strategies in the same way: as mixed strategies, or as behaviour")
    return normal_form(game) if True in kinds else behavioural_form(game)


def _as_played(game: ExplicitGame, strategies: Mapping[str, Any]) -> ExplicitGame:
    """Unfold a tree with shared nodes for behaviour in a row that has an entry for each of their copies."""
    if isinstance(game, GameTree) and given.has_flat_behaviour(_rows_given(strategies)):
        for side, infosets in zip(given.SIDES, game.infosets):
            if len(strategies.get(side, ())) > action_count(infosets):
                return unfold(game)
    return game


def _check(game: ExplicitGame, candidate: Candidate, request: Request) -> list[Evaluation]:
    strategies: list[Strategy | None] = []
    for player, strategy in enumerate(given.by_player(game, request.options["evaluate"])):
        with at(f"the strategy of {game.players[player]}"):
            strategies.append(None if strategy is None else given.fitted(game, player, strategy))
    return [_evaluation(game, strategies, candidate.method)]


def _evaluation(game: ExplicitGame, strategies: list[Strategy | None], method: str) -> Evaluation:
    """Evaluate the strategies. Uniform play stands in for a missing one, and what depends on it is None."""
    row, column = (
        uniform(infosets) if mix is None else mix for infosets, mix in zip(game.infosets, strategies)
    )
    profile, is_given = (row, column), [strategy is not None for strategy in strategies]
    certificate, played = certify(game, profile), game.strategies_of(profile)
    if "behaviour" in played:
        played["behaviour"] = _where(is_given, played["behaviour"])
    else:
        played |= zip(given.SIDES, _where(is_given, profile))
    lower, upper = _where(is_given, certificate.bounds or (None, None))
    of_row, of_column = (
        game.by_choice(best_actions(game, player, profile[1 - player])) if is_given[1 - player] else None
        for player in (0, 1)
    )
    return Evaluation(
        game=game,
        method=method,
        payoffs=certificate.payoffs if all(is_given) else None,
        regrets=certificate.regrets if all(is_given) else None,
        secured=tuple(_secured(game, player, profile) if is_given[player] else None for player in (0, 1)),
        best_payoffs=_where(is_given[::-1], certificate.best),
        best_replies=(of_row, of_column),
        lower=lower,
        upper=upper,
        value=lower if lower == upper else None,
        **played,
    )


def _where(is_kept: list[bool], pair: tuple[Any, Any]) -> tuple[Any, Any]:
    return pair[0] if is_kept[0] else None, pair[1] if is_kept[1] else None


def _secured(game: ExplicitGame, player: int, profile: Profile) -> Fraction:
    if game.total is not None:
        return game.total - certify(game, profile).best[1 - player]
    return -certify(against(game, player), profile).best[1 - player]


def _by_player(result: Result[ExplicitGame, Evaluation]) -> Iterator[Row]:
    solution = result.solution
    for player, name in enumerate(result.game.players):
        yield {
            "player": name,
            "payoff": solution.payoffs and solution.payoffs[player],
            "regret": solution.regrets and solution.regrets[player],
            "secured": solution.secured[player],
            "best_payoff": solution.best_payoffs[player],
            "best_replies": solution.best_replies[player],
        }


def _rows(result: Result[ExplicitGame, Evaluation]) -> Iterator[Row]:
    """Give the best responses as a plain list, which a stored table can hold."""
    for record in _by_player(result):
        responses = record["best_replies"]
        if isinstance(responses, dict):
            responses = [
                f"{infoset}: {action}" for infoset, actions in responses.items() for action in actions
            ]
        yield record | {"best_replies": responses and list(responses)}


def _blocks(result: Result[ExplicitGame, Evaluation]) -> Iterator[Block]:
    solution = result.solution
    if solution.payoffs:
        verdict = "not an equilibrium" if any(solution.regrets) else "an equilibrium"
        yield equilibrium.payoffs(result, solution)
        yield caption(
            say("Regrets: {}. This is {}.", per_player(result.game.players, solution.regrets), verdict)
        )
    for player in (0, 1):
        if solution.secured[player] is not None:
            yield from _against(result, player)
    if solution.bounds and solution.value is None:
        yield paragraph("So the value lies between {} and {}.", *map(amount, result.bounds(solution)))
    yield sentence("Checked in exact arithmetic.")


def _against(result: Result[ExplicitGame, Evaluation], player: int) -> Iterator[Block]:
    game, solution, opponent, pays = result.game, result.solution, 1 - player, result.sign < 0
    secured, best = (
        amount(result.sign * payoff) for payoff in (solution.secured[player], solution.best_payoffs[opponent])
    )
    yield paragraph(
        "The strategy of {} {} {}.", game.players[player], "pays at most" if pays else "secures", secured
    )
    opening = line("Against it ", game.players[opponent], " need pay only " if pays else " can get ", best)
    responses = solution.best_replies[opponent]
    if isinstance(responses, tuple):
        yield paragraph("{}, by {}.", opening, joined(responses, " or "))
        return
    choices = [
        infoset.name
        for infoset in game.infosets[opponent]
        if len(infoset.actions) > 1 and infoset.name in responses
    ]
    if not choices:
        yield paragraph("{}.", opening)
        return
    title = line(opening, ", by playing")
    yield listing(
        title, choices, lambda name: (game.place_of(opponent, name), joined(responses[name], " or "))
    )


def _json(result: Result[ExplicitGame, Evaluation]) -> Row:
    game, solution, sign = result.game, result.solution, result.sign
    names = ("row", "column", "behaviour", "payoffs", "regrets", "lower", "upper")
    document = {name: getattr(solution, name) for name in (*names, "secured", "best_payoffs", "best_replies")}
    if sign < 0:
        document |= {"lower": solution.upper and -solution.upper, "upper": solution.lower and -solution.lower}
    for name in ("payoffs", "secured", "best_payoffs"):
        document[name] = document[name] and [payoff and sign * payoff for payoff in document[name]]
    labels = dict(zip(("rows", "columns"), game.strategy_labels or ()))
    return document | labels | {"players": game.players, "method": solution.method}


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
    options={
        "evaluate": Option(given.read_strategies, {}, "the strategies, as in {row: [1/2, 1/2]}", "YAML")
    },
    refuse=_refuse,
    form=_form,
)
