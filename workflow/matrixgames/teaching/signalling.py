"""The steps for a signalling game, and the intuitive criterion of Cho and Kreps (1987).

Each candidate strategy of the sender is either completed to an equilibrium or refuted. Throughout, t is the
index of a type, m that of a message, and a that of an action of the receiver.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise, permutations, product
from operator import add

from matrixgames.checks.sequential import KINDS, Deviation, deviations, kind
from matrixgames.concepts import signalling
from matrixgames.concepts.concept import Request
from matrixgames.concepts.signalling import SignallingOutcome
from matrixgames.core.polyhedra import vertices
from matrixgames.diagrams import Envelope
from matrixgames.documents.blocks import Block, Equations, Table, equation, heading, paragraph, table
from matrixgames.documents.display import first_rows
from matrixgames.documents.lines import (
    Line,
    Math,
    Part,
    joined,
    line,
    listed,
    marked,
    math,
    numeral,
    numerals_for,
    say,
)
from matrixgames.games.choices import pure
from matrixgames.games.trees.signalling import Assessment, Mix, SignallingGame
from matrixgames.teaching.mixtures import best_responses, line_equations, within
from matrixgames.teaching.notation import Letters, Write, blend, linear, mixture, named, support
from matrixgames.teaching.sheets import solved


@dataclass(frozen=True)
class Wording:
    """With two types, a belief is one number: the probability of the first."""

    game: SignallingGame
    letters: Letters

    @property
    def receiver(self) -> str:
        return self.game.players[1]

    @property
    def has_two_types(self) -> bool:
        return len(self.game.types) == 2

    @cached_property
    def write(self) -> Write:
        return numerals_for(payoff for pair in self.game.tree.outcomes for payoff in pair)

    def payoff(self, amount: Fraction) -> Math:
        return math(self.write(amount))

    def type(self, t: int) -> Line:
        return named(self.game.types[t])

    def message(self, m: int) -> Line:
        return named(self.game.messages[m])

    def actions(self, m: int, chosen: Iterable[int], last: str = "or") -> Line:
        return listed((named(self.game.actions(m)[a]) for a in chosen), last)

    def belief(self, belief: Mix) -> Line:
        if self.has_two_types:
            return say("${} = {}$", self.letters.belief, belief[0])
        return line(mixture(self.game.types, belief), " for sure" if 1 in belief else "")

    def sends(self, sends: Sequence[Mix]) -> Line:
        """Say what each type sends, as a clause."""
        if len(set(sends)) == 1:
            subject = "both types" if self.has_two_types else "all types"
            return line(subject, " send ", mix_of(self.game.messages, sends[0]))
        clauses = (
            say("{} sends {}", self.type(t), mix_of(self.game.messages, mix)) for t, mix in enumerate(sends)
        )
        return listed(clauses)

    def envelope(self, m: int) -> Envelope:
        """Give the receiver's payoffs after a message as lines over the belief, if there are two types."""
        payoffs = list(zip(*self.game.to_receiver[m]))
        return Envelope.of(self.letters.belief, self.game.actions(m), payoffs, is_upper=True)


def mix_of(labels: Sequence[str], mix: Mix) -> Line:
    """Name a choice in a sentence, with its probabilities if it is mixed."""
    return named(labels[mix.index(1)]) if 1 in mix else line("a mixture of ", mixture(labels, mix))


Sends = tuple[Mix, ...]


def pure_strategies(game: SignallingGame) -> list[Sends]:
    """List the sender's pure strategies, each of which gives every type one message."""
    messages = len(game.messages)
    return list(product((pure(messages, m) for m in range(messages)), repeat=len(game.types)))


def equilibrium(words: Wording, name: str, assessment: Assessment) -> Iterator[Block]:
    """Derive an equilibrium from what the types send, and show that none of them gains by a change."""
    game = words.game
    sent = [m for m in range(len(game.messages)) if game.posterior(m, assessment.sends)]
    if derivation := list(_mixing_probabilities(words, assessment)):
        yield from derivation
        opening: list[Line] = []
    else:
        opening = [say("Suppose that {}.", words.sends(assessment.sends))]
        opening += [_on_path(words, m, assessment) for m in sent]
    unsent = [_off_path(words, m, assessment) for m in range(len(game.messages)) if m not in sent]
    key = "The table has what each message then pays each type, with a star where it is sent. "
    closing = say(
        "{}No type gains by a change, so this is an equilibrium, {}:", key if name == "E1" else "", name
    )
    yield paragraph("{}", joined([*opening, *unsent, closing], " "))
    yield _table(words, assessment)


