"""The sender's candidate strategies, each with the equilibria that it is part of or the reason why none."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, permutations, product

from matrixgames.core.polyhedra import vertices
from matrixgames.documents.blocks import Block, Equations, Table, equation, paragraph, table
from matrixgames.documents.lines import Line, Part, joined, line, marked, numeral, say
from matrixgames.explain.algebra import blend, linear
from matrixgames.explain.graphical import within
from matrixgames.explain.signalling.wording import Wording, mix_of
from matrixgames.explain.tables import mixture, support
from matrixgames.games.choices import pure
from matrixgames.games.trees.signalling import Assessment, Mix, SignallingGame

Sends = tuple[Mix, ...]


def pure_strategies(game: SignallingGame) -> list[Sends]:
    messages = len(game.messages)
    return list(product((pure(messages, m) for m in range(messages)), repeat=len(game.types)))


def equilibrium(words: Wording, name: str, one: Assessment) -> Iterator[Block]:
    """Derive an equilibrium from what the types send, and show that none of them gains by a change."""
    game = words.game
    if derivation := list(_mixing_probabilities(words, one)):
        yield from derivation
        opening: list[Line] = []
    else:
        opening = [say("Suppose that {}.", words.sends(one.sends))]
        opening += [
            _on_path(words, m, one) for m in range(len(game.messages)) if game.posterior(m, one.sends)
        ]
    unsent = [_off_path(words, m, one) for m in range(len(game.messages)) if not game.posterior(m, one.sends)]
    key = "The table has what each message then pays each type, with a star where it is sent. "
    closing = say(
        "{}No type gains by a change, so this is an equilibrium, {}:", key if name == "E1" else "", name
    )
    yield paragraph("{}", joined([*opening, *unsent, closing], " "))
    yield _table(words, one)


def _bayes(words: Wording, m: int, belief: Mix) -> Line:
    return say("After {}, Bayes' rule gives {}", words.message(m), words.belief(belief))


def _on_path(words: Wording, m: int, one: Assessment) -> Line:
    best, reply = words.game.best_replies(m, one.beliefs[m]), mix_of(words.game.actions(m), one.replies[m])
    if len(best) == 1:
        return say("{}, and the best reply is {}.", _bayes(words, m, one.beliefs[m]), reply)
    tied = words.actions(m, best, "and")
    return say("{}, at which {} are equally good; take {}.", _bayes(words, m, one.beliefs[m]), tied, reply)


def _off_path(words: Wording, m: int, one: Assessment) -> Line:
    """Give the reply to an unsent message, and a belief that supports it: with two types, all of those."""
    game, reply = words.game, one.replies[m]
    condition = say("if the belief is {}", words.belief(one.beliefs[m]))
    if words.has_two_types:
        corners = game.critical_beliefs[m].items()
        supporting = [belief[0] for belief, best in corners if set(support(reply)) <= set(best)]
        condition = within(min(supporting), max(supporting), words.letters.belief)
    return say(
        "No type sends {}, so any belief may follow it. Let {} reply with {}, which is best {}.",
        *(words.message(m), words.receiver, mix_of(game.actions(m), reply), condition),
    )


def _table(words: Wording, one: Assessment) -> Table:
    game = words.game
    rows: list[list[Part]] = []
    for m, message in enumerate(game.messages):
        payoffs = map(words.write, game.sender_payoffs(m, one.replies[m]))
        cells = (marked(payoff, mix[m]) for payoff, mix in zip(payoffs, one.sends))
        rows.append([message, words.belief(one.beliefs[m]), mixture(game.actions(m), one.replies[m]), *cells])
    return table(["message", "belief", "reply", *(say("to {}", name) for name in game.types)], rows, "lllr")


def _mixing_probabilities(words: Wording, one: Assessment) -> Iterator[Block]:
    """Find the probabilities of the usual hybrid, in which one of two types may imitate the other."""
    game, sent = words.game, [support(mix) for mix in one.sends]
    if sorted(map(len, sent)) != [1, 2]:
        return
    t = 0 if len(sent[0]) == 2 else 1
    (m,), p, q = sent[1 - t], words.letters.mixes[0], words.letters.mixes[1]
    if m not in sent[t] or len(mixed := support(one.replies[m])) != 2:
        return
    (revealing,), lines = set(sent[t]) - {m}, words.envelope(m).lines
    first, second = (game.to_sender[m][t][a] for a in mixed)
    if first == second or lines[mixed[0]] == lines[mixed[1]]:
        return
    yield paragraph(
        "Suppose that {} sends {}, and that {} does so with probability ${}$ and otherwise sends {}. "
        "{} can mix {} after {} only if {}, so Bayes' rule requires:",
        *(words.type(1 - t), words.message(m), words.type(t), p, words.message(revealing)),
        *(words.receiver, words.actions(m, mixed, "and"), words.message(m), words.belief(one.beliefs[m])),
    )
    weights = [(prior, p if own == t else "") for own, prior in enumerate(game.prior)]
    yield Equations(
        (equation(f"({linear(weights[:1])})/({linear(weights)})", f"= {numeral(one.beliefs[m][0])}"),)
    )
    yield paragraph(
        "So ${} = {}$. {} For {} to be indifferent, {} must play {} after {} "
        "with a probability ${}$ such that:",
        *(p, one.sends[t][m], _on_path(words, revealing, one), words.type(t), words.receiver),
        *(words.actions(m, mixed[:1]), words.message(m), q),
    )
    level = game.sender_payoffs(revealing, one.replies[revealing])[t]
    yield Equations((equation(blend(first, second, q, words.write), f"= {words.write(level)}"),))
    yield paragraph("So ${} = {}$.", q, one.replies[m][mixed[0]])


def refutation(words: Wording, sends: Sends) -> Block:
    """Show why a pure strategy of the sender is part of no equilibrium."""
    game, sentences = words.game, [say("Suppose that {}.", words.sends(sends))]
    replies = {}
    for m in range(len(game.messages)):
        if belief := game.posterior(m, sends):
            replies[m] = game.best_replies(m, belief)
            sentences.append(
                say("{}, and the best reply is {}.", _bayes(words, m, belief), words.actions(m, replies[m]))
            )
    reason = _deviation(words, [support(mix) for mix in sends], replies) or say(
        "Whatever {} believes elsewhere, each choice of best replies, pure or mixed, leaves some type "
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
        replies = {m: sorted({a for point in inner for a in envelope.best(point)})}
        replies[1 - m] = game.best_replies(1 - m, certain)
        if reason := _deviation(words, [[0, 1] if own == t else [m] for own in (0, 1)], replies):
            yield paragraph(
                "Suppose that {} sends {} and {} mixes. {}, and the best reply is {}. After {} it gives "
                "${} < {} < {}$, and the best reply is {}. {} So this is no equilibrium.",
                *(words.type(1 - t), words.message(m), words.type(t), _bayes(words, 1 - m, certain)),
                *(words.actions(1 - m, replies[1 - m]), words.message(m), low, envelope.letter, high),
                *(words.actions(m, replies[m]), reason),
            )
    if not _can_both_be_indifferent(game):
        yield paragraph(
            "In no equilibrium do both types mix, since no replies make both indifferent at once."
        )


def _can_both_be_indifferent(game: SignallingGame) -> bool:
    cells = [(m, a) for m in (0, 1) for a in range(len(game.actions(m)))]
    sums = [([int(m == own) for m, _ in cells], 1) for own in (0, 1)]
    ties = [([(-1) ** m * game.to_sender[m][t][a] for m, a in cells], 0) for t in (0, 1)]
    return bool(vertices(len(cells), [*sums, *ties]))


def _deviation(words: Wording, sent: Sequence[Sequence[int]], replies: Mapping[int, Sequence[int]]) -> Line:
    """Name a type that is sure to gain by another message, given the possible replies to the sent ones."""
    game = words.game

    def payoffs(t: int, m: int) -> list[Fraction]:
        return [game.to_sender[m][t][a] for a in replies.get(m) or game.credible_replies(m)]

    def amount(amounts: list[Fraction], bound: str, extreme: Fraction) -> Line:
        return line(bound if len(set(amounts)) > 1 else "", words.payoff(extreme))

    for t, (m, other) in product(range(len(sent)), permutations(range(len(game.messages)), 2)):
        if m in sent[t] and max(own := payoffs(t, m)) < min(better := payoffs(t, other)):
            return say(
                "Then {} gets {} by {}, but {} by {}{}.",
                *(words.type(t), amount(own, "at most ", max(own)), words.message(m)),
                *(amount(better, "at least ", min(better)), words.message(other)),
                () if other in replies else say(", whatever {} then believes", words.receiver),
            )
    return ()
