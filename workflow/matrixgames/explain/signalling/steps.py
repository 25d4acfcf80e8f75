"""The steps for a signalling game: best replies, each kind of equilibrium, and the intuitive criterion."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from operator import add

from matrixgames.checks.signalling import KINDS, Deviation, deviations, kind
from matrixgames.concepts import signalling
from matrixgames.concepts.result import Request
from matrixgames.concepts.solution import Solution
from matrixgames.documents.blocks import Block, Equations, equation, heading, paragraph
from matrixgames.documents.display import first_rows
from matrixgames.documents.lines import Line, Part, joined, line, listed, say
from matrixgames.explain.algebra import Letters, linear
from matrixgames.explain.graphical import best_replies, line_equations
from matrixgames.explain.signalling import candidates
from matrixgames.explain.signalling.wording import Wording
from matrixgames.explain.solved import solved
from matrixgames.explain.tables import mixture, named
from matrixgames.games.trees.signalling import Assessment, Mix, SignallingGame

MOST_CANDIDATES, MOST_WORKED = 12, 12  # pure strategies of the sender, and outcomes
QUESTION = line(
    "Find the pooling, separating and hybrid equilibria, with beliefs that support them. "
    "Which of them pass the intuitive criterion?"
)
MEANINGS = {
    "pooling": "all types send the same message",
    "separating": "no two types send the same message",
    "hybrid": "some message is shared, but not all types are sure to send it",
}


def statement(game: SignallingGame) -> Block:
    sender, receiver = game.players
    types = listed(
        (say("{} with probability {}", named(name), p) for name, p in zip(game.types, game.prior)), "or"
    )
    return paragraph(
        "Chance draws the type of {}: {}. {} sees the type and sends the message {}. {} sees the message, "
        "but not the type, and replies.",
        *(sender, types, sender, listed(map(named, game.messages), "or"), receiver),
    )


def steps(game: SignallingGame, letters: Letters) -> list[Block]:
    result, words = solved(game.tree, Request("signalling")), Wording(game, letters)
    pairs = zip(signalling.assessments(game, result.candidate), result.solutions)
    ordered = sorted(
        pairs, key=lambda pair: (-KINDS.index(pair[1].kind), pair[0].sends, pair[0].outcome), reverse=True
    )
    found = {f"E{number}": one for number, (one, _) in enumerate(ordered, 1)}
    segments = signalling.segments(result.candidate)
    blocks = [*_receiver(words)]
    for name in KINDS:
        # A continuum may hide hybrids, but has a listed end of any other kind that it holds.
        may_exist = any(one.kind == name for one in result.solutions) or (name == "hybrid" and segments)
        blocks.append(heading("{} equilibria", name.title()))
        blocks.append(
            paragraph("In these, {}.{}", MEANINGS[name], "" if may_exist else " This game has none.")
        )
        blocks += [*_of_kind(words, name, found), *_continua(name, found, segments)]
    return [*blocks, *_criterion(words, _first(found)), *_conclusion(words, ordered)]


def _first(found: Mapping[str, Assessment]) -> dict[str, Assessment]:
    return dict(islice(found.items(), MOST_WORKED))


def _receiver(words: Wording) -> Iterator[Block]:
    game, letter = words.game, words.letters.belief
    unknowns = [f"{letter}{t + 1}" for t in range(len(game.types))]
    yield heading("Beliefs and best replies")
    if words.has_two_types:
        meaning = say(
            "Let ${}$ be the probability that {} gives to {}.", letter, words.receiver, words.type(0)
        )
    else:
        types = listed(say("{} (${}$)", words.type(t), unknown) for t, unknown in enumerate(unknowns))
        meaning = say("A belief gives a probability to each of {}.", types)
    yield paragraph(
        "In a sequential equilibrium, here the same as a perfect Bayesian one, {} has a belief after each "
        "message and makes a best reply to it, and each type sends a best message. The belief follows "
        "Bayes' rule wherever that applies. {}",
        *(words.receiver, meaning),
    )
    for m in range(len(game.messages)):
        yield paragraph("After {}, {} expects:", words.message(m), words.receiver)
        if words.has_two_types:
            yield line_equations(words.envelope(m), words.write, "from")
            yield paragraph("So the best reply is {}.", best_replies(words.envelope(m)))
        else:
            sums = (linear(zip(column, unknowns), words.write) for column in zip(*game.to_receiver[m]))
            yield Equations(
                tuple(equation(own, "", say("from {}", name)) for own, name in zip(sums, game.actions(m)))
            )


def _of_kind(words: Wording, name: str, found: Mapping[str, Assessment]) -> Iterator[Block]:
    """Try the sender's pure strategies of this kind, if they are few, and derive the kind's equilibria."""
    game = words.game
    are_few = len(game.messages) ** len(game.types) <= MOST_CANDIDATES
    tried = [sends for sends in candidates.pure_strategies(game) if are_few or name == "pooling"]
    failed = {sends for sends in tried if kind(sends) == name} - {one.sends for one in found.values()}
    shown = {label: one for label, one in _first(found).items() if kind(one.sends) == name}
    for sends in sorted(failed | {one.sends for one in shown.values()}, reverse=True):
        if sends in failed:
            yield candidates.refutation(words, sends)
        for label in (label for label, one in shown.items() if one.sends == sends):
            yield from candidates.equilibrium(words, label, shown[label])
    if name == "hybrid":
        yield from candidates.hybrid_refutations(words)
    if left_out := sum(kind(one.sends) == name for one in found.values()) - len(shown):
        yield paragraph("The steps for {} more of this kind are left out.", left_out)


def _continua(
    name: str, found: Mapping[str, Assessment], segments: Sequence[Sequence[Assessment]]
) -> Iterator[Block]:
    """Name the pairs of outcomes between which lie equilibria of this kind."""
    numbers = {one.outcome: number for number, one in enumerate(found.values(), 1)}
    pairs = {
        tuple(sorted((numbers[first.outcome], numbers[second.outcome])))
        for first, second in segments
        if kind([tuple(map(add, *mixes)) for mixes in zip(first.sends, second.sends)]) == name
    }
    if pairs:
        ends = listed((f"of E{i} and E{j}" for i, j in sorted(pairs)[:MOST_WORKED]), "or")
        yield paragraph("Because of ties, every mixture {} is a {} outcome too.", ends, name)


def _criterion(words: Wording, worked: Mapping[str, Assessment]) -> Iterator[Block]:
    game = words.game
    yield heading("The intuitive criterion")
    yield paragraph(
        "Take a message that is not sent, and rule out each type that would lose by it after every best "
        "reply. The equilibrium fails the criterion of Cho and Kreps if another type gains by the message "
        "after every best reply to a belief in the remaining types."
    )
    if complete := [label for label, one in worked.items() if not deviations(game, one)]:
        verdict = "it passes" if len(complete) == 1 else "they pass"
        yield paragraph("In {} every message is sent, so {}.", listed(complete), verdict)
    for label, one in worked.items():
        if tests := deviations(game, one):
            payoffs = game.type_payoffs(one.sends, one.replies)
            verdict = "fails" if any(test.tempted for test in tests) else "passes"
            arguments = joined((_argument(words, test, payoffs) for test in tests), " ")
            gets = listed(
                say("{} gets {}", words.type(t), words.payoff(own)) for t, own in enumerate(payoffs)
            )
            yield paragraph("In {}, {}. {} So {} {}.", label, gets, arguments, label, verdict)


def _argument(words: Wording, test: Deviation, payoffs: Mix) -> Line:
    game, m = words.game, test.message
    if not test.dominated:
        return say("Each type might do as well by {}, so none is ruled out.", words.message(m))
    if not test.replies:
        return say("Each type would lose by {}.", words.message(m))
    table, credible = game.to_sender[m], game.credible_replies(m)
    losers = listed(
        say("{} would get at most {}", words.type(t), words.payoff(max(table[t][a] for a in credible)))
        for t in test.dominated
    )
    ruled_out = say(
        "By {}, {}, which rules {} out. The best reply is then {}",
        *(words.message(m), losers, "them" if test.dominated[1:] else "it", words.actions(m, test.replies)),
    )
    if not test.tempted:
        return say(
            "{}, after which no type {}.", ruled_out, "is sure to gain" if test.replies[1:] else "gains"
        )
    t = test.tempted[0]
    least = line(
        "at least " if test.replies[1:] else "", words.payoff(min(table[t][a] for a in test.replies))
    )
    return say(
        "{}, after which {} gets {} in place of {}.",
        ruled_out,
        words.type(t),
        least,
        words.payoff(payoffs[t]),
    )


def _conclusion(words: Wording, found: Sequence[tuple[Assessment, Solution]]) -> Iterator[Block]:
    game = words.game
    yield heading("The solution")
    yield paragraph(
        "Equilibria that differ only after messages that are not sent have the same outcome, and an exact "
        "search through all mixtures lists the outcomes. {} The table has the expected payoffs "
        "to {} and to {}:",
        *(signalling.overview([solution for _, solution in found]), *game.tree.players),
    )
    header: list[Part] = ["", "kind", *(say("{} sends", name) for name in game.types), "payoffs", "intuitive"]
    rows = [
        [
            f"E{number}",
            solution.kind + (", in a continuum" if solution.continuum else ""),
            *(mixture(game.messages, mix) for mix in one.sends),
            joined(map(words.payoff, solution.payoffs)),
            "yes" if solution.intuitive else "no",
        ]
        for number, (one, solution) in enumerate(found, 1)
    ]
    yield from first_rows(header, rows, "l", "outcome")