def _bayes(words: Wording, m: int, belief: Mix) -> Line:
    return say("After {}, Bayes' rule gives {}", words.message(m), words.belief(belief))


def _on_path(words: Wording, m: int, assessment: Assessment) -> Line:
    belief = assessment.beliefs[m]
    if len(best := words.game.best_responses(m, belief)) == 1:
        return _best_after(words, m, belief)
    return say(
        "{bayes}, at which {tied} are equally good; take {response}.",
        bayes=_bayes(words, m, belief),
        tied=words.actions(m, best, "and"),
        response=mix_of(words.game.actions(m), assessment.responses[m]),
    )


def _best_after(words: Wording, m: int, belief: Mix) -> Line:
    best = words.actions(m, words.game.best_responses(m, belief))
    return say("{}, and the best response is {}.", _bayes(words, m, belief), best)


def _off_path(words: Wording, m: int, assessment: Assessment) -> Line:
    """Give the response to an unsent message, and a belief that supports it: with two types, all of those."""
    game, response = words.game, assessment.responses[m]
    condition = say("if the belief is {}", words.belief(assessment.beliefs[m]))
    if words.has_two_types:
        corners = game.critical_beliefs[m].items()
        supporting = [belief[0] for belief, best in corners if set(support(response)) <= set(best)]
        condition = within(min(supporting), max(supporting), words.letters.belief)
    return say(
        "No type sends {message}, so any belief may follow it. Let {receiver} respond with {response}, which "
        "is best {condition}.",
        message=words.message(m),
        receiver=words.receiver,
        response=mix_of(game.actions(m), response),
        condition=condition,
    )


def _table(words: Wording, assessment: Assessment) -> Table:
    game = words.game
    rows: list[list[Part]] = []
    for m, message in enumerate(game.messages):
        payoffs = map(words.write, game.sender_payoffs(m, assessment.responses[m]))
        cells = (marked(payoff, mix[m]) for payoff, mix in zip(payoffs, assessment.sends))
        rows.append(
            [
                message,
                words.belief(assessment.beliefs[m]),
                mixture(game.actions(m), assessment.responses[m]),
                *cells,
            ]
        )
    return table(
        ["message", "belief", "response", *(say("to {}", name) for name in game.types)], rows, "lllr"
    )


def _mixing_probabilities(words: Wording, assessment: Assessment) -> Iterator[Block]:
    """Find the probabilities of the usual hybrid, in which one of two types may imitate the other."""
    game, sent = words.game, [support(mix) for mix in assessment.sends]
    if sorted(map(len, sent)) != [1, 2]:
        return
    t = 0 if len(sent[0]) == 2 else 1
    (m,), p, q = sent[1 - t], words.letters.mixes[0], words.letters.mixes[1]
    if m not in sent[t] or len(mixed := support(assessment.responses[m])) != 2:
        return
    (revealing,), lines = set(sent[t]) - {m}, words.envelope(m).lines
    first, second = (game.to_sender[m][t][a] for a in mixed)
    if first == second or lines[mixed[0]] == lines[mixed[1]]:
        return
    yield paragraph(
        "Suppose that {sure_type} sends {message}, and that {mixing_type} does so with probability ${p}$ "
        "and otherwise sends {revealing}. {receiver} can mix {actions} after {message} only if {belief}, so "
        "Bayes' rule requires:",
        sure_type=words.type(1 - t),
        message=words.message(m),
        mixing_type=words.type(t),
        p=p,
        revealing=words.message(revealing),
        receiver=words.receiver,
        actions=words.actions(m, mixed, "and"),
        belief=words.belief(assessment.beliefs[m]),
    )
    weights = [(prior, p if k == t else "") for k, prior in enumerate(game.prior)]
    yield Equations(
        (equation(f"({linear(weights[:1])})/({linear(weights)})", f"= {numeral(assessment.beliefs[m][0])}"),)
    )
    yield paragraph(
        "So ${p} = {share}$. {revealed} For {mixing_type} to be indifferent, {receiver} must play {action} "
        "after {message} with a probability ${q}$ such that:",
        p=p,
        share=assessment.sends[t][m],
        revealed=_on_path(words, revealing, assessment),
        mixing_type=words.type(t),
        receiver=words.receiver,
        action=words.actions(m, mixed[:1]),
        message=words.message(m),
        q=q,
    )
    level = game.sender_payoffs(revealing, assessment.responses[revealing])[t]
    yield Equations((equation(blend(first, second, q, words.write), f"= {words.write(level)}"),))
    yield paragraph("So ${} = {}$.", q, assessment.responses[m][mixed[0]])


