"""Every sequential outcome of a signalling game, with its kind, its beliefs and the intuitive criterion.

The criterion is that of Cho and Kreps, "Signaling Games and Stable Equilibria", 1987.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.checks.sequential import (
    KINDS,
    check_segment,
    check_signalling_equilibrium,
    deviations,
    is_intuitive,
    kind,
)
from matrixgames.concepts import equilibrium, sequential
from matrixgames.concepts.concept import Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import answer
from matrixgames.core import exact, settings
from matrixgames.core.errors import CheckError
from matrixgames.core.settings import Option
from matrixgames.documents.blocks import Block, count, heading, paragraph, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, listed, say
from matrixgames.games.choices import in_order
from matrixgames.games.trees.signalling import Assessment, SignallingGame, signalling_game
from matrixgames.games.trees.tree import GameTree


@answer
class SignallingOutcome(sequential.SequentialEquilibrium):
    """One sequential equilibrium for an outcome, which is a distribution over the ends of the tree."""

    kind: str  # pooling, separating or hybrid
    intuitive: bool  # whether it passes the intuitive criterion
    deviation: dict[str, str] | None  # if it does not: a `type` that gains by an unsent `message`
    continuum: bool  # whether ties join it to infinitely many other outcomes


def _form(tree: GameTree, request: Request) -> GameTree:
    signalling_game(tree)  # refuses any other tree
    return tree


def _search(tree: GameTree, request: Request) -> Candidate:
    from matrixgames.solvers.signalling import sequential_outcomes

    game = signalling_game(tree)
    equilibria, joined = sequential_outcomes(game)
    equilibria.sort(
        key=lambda assessment: (not is_intuitive(game, assessment), KINDS.index(kind(assessment.sends)))
    )
    evidence = {
        "beliefs": [assessment.beliefs for assessment in equilibria],
        "segments": [[astuple(end) for end in segment] for segment in joined],
    }
    candidate = Candidate("vertex enumeration", tuple(map(game.profile, equilibria)), evidence)
    return equilibrium.with_security(tree, candidate, request)


def assessments(game: SignallingGame, candidate: Candidate) -> list[Assessment]:
    """Pair a candidate's strategies with its beliefs."""
    beliefs = candidate.evidence["beliefs"]
    if not 0 < len(candidate.profiles) == len(beliefs):
        raise CheckError("there must be an equilibrium, and each needs its beliefs")
    return [
        Assessment.of(*game.behaviour(profile), held) for profile, held in zip(candidate.profiles, beliefs)
    ]


def segments(candidate: Candidate) -> list[list[Assessment]]:
    """Read the pairs of equilibria whose mixtures are said to be equilibria too."""
    return [[Assessment.of(*end) for end in segment] for segment in candidate.evidence["segments"]]


def _check(tree: GameTree, candidate: Candidate, request: Request) -> list[SignallingOutcome]:
    game = signalling_game(tree)
    certified = [certify_equilibrium(tree, profile).payoffs for profile in candidate.profiles]
    equilibria = assessments(game, candidate)
    if len({assessment.outcome for assessment in equilibria}) < len(equilibria):
        raise CheckError("an outcome is listed twice")
    for segment in segments(candidate):
        check_segment(game, *segment)
    joined = {end.outcome for segment in segments(candidate) for end in segment}
    solutions = []
    for assessment, profile, payoffs in zip(equilibria, candidate.profiles, certified):
        check_signalling_equilibrium(game, assessment)
        details = _details(game, assessment) | {"continuum": assessment.outcome in joined}
        solutions.append(
            equilibrium.solution(SignallingOutcome, tree, profile, payoffs, candidate, request, **details)
        )
    return solutions


def _details(game: SignallingGame, assessment: Assessment) -> Row:
    tree = game.tree
    sure = {tree.entries[node]: {node: exact.ONE} for node in tree.nodes[0].children}
    held = {
        tree.entries[nodes[0]]: dict(zip(nodes, belief))
        for nodes, belief in zip(game.nodes, assessment.beliefs)
    }
    beliefs = tuple(
        {infoset.name: sequential.by_path(tree, by_infoset[k]) for k, infoset in enumerate(infosets)}
        for infosets, by_infoset in zip(tree.infosets, in_order(game.sender, sure, held))
    )
    gains = (
        {"type": game.types[t], "message": game.messages[unsent.message]}
        for unsent in deviations(game, assessment)
        for t in unsent.tempted
    )
    deviation = next(gains, None)
    return {
        "kind": kind(assessment.sends),
        "intuitive": not deviation,
        "deviation": deviation,
        "beliefs": beliefs,
    }


