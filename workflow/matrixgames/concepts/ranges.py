"""The least and greatest probability of each strategy or action, over all optimal play."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify
from matrixgames.checks.optimal_set import Span, check_ranges
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Equilibrium, Otherwise, answer
from matrixgames.core import limits
from matrixgames.documents.blocks import Block, briefly, caption, listing
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, joined, line, say
from matrixgames.games.choices import Outline, action_count
from matrixgames.games.forms import ExplicitGame, in_sequences, solvable_form

ACTIONS, CELLS = 2_000, 250_000
Spans = dict[str, Span]  # {strategy: (least, greatest)}


@answer
class Ranges(Equilibrium):
    """One optimal pair, and for each player the `ranges` of probabilities over all optimal strategies."""

    ranges: tuple[Spans | Otherwise, Spans | Otherwise]  # in a tree, the spans by information set


def _refuse(outline: Outline, request: Request) -> None:
    equilibrium.require_constant_sum(outline.constant_sum, request)
    if outline.kind == "matrix":
        request.require_size(outline, ACTIONS, CELLS)


def _form(game: ExplicitGame, request: Request) -> ExplicitGame:
    equilibrium.require_constant_sum(game.total is not None, request)
    game = solvable_form(game, unfolded=True)
    _refuse(game.outline, request)
    limits.require("actions of one player for ranges", max(map(action_count, game.infosets)), ACTIONS)
    return game


def _search(game: ExplicitGame, request: Request) -> Candidate:
    from matrixgames.solvers.ranges import range_evidence

    profile = equilibrium.any_profile(game)
    strategies, duals = range_evidence(game, profile)
    evidence = {"strategies": strategies, "duals": duals}
    return Candidate("linear programs over the optimal strategies", (profile,), evidence)


def _check(game: ExplicitGame, candidate: Candidate, request: Request) -> list[Ranges]:
    profile = equilibrium.only_profile(candidate)
    spans = check_ranges(game, profile, candidate.evidence["strategies"], candidate.evidence["duals"])
    ranges = tuple(_named(game, player, spans[player]) for player in (0, 1))
    return [Ranges.of_profile(game, profile, certify(game, profile), candidate.method, ranges=ranges)]


def _named(game: ExplicitGame, player: int, spans: dict[int, Span]) -> Mapping[str, object]:
    named = {}
    for decision in sorted(in_sequences(game).decision_points[player]):
        if decision.sequences[0] in spans:
            infoset = game.infosets[player][decision.infoset]
            named[infoset.name] = {action: spans[s] for action, s in zip(infoset.actions, decision.sequences)}
    return game.by_choice(named)


def _by_infoset(result: Result[ExplicitGame, Ranges], player: int) -> dict[str, Spans]:
    ranges: Any = result.solution.ranges[player]
    return ranges if result.solution.behaviour else {"": ranges}


def _rows(result: Result[ExplicitGame, Ranges]) -> Iterator[Row]:
    for player, name in enumerate(result.game.players):
        for infoset, spans in _by_infoset(result, player).items():
            reached = infoset not in result.solution.unreached[player] if infoset else None
            for action, (least, greatest) in spans.items():
                where = {"player": name, "infoset": infoset or None, "reached": reached, "strategy": action}
                yield where | {"least": least, "greatest": greatest}


def _every_action(result: Result[ExplicitGame, Ranges]) -> Iterator[Row]:
    for player in (0, 1):
        ranges = _by_infoset(result, player)
        for record in result.solution.actions(player):
            span = ranges.get(record.get("infoset", ""), {}).get(record["strategy"], ())
            yield record | dict(zip(("least", "greatest"), span))


def _blocks(result: Result[ExplicitGame, Ranges]) -> Iterator[Block]:
    return equilibrium.shown(result, [_listing(result, player) for player in (0, 1)])


def _listing(result: Result[ExplicitGame, Ranges], player: int) -> Block:
    game, ranges = result.game, _by_infoset(result, player)
    name, is_matrix = game.players[player], "" in ranges
    if all(least == greatest for spans in ranges.values() for least, greatest in spans.values()):
        ending = "." if is_matrix else ", but for moves that it never comes to."
        return caption(name, " has no other optimal strategy", ending)
    title = say("Over all optimal strategies, {} plays", name)
    if is_matrix:
        played = [(strategy, span) for strategy, span in ranges[""].items() if span[1]]
        return listing(title, played, lambda entry: (entry[0], _span(entry[1])), "row")
    choices = [infoset for infoset, spans in ranges.items() if len(spans) > 1]
    return listing(title, choices, lambda infoset: (game.place_of(player, infoset), _spans(ranges[infoset])))


def _spans(spans: Spans) -> Line:
    return joined(
        action if span[0] == 1 else line(action, " ", _span(span))
        for action, span in spans.items()
        if span[1]
    )


def _span(span: Span) -> Line:
    least, greatest = map(briefly, span)
    return least if span[0] == span[1] else say("from {} to {}", least, greatest)


RECORDS = Records(
    {"player": str, "infoset": str, "reached": bool, "strategy": str}
    | {"least": Fraction, "greatest": Fraction},
    _rows,
)
CONCEPT = Concept(
    "Ranges over all optimal play",
    _search,
    _check,
    Presentation(RECORDS, _blocks, _every_action, lambda result: result.equilibria_json(beside=("ranges",))),
    refuse=_refuse,
    form=_form,
    seconds=lambda usual, request: 30 * usual,
)