def refutation(words: Wording, sends: Sends) -> Block:
    """Show why a pure strategy of the sender is part of no equilibrium."""
    game, sentences = words.game, [say("Suppose that {}.", words.sends(sends))]
    responses = {}
    for m in range(len(game.messages)):
        if belief := game.posterior(m, sends):
            responses[m] = game.best_responses(m, belief)
            sentences.append(_best_after(words, m, belief))
    reason = _deviation(words, [support(mix) for mix in sends], responses) or say(
        "Whatever {} believes elsewhere, each choice of best responses, pure or mixed, leaves some type "
        "a better message.",
        words.receiver,
    )
    return paragraph("{} {} So this is no equilibrium.", joined(sentences, " "), reason)


def hybrid_refutations(words: Wording) -> Iterator[Block]:
    """With two types and two messages, rule out each way of mixing that a short argument refutes."""
    game = words.game
    if not words.has_two_types or len(game.messages) != 2:
        return
    for t, m in product((0, 1), repeat=2):
        # The shared message moves the belief from the prior towards the type that is sure to send it.
        certain, (low, high) = pure(2, t), sorted([game.prior[0], pure(2, 1 - t)[0]])
        envelope = words.envelope(m)
        points = [low, *(point for point in envelope.corners if low < point < high), high]
        inner = [*points[1:-1], *((left + right) / 2 for left, right in pairwise(points))]
        responses = {m: sorted({a for point in inner for a in envelope.best(point)})}
        responses[1 - m] = game.best_responses(1 - m, certain)
        if reason := _deviation(words, [[0, 1] if k == t else [m] for k in (0, 1)], responses):
            yield paragraph(
                "Suppose that {sure_type} sends {message} and {mixing_type} mixes. {revealed} After "
                "{message} it gives ${low} < {mu} < {high}$, and the best response is {response}. {reason} "
                "So this is no equilibrium.",
                sure_type=words.type(1 - t),
                message=words.message(m),
                mixing_type=words.type(t),
                revealed=_best_after(words, 1 - m, certain),
                low=low,
                mu=envelope.letter,
                high=high,
                response=words.actions(m, responses[m]),
                reason=reason,
            )
    if not _can_both_be_indifferent(game):
        yield paragraph(
            "In no equilibrium do both types mix, since no responses make both indifferent at once."
        )


def _can_both_be_indifferent(game: SignallingGame) -> bool:
    cells = [(m, a) for m in (0, 1) for a in range(len(game.actions(m)))]
    sums = [([int(m == message) for m, _ in cells], 1) for message in (0, 1)]
    ties = [([(-1) ** m * game.to_sender[m][t][a] for m, a in cells], 0) for t in (0, 1)]
    return bool(vertices(len(cells), [*sums, *ties]))


def _deviation(words: Wording, sent: Sequence[Sequence[int]], responses: Mapping[int, Sequence[int]]) -> Line:
    """Name a type that is sure to gain by another message, given the possible responses to the sent ones."""
    game = words.game

    def payoffs(t: int, m: int) -> list[Fraction]:
        return [game.to_sender[m][t][a] for a in responses.get(m) or game.credible_responses(m)]

    def amount(amounts: list[Fraction], bound: str, extreme: Fraction) -> Line:
        return line(bound if len(set(amounts)) > 1 else "", words.payoff(extreme))

    for t, (m, rival) in product(range(len(sent)), permutations(range(len(game.messages)), 2)):
        if m in sent[t] and max(current := payoffs(t, m)) < min(better := payoffs(t, rival)):
            return say(
                "Then {sender_type} gets {payoff} by {message}, but {better_payoff} by "
                "{better_message}{regardless}.",
                sender_type=words.type(t),
                payoff=amount(current, "at most ", max(current)),
                message=words.message(m),
                better_payoff=amount(better, "at least ", min(better)),
                better_message=words.message(rival),
                regardless=() if rival in responses else say(", whatever {} then believes", words.receiver),
            )
    return ()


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
    """Describe the types, the messages and who sees what."""
    sender, receiver = game.players
    types = listed(
        (say("{} with probability {}", named(name), p) for name, p in zip(game.types, game.prior)), "or"
    )
    return paragraph(
        "Chance draws the type of {sender}: {types}. {sender} sees the type and sends the message "
        "{messages}. {receiver} sees the message, but not the type, and responds.",
        sender=sender,
        types=types,
        messages=listed(map(named, game.messages), "or"),
        receiver=receiver,
    )


