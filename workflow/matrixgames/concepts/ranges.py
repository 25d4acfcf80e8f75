"""The least and greatest probability of each strategy or action, over all optimal play."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify
from matrixgames.checks.ranges import Span, check_ranges
from matrixgames.concepts import equilibrium, wording
from matrixgames.concepts.concept import Concept, Request, Result, Row, Table, require_size
from matrixgames.concepts.solution import Solution, of_profile
from matrixgames.core import limits
from matrixgames.games.choices import Outline, action_count
from matrixgames.games.forms import ExplicitGame, solvable_form
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.plans import in_sequences

ACTIONS, CELLS = 2_000, 250_000


def _refuse(outline: Outline, request: Request) -> None:
    equilibrium.require_constant_sum(outline.constant_sum, request)
    if outline.kind == "matrix":
        require_size(outline, request, ACTIONS, CELLS)


def _form(game: ExplicitGame, request: Request) -> ExplicitGame:
    equilibrium.require_constant_sum(game.total is not None, request)
    game = solvable_form(game, unfolded=True)
    _refuse(game.outline, request)
    limits.require("actions of one player for ranges", max(map(action_count, game.infosets)), ACTIONS)
    return game


def _search(game: ExplicitGame, request: Request) -> Candidate:
    from matrixgames.solvers.optima.sets import range_evidence

    profile = equilibrium.any_profile(game)
    strategies, duals = range_evidence(game, profile)
    evidence = {"strategies": strategies, "duals": duals}
    return Candidate("linear programs over the optimal strategies", (profile,), evidence)


def _check(game: ExplicitGame, candidate: Candidate, request: Request) -> list[Solution]:
    profile = equilibrium.only_profile(candidate)
    spans = check_ranges(game, profile, candidate.evidence["strategies"], candidate.evidence["duals"])
    ranges = tuple(_named(game, player, own) for player, own in enumerate(spans))
    return [of_profile(game, profile, certify(game, profile), candidate.method, ranges=ranges)]


def _named(game: ExplicitGame, player: int, spans: dict[int, Span]) -> dict[str, Any]:
    named = {}
    for fork in sorted(in_sequences(game).forks[player]):
        if fork.sequences[0] in spans:
            infoset = game.infosets[player][fork.infoset]
            named[infoset.name] = {action: spans[s] for action, s in zip(infoset.actions, fork.sequences)}
    return named[""] if isinstance(game, MatrixGame) else named


def _by_infoset(result: Result, player: int) -> dict[str, dict[str, Span]]:
    ranges = result.solutions[0].ranges[player]
    return {"": ranges} if isinstance(result.game, MatrixGame) else ranges


def _rows(result: Result) -> Iterator[Row]:
    for player, name in enumerate(result.game.players):
        for infoset, spans in _by_infoset(result, player).items():
            for action, (least, greatest) in spans.items():
                where = {"player": name, "infoset": infoset or None, "strategy": action}
                yield where | {"least": least, "greatest": greatest}


def _describe(result: Result, sign: int) -> Iterator[str]:
    for player, name in enumerate(result.game.players):
        ranges = _by_infoset(result, player)
        if all(least == greatest for spans in ranges.values() for least, greatest in spans.values()):
            yield f"{name} has no other optimal strategy" + (
                "." if "" in ranges else ", but for moves that it never comes to."
            )
            continue
        yield f"Over all optimal strategies, {name} plays"
        if "" in ranges:
            yield from wording.listing(
                ((k, _span(span)) for k, span in ranges[""].items() if span[1]), "strategies"
            )
        else:
            sets = ((infoset, _spans(spans)) for infoset, spans in ranges.items() if len(spans) > 1)
            yield from wording.listing(sets, rename=wording.infoset_names(result.game, player))


def _spans(spans: dict[str, Span]) -> str:
    return ", ".join(k if span[0] == 1 else f"{k} {_span(span)}" for k, span in spans.items() if span[1])


def _span(span: Span) -> str:
    least, greatest = map(wording.briefly, span)
    return least if span[0] == span[1] else f"from {least} to {greatest}"


CONCEPT = Concept(
    "Ranges over all optimal play",
    _search,
    _check,
    Table({"player": str, "infoset": str, "strategy": str, "least": Fraction, "greatest": Fraction}, _rows),
    refuse=_refuse,
    form=_form,
    describe=_describe,
    top_level=("ranges",),
    seconds=lambda usual, request: 30 * usual,
)