def _rows(result: Result[GameTree, SignallingOutcome]) -> Iterator[Row]:
    for number, outcome in enumerate(result.solutions, 1):
        about = {"number": number, "kind": outcome.kind, "intuitive": outcome.intuitive}
        yield from (about | row for row in sequential.assessment_rows(outcome))


def _summary(result: Result[GameTree, SignallingOutcome]) -> Iterator[Row]:
    """Count the outcomes of each kind, and name the kinds of which one passes the intuitive criterion."""
    (payoffs,), outcomes = equilibrium.PAYOFFS.rows(result), result.solutions
    kinds = Counter(outcome.kind for outcome in outcomes)
    intuitive = [
        name for name in KINDS if any(outcome.intuitive and outcome.kind == name for outcome in outcomes)
    ]
    verdicts = {
        "intuitive": ", ".join(intuitive),
        "continuum": any(outcome.continuum for outcome in outcomes),
    }
    yield payoffs | {"equilibria": len(outcomes)} | {name: kinds[name] for name in KINDS} | verdicts


def _blocks(result: Result[GameTree, SignallingOutcome]) -> Iterator[Block]:
    outcomes, total = result.solutions, len(result.candidate.profiles)
    yield from equilibrium.value_or_security(result, outcomes[0])
    if len(outcomes) < total:
        yield sentence(f"This is one of {total:,} sequential outcomes; mg.equilibria lists them all.")
    else:
        yield paragraph("{}", overview(outcomes))
    for number, outcome in enumerate(outcomes, 1):
        name = f"Outcome {number}" if len(outcomes) > 1 else "Outcome"
        verdict = "intuitive" if outcome.intuitive else "not intuitive"
        yield heading(f"{name}: {outcome.kind}, {verdict}{', in a continuum' if outcome.continuum else ''}")
        yield from equilibrium.play(result, outcome)
        yield from sequential.belief_listings(result.game, outcome)
        if outcome.deviation:
            yield paragraph(
                "The type {} gains by {}, once the types that could only lose by it are ruled out.",
                *(outcome.deviation["type"], outcome.deviation["message"]),
            )
    yield equilibrium.verdict(outcomes[0])


def overview(outcomes: Sequence[SignallingOutcome]) -> Line:
    """Count the outcomes of each kind, and say if they are the corners of a continuum."""
    kinds = Counter(outcome.kind for outcome in outcomes)
    counts = listed(f"{kinds[name]:,} {name}" for name in KINDS if kinds[name])
    if any(outcome.continuum for outcome in outcomes):
        return say(
            "Ties make a continuum of sequential outcomes. Only the extreme ones are listed: {}. Those "
            "between them may be hybrid, and may fare otherwise under the intuitive criterion.",
            counts,
        )
    if len(kinds) > 1:
        return say("The game has {}: {}.", count(len(outcomes), "sequential outcome"), counts)
    return say("The game has {}, and no other kind.", count(len(outcomes), f"{outcomes[0].kind} outcome"))


RECORDS = Records({"number": int, "kind": str, "intuitive": bool, **sequential.RECORDS.columns}, _rows)
_KINDS: dict[str, type] = {**dict.fromkeys(KINDS, int), "intuitive": str, "continuum": bool}
SUMMARY = Records({**equilibrium.PAYOFFS.columns, "equilibria": int, **_KINDS}, _summary, shown=tuple(_KINDS))
CONCEPT = Concept(
    "Signalling outcomes",
    _search,
    _check,
    Presentation(
        RECORDS,
        _blocks,
        equilibrium.every_action,
        summary=SUMMARY,
        remark="The summary counts the outcomes of each kind, and has the payoffs of the first.",
        unverified=lambda request: (
            "each listed outcome is sequential, but that the list is complete cannot be checked"
        ),
    ),
    options={"all": Option(settings.flag, False, "changes nothing, since every outcome is listed")},
    kinds=("tree",),
    form=_form,
    seconds=lambda usual, request: 10 * usual,
)