def steps(game: SignallingGame, letters: Letters) -> list[Block]:
    """Work out the receiver's best responses, each kind of equilibrium, and the criterion."""
    result, words = solved(game.tree, Request("signalling")), Wording(game, letters)
    pairs = zip(signalling.assessments(game, result.candidate), result.solutions)
    ordered = sorted(
        pairs, key=lambda pair: (-KINDS.index(pair[1].kind), pair[0].sends, pair[0].outcome), reverse=True
    )
    equilibria = {f"E{number}": assessment for number, (assessment, _) in enumerate(ordered, 1)}
    segments = signalling.segments(result.candidate)
    blocks = [*_receiver(words)]
    for name in KINDS:
        # A continuum may hide hybrids, but has a listed end of any other kind that it holds.
        may_exist = any(assessment.kind == name for assessment in result.solutions) or (
            name == "hybrid" and segments
        )
        blocks.append(heading("{} equilibria", name.title()))
        blocks.append(
            paragraph("In these, {}.{}", MEANINGS[name], "" if may_exist else " This game has none.")
        )
        blocks += [*_of_kind(words, name, equilibria), *_continua(name, equilibria, segments)]
    return [*blocks, *_criterion(words, _first(equilibria)), *_conclusion(words, ordered)]


def _first(equilibria: Mapping[str, Assessment]) -> dict[str, Assessment]:
    return dict(islice(equilibria.items(), MOST_WORKED))


def _receiver(words: Wording) -> Iterator[Block]:
    game, letter = words.game, words.letters.belief
    unknowns = [f"{letter}{t + 1}" for t in range(len(game.types))]
    yield heading("Beliefs and best responses")
    if words.has_two_types:
        meaning = say(
            "Let ${mu}$ be the probability that {receiver} gives to {first_type}.",
            mu=letter,
            receiver=words.receiver,
            first_type=words.type(0),
        )
    else:
        types = listed(say("{} (${}$)", words.type(t), unknown) for t, unknown in enumerate(unknowns))
        meaning = say("A belief gives a probability to each of {}.", types)
    yield paragraph(
        "In a sequential equilibrium, here the same as a perfect Bayesian one, {receiver} has a belief "
        "after each message and makes a best response to it, and each type sends a best message. The belief "
        "follows Bayes' rule wherever that applies. {meaning}",
        receiver=words.receiver,
        meaning=meaning,
    )
    for m in range(len(game.messages)):
        yield paragraph("After {}, {} expects:", words.message(m), words.receiver)
        if words.has_two_types:
            yield line_equations(words.envelope(m), words.write, "from")
            yield paragraph("So the best response is {}.", best_responses(words.envelope(m)))
        else:
            sums = (linear(zip(column, unknowns), words.write) for column in zip(*game.to_receiver[m]))
            yield Equations(
                tuple(
                    equation(payoff, "", say("from {}", name)) for payoff, name in zip(sums, game.actions(m))
                )
            )


def _of_kind(words: Wording, name: str, equilibria: Mapping[str, Assessment]) -> Iterator[Block]:
    """Try the sender's pure strategies of this kind, if they are few, and derive the kind's equilibria."""
    game = words.game
    are_few = len(game.messages) ** len(game.types) <= MOST_CANDIDATES
    tried = [sends for sends in pure_strategies(game) if are_few or name == "pooling"]
    of_kind = {label: profile for label, profile in equilibria.items() if kind(profile.sends) == name}
    failed = {sends for sends in tried if kind(sends) == name} - {
        profile.sends for profile in of_kind.values()
    }
    shown = {label: of_kind[label] for label in _first(equilibria) if label in of_kind}
    for sends in sorted(failed | {assessment.sends for assessment in shown.values()}, reverse=True):
        if sends in failed:
            yield refutation(words, sends)
        for label in (label for label, assessment in shown.items() if assessment.sends == sends):
            yield from equilibrium(words, label, shown[label])
    if name == "hybrid":
        yield from hybrid_refutations(words)
    if left_out := len(of_kind) - len(shown):
        yield paragraph("The steps for {} more of this kind are left out.", left_out)


