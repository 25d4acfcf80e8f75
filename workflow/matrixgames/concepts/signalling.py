"""Every sequential outcome of a signalling game, with its kind, its beliefs and the intuitive criterion."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.checks.signalling import (
    KINDS,
    check_assessment,
    check_segment,
    deviations,
    is_intuitive,
    kind,
)
from matrixgames.concepts import equilibrium, sequential, showing, strategy_records
from matrixgames.concepts.concept import Concept, Option
from matrixgames.concepts.result import Presentation, Records, Request, Result
from matrixgames.concepts.solution import Solution
from matrixgames.core import exact, settings
from matrixgames.core.errors import CheckError
from matrixgames.documents.blocks import Block, count, heading, paragraph, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, listed, say
from matrixgames.games.choices import in_order
from matrixgames.games.trees.signalling import Assessment, SignallingGame, signalling_game
from matrixgames.games.trees.tree import GameTree


def _form(tree: GameTree, request: Request) -> GameTree:
    signalling_game(tree)  # refuses any other tree
    return tree


def _search(tree: GameTree, request: Request) -> Candidate:
    from matrixgames.solvers.signalling import sequential_outcomes

    game = signalling_game(tree)
    found, joined = sequential_outcomes(game)
    found.sort(key=lambda one: (not is_intuitive(game, one), KINDS.index(kind(one.sends))))
    evidence = {
        "beliefs": [one.beliefs for one in found],
        "segments": [[astuple(end) for end in segment] for segment in joined],
    }
    candidate = Candidate("vertex enumeration", tuple(map(game.profile, found)), evidence)
    return equilibrium.with_security(tree, candidate, request)


def assessments(game: SignallingGame, candidate: Candidate) -> list[Assessment]:
    """Pair a candidate's strategies with its beliefs."""
    beliefs = candidate.evidence["beliefs"]
    if not 0 < len(candidate.profiles) == len(beliefs):
        raise CheckError("there must be an equilibrium, and each needs its beliefs")
    return [Assessment.of(*game.behaviour(profile), own) for profile, own in zip(candidate.profiles, beliefs)]


def segments(candidate: Candidate) -> list[list[Assessment]]:
    """Read the pairs of equilibria whose mixtures are said to be equilibria too."""
    return [[Assessment.of(*end) for end in segment] for segment in candidate.evidence["segments"]]


def _check(tree: GameTree, candidate: Candidate, request: Request) -> list[Solution]:
    game = signalling_game(tree)
    certified = [certify_equilibrium(tree, profile).payoffs for profile in candidate.profiles]
    found = assessments(game, candidate)
    if len({one.outcome for one in found}) < len(found):
        raise CheckError("an outcome is listed twice")
    for segment in segments(candidate):
        check_segment(game, *segment)
    joined = {end.outcome for segment in segments(candidate) for end in segment}
    solutions = []
    for one, profile, payoffs in zip(found, candidate.profiles, certified):
        check_assessment(game, one)
        details = _details(game, one) | {"continuum": one.outcome in joined}
        solutions.append(equilibrium.solution(tree, profile, payoffs, candidate, request, **details))
    return solutions


def _details(game: SignallingGame, assessment: Assessment) -> Row:
    tree = game.tree
    sure = {tree.entries[node]: {node: exact.ONE} for node in tree.nodes[0].children}
    held = {
        tree.entries[own[0]]: dict(zip(own, belief)) for own, belief in zip(game.nodes, assessment.beliefs)
    }
    beliefs = tuple(
        {infoset.name: sequential.by_path(tree, own[k]) for k, infoset in enumerate(infosets)}
        for infosets, own in zip(tree.infosets, in_order(game.sender, sure, held))
    )
    gains = (
        {"type": game.types[t], "message": game.messages[one.message]}
        for one in deviations(game, assessment)
        for t in one.tempted
    )
    deviation = next(gains, None)
    return {
        "kind": kind(assessment.sends),
        "intuitive": not deviation,
        "deviation": deviation,
        "beliefs": beliefs,
    }


def _rows(result: Result) -> Iterator[Row]:
    for number, found in enumerate(result.solutions, 1):
        outcome = {"number": number, "kind": found.kind, "intuitive": found.intuitive}
        yield from (outcome | row for row in sequential.assessment_rows(found))


def _summary(result: Result) -> Iterator[Row]:
    """Count the outcomes of each kind, and name the kinds of which one passes the intuitive criterion."""
    (payoffs,), found = strategy_records.PAYOFFS.rows(result), result.solutions
    kinds = Counter(one.kind for one in found)
    intuitive = [name for name in KINDS if any(one.intuitive and one.kind == name for one in found)]
    verdicts = {"intuitive": ", ".join(intuitive), "continuum": any(one.continuum for one in found)}
    yield payoffs | {"equilibria": len(found)} | {name: kinds[name] for name in KINDS} | verdicts


def _blocks(result: Result[GameTree]) -> Iterator[Block]:
    found, total = result.solutions, len(result.candidate.profiles)
    yield from showing.standing(result, found[0])
    if len(found) < total:
        yield sentence(f"This is one of {total:,} sequential outcomes; mg.equilibria lists them all.")
    else:
        yield paragraph("{}", overview(found))
    for number, one in enumerate(found, 1):
        name = f"Outcome {number}" if len(found) > 1 else "Outcome"
        verdict = "intuitive" if one.intuitive else "not intuitive"
        yield heading(f"{name}: {one.kind}, {verdict}{', in a continuum' if one.continuum else ''}")
        yield from showing.play(result, one)
        yield from sequential.belief_listings(result.game, one)
        if one.deviation:
            yield paragraph(
                "The type {} gains by {}, once the types that could only lose by it are ruled out.",
                *(one.deviation["type"], one.deviation["message"]),
            )
    yield showing.verdict(found[0])


def overview(found: Sequence[Solution]) -> Line:
    """Count the outcomes of each kind, and say if they are the corners of a continuum."""
    kinds = Counter(one.kind for one in found)
    counts = listed(f"{kinds[name]:,} {name}" for name in KINDS if kinds[name])
    if any(one.continuum for one in found):
        return say(
            "Ties make a continuum of sequential outcomes. Only the extreme ones are listed: {}. Those "
            "between them may be hybrid, and may fare otherwise under the intuitive criterion.",
            counts,
        )
    if len(kinds) > 1:
        return say("The game has {}: {}.", count(len(found), "sequential outcome"), counts)
    return say("The game has {}, and no other kind.", count(len(found), f"{found[0].kind} outcome"))


RECORDS = Records({"number": int, "kind": str, "intuitive": bool, **sequential.RECORDS.columns}, _rows)
_KINDS: dict[str, type] = {**dict.fromkeys(KINDS, int), "intuitive": str, "continuum": bool}
SUMMARY = Records(
    {**strategy_records.PAYOFFS.columns, "equilibria": int, **_KINDS}, _summary, shown=tuple(_KINDS)
)
CONCEPT = Concept(
    "Signalling outcomes",
    _search,
    _check,
    Presentation(RECORDS, _blocks, strategy_records.every_action),
    options={"all": Option(settings.flag, False)},  # every outcome is listed in any case
    unverified=lambda request: (
        "each listed outcome is sequential, but that the list is complete cannot be checked"
    ),
    kinds=("tree",),
    form=_form,
    summary=SUMMARY,
    remark="The summary counts the outcomes of each kind, and has the payoffs of the first.",
    seconds=lambda usual, request: 10 * usual,
)