def _continua(
    name: str, equilibria: Mapping[str, Assessment], segments: Sequence[Sequence[Assessment]]
) -> Iterator[Block]:
    """Name the pairs of outcomes between which lie equilibria of this kind."""
    numbers = {assessment.outcome: number for number, assessment in enumerate(equilibria.values(), 1)}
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
        "response. The equilibrium fails the criterion of Cho and Kreps if another type gains by the message "
        "after every best response to a belief in the remaining types."
    )
    if complete := [label for label, assessment in worked.items() if not deviations(game, assessment)]:
        verdict = "it passes" if len(complete) == 1 else "they pass"
        yield paragraph("In {} every message is sent, so {}.", listed(complete), verdict)
    for label, assessment in worked.items():
        if tests := deviations(game, assessment):
            payoffs = game.type_payoffs(assessment.sends, assessment.responses)
            verdict = "fails" if any(test.tempted for test in tests) else "passes"
            arguments = joined((_argument(words, test, payoffs) for test in tests), " ")
            gets = listed(
                say("{} gets {}", words.type(t), words.payoff(payoff)) for t, payoff in enumerate(payoffs)
            )
            yield paragraph(
                "In {label}, {gets}. {arguments} So {label} {verdict}.",
                label=label,
                gets=gets,
                arguments=arguments,
                verdict=verdict,
            )


def _argument(words: Wording, test: Deviation, payoffs: Mix) -> Line:
    game, m = words.game, test.message
    if not test.dominated:
        return say("Each type might do as well by {}, so none is ruled out.", words.message(m))
    if not test.responses:
        return say("Each type would lose by {}.", words.message(m))
    table, credible = game.to_sender[m], game.credible_responses(m)
    losers = listed(
        say("{} would get at most {}", words.type(t), words.payoff(max(table[t][a] for a in credible)))
        for t in test.dominated
    )
    ruled_out = say(
        "By {message}, {losers}, which rules {them} out. The best response is then {responses}",
        message=words.message(m),
        losers=losers,
        them="them" if test.dominated[1:] else "it",
        responses=words.actions(m, test.responses),
    )
    if not test.tempted:
        return say(
            "{}, after which no type {}.", ruled_out, "is sure to gain" if test.responses[1:] else "gains"
        )
    t = test.tempted[0]
    least = line(
        "at least " if test.responses[1:] else "", words.payoff(min(table[t][a] for a in test.responses))
    )
    return say(
        "{ruled_out}, after which {tempted_type} gets {least} in place of {payoff}.",
        ruled_out=ruled_out,
        tempted_type=words.type(t),
        least=least,
        payoff=words.payoff(payoffs[t]),
    )


def _conclusion(
    words: Wording, equilibria: Sequence[tuple[Assessment, SignallingOutcome]]
) -> Iterator[Block]:
    game = words.game
    yield heading("The solution")
    yield paragraph(
        "Equilibria that differ only after messages that are not sent have the same outcome, and an exact "
        "search through all mixtures lists the outcomes. {overview} The table has the expected payoffs to "
        "{first} and to {second}:",
        overview=signalling.overview([solution for _, solution in equilibria]),
        first=game.tree.players[0],
        second=game.tree.players[1],
    )
    header: list[Part] = ["", "kind", *(say("{} sends", name) for name in game.types), "payoffs", "intuitive"]
    rows = [
        [
            f"E{number}",
            solution.kind + (", in a continuum" if solution.continuum else ""),
            *(mixture(game.messages, mix) for mix in assessment.sends),
            joined(map(words.payoff, solution.payoffs)),
            "yes" if solution.intuitive else "no",
        ]
        for number, (assessment, solution) in enumerate(equilibria, 1)
    ]
    yield from first_rows(header, rows, "l", "outcome")
