"""The steps that find a mixed strategy: the equations of indifference, and the graphical method."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from matrixgames.diagrams import Envelope, envelope_picture
from matrixgames.documents.blocks import Block, Equations, Figure, equation, heading, paragraph
from matrixgames.documents.lines import Line, line, listed, math, say
from matrixgames.documents.scene import PLAYER_COLOURS
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.teaching.notation import (
    SIDES,
    Letters,
    Write,
    blend,
    expected,
    linear,
    named,
    names,
    payoff_numerals,
    shown_payoffs,
    support,
)

# The equations that make each player indifferent between the strategies that they mix.


def indifference(game: MatrixGame, profile: Profile, mixer: int, letters: Letters) -> Iterator[Block]:
    """Show how the mixer's probabilities follow from the other player's best responses."""
    played, opponent = support(profile[mixer]), 1 - mixer
    labels, payoffs = names(game, mixer), expected(game, opponent, profile[mixer])
    if len(played) == 1:
        yield paragraph("{} plays {} for sure.", game.players[mixer], named(labels[played[0]]))
        return
    # In a degenerate game, the best responses that are not played are needed to fix the probabilities.
    level = payoffs[support(profile[opponent])[0]]
    tied = [response for response, payoff in enumerate(payoffs) if payoff == level]
    played_first = sorted(tied, key=lambda response: not profile[opponent][response])
    if len(played) == 2 and (pair := _crossing_pair(game, opponent, played, played_first)):
        yield from _one_unknown(game, profile, mixer, pair, letters.mixes[mixer])
    else:
        yield from _several_unknowns(game, profile, mixer, tied, letters)


def equal_payoffs(
    left: Sequence[Fraction], right: Sequence[Fraction], letter: str, write: Write
) -> Equations:
    """Equate two different lines, each given by its payoffs against a first and a second strategy."""
    (a, b), (c, d) = left, right
    sign = 1 if a - b > c - d else -1
    collected = linear([(sign * (a - b - c + d), letter)], write)
    steps = [equation(blend(a, b, letter, write), f"= {blend(c, d, letter, write)}")]
    if collected != letter:
        steps.append(equation(collected, f"= {write(sign * (d - b))}"))
    return Equations(tuple(steps))


def _aim(game: MatrixGame, opponent: int, responses: list[int]) -> Line:
    labels = listed(named(names(game, opponent)[response]) for response in responses)
    return (
        say(", so that {} is indifferent between {}", game.players[opponent], labels) if responses[1:] else ()
    )


def _crossing_pair(game: MatrixGame, opponent: int, played: list[int], tied: list[int]) -> list[int]:
    """Find two tied responses whose payoffs are not the same line, if there are any."""
    rows = shown_payoffs(game, opponent)
    different = [response for response in tied if rows[response][played[0]] != rows[tied[0]][played[0]]]
    return sorted([tied[0], different[0]]) if different else []


def _one_unknown(
    game: MatrixGame, profile: Profile, mixer: int, pair: list[int], letter: str
) -> Iterator[Block]:
    (first, second), labels = support(profile[mixer]), names(game, mixer)
    rows, write = shown_payoffs(game, 1 - mixer), payoff_numerals(game)
    yield paragraph(
        "{mixer} plays {first} with probability ${p}$ and {second} with probability $1 - {p}${aim}:",
        mixer=game.players[mixer],
        first=named(labels[first]),
        p=letter,
        second=named(labels[second]),
        aim=_aim(game, 1 - mixer, pair),
    )
    left, right = ((rows[response][first], rows[response][second]) for response in pair)
    yield equal_payoffs(left, right, letter, write)
    level = expected(game, 1 - mixer, profile[mixer])[pair[0]]
    yield paragraph(
        "So ${p} = {share}$, and either pays {payoff}.",
        p=letter,
        share=profile[mixer][first],
        payoff=math(write(level)),
    )


def _several_unknowns(
    game: MatrixGame, profile: Profile, mixer: int, tied: list[int], letters: Letters
) -> Iterator[Block]:
    mixed, opponent, write = support(profile[mixer]), 1 - mixer, payoff_numerals(game)
    unknowns, rows = letters.variables(mixer, game.shape[mixer]), shown_payoffs(game, opponent)
    common = letters.value if game.total == 0 else letters.payoffs[opponent]
    played = listed(say("{} (${}$)", named(names(game, mixer)[k]), unknowns[k]) for k in mixed)
    yield paragraph(
        "{mixer} mixes {played}{aim}:",
        mixer=game.players[mixer],
        played=played,
        aim=_aim(game, opponent, tied),
    )
    sides = (linear([(rows[response][k], unknowns[k]) for k in mixed], write) for response in tied)
    equations = [
        equation(side, f"= {common}", names(game, opponent)[response]) for side, response in zip(sides, tied)
    ]
    yield Equations((*equations, equation(" + ".join(unknowns[k] for k in mixed), "= 1")))
    values = [say("${} = {}$", unknowns[k], profile[mixer][k]) for k in mixed]
    level = expected(game, opponent, profile[mixer])[tied[0]]
    yield paragraph("These hold for {}.", listed([*values, say("${} = {}$", common, write(level))]))


# The graphical method, for a game in which one player has two strategies.


def graphical(game: MatrixGame, profile: Profile, letters: Letters, with_dominated: bool) -> Iterator[Block]:
    """Solve a zero-sum game that has no saddle point, and of which `profile` is a solution."""
    mixer, write = game.shape.index(2), payoff_numerals(game)
    envelope = _envelope(game, mixer, letters)
    value = envelope.height(profile[mixer][0])
    optima = [p for p in envelope.corners if envelope.height(p) == value]
    edge, worst, extreme = (("lower", "lowest", "highest"), ("upper", "highest", "lowest"))[mixer]
    yield heading("The graphical method")
    yield from _lines(
        game, mixer, envelope, ", shown here for the dominated ones too" if with_dominated else ""
    )
    aim = say(
        "{responder} can answer any ${p}$ with the {worst} line, so {mixer} looks for the {extreme} point "
        "of the {edge} envelope.",
        responder=game.players[1 - mixer],
        p=envelope.letter,
        worst=worst,
        mixer=game.players[mixer],
        extreme=extreme,
        edge=edge,
    )
    if len(optima) == 1:
        yield paragraph("{} It lies on the lines of {}.", aim, _named(envelope, envelope.best(optima[0])))
        caption = say("The {} envelope is bold, and its {} point is the value.", edge, extreme)
        steps = [
            *indifference(game, profile, mixer, letters),
            *indifference(game, profile, 1 - mixer, letters),
        ]
    else:
        yield paragraph("{} Here a whole stretch is {}, since it is level.", aim, extreme)
        caption = say("The {} envelope is bold, and its level stretch is at the value.", edge)
        steps = list(_interval(game, mixer, envelope, optima, write))
    yield _figure(game, mixer, envelope, optima, caption, letters.value)
    yield from steps


def _interval(
    game: MatrixGame, mixer: int, envelope: Envelope, ends: Sequence[Fraction], write: Write
) -> Iterator[Block]:
    """Find where the level line, whose strategy is the other player's optimum, meets its neighbours."""
    (low, high), letter = ends, envelope.letter
    level, payoffs = envelope.best((low + high) / 2), shown_payoffs(game, 1 - mixer)
    flat = named(envelope.names[level[0]])
    for verb, end in (("begins", low), ("ends", high)):
        sloped = next(k for k in envelope.best(end) if k not in level)
        yield paragraph(
            "The stretch {verb} where the line of {sloped} meets that of {level}:",
            verb=verb,
            sloped=named(envelope.names[sloped]),
            level=flat,
        )
        yield equal_payoffs(payoffs[sloped], payoffs[level[0]], letter, write)
    yield paragraph(
        "Every ${p}$ with ${low} <= {p} <= {high}$ is therefore optimal for {mixer}. {responder} plays "
        "{response}, which gives {value} whatever ${p}$ is.",
        p=letter,
        low=low,
        high=high,
        mixer=game.players[mixer],
        responder=game.players[1 - mixer],
        response=flat,
        value=math(write(envelope.height(low))),
    )


def responses_to_a_mixture(game: MatrixGame, letters: Letters) -> Iterator[Block]:
    """Show between which strategies a player of a general-sum game can mix, when the other has two."""
    mixer = game.shape.index(2)
    envelope, responder = _envelope(game, mixer, letters), game.players[1 - mixer]
    yield heading("Best responses to a mixture")
    yield from _lines(game, mixer, envelope, "")
    yield paragraph(
        "{responder} takes the highest line: {cases}. A mixture is a best response only where its lines are "
        "highest together.",
        responder=responder,
        cases=best_responses(envelope),
    )
    caption = say("The upper envelope is bold, and shows the best responses of {}.", responder)
    yield _figure(game, mixer, envelope, envelope.corners[1:-1], caption, "")


def best_responses(envelope: Envelope) -> Line:
    """Say which lines are best where, as in `A if p <= 1/2 and B if p >= 1/2`."""
    stretches, letter = envelope.stretches, envelope.letter
    # A line may also touch the envelope at a single point.
    along = {k for *_, best in stretches for k in best}
    touching = ((p, [k for k in envelope.best(p) if k not in along]) for p in envelope.corners)
    ties = [
        say("{} as good {}", _named(envelope, best), within(p, p, letter)) for p, best in touching if best
    ]
    cases = (
        line(_named(envelope, best, "or"), " ", within(low, high, letter)) for low, high, best in stretches
    )
    return line(listed(cases), say(", with {}", listed(ties)) if ties else ())


def within(low: Fraction, high: Fraction, letter: str) -> Line:
    """Say that a probability lies in a closed interval."""
    if low == high:
        return say("if ${} = {}$", letter, low)
    if low == 0:
        return say("for every ${}$", letter) if high == 1 else say("if ${} <= {}$", letter, high)
    return (
        say("if ${} >= {}$", letter, low)
        if high == 1
        else say("if ${low} <= {p} <= {high}$", low=low, p=letter, high=high)
    )


def line_equations(envelope: Envelope, write: Write, preposition: str) -> Equations:
    """Write each line as a mixture, and then in its simplest form."""
    rows = []
    for (start, end), name in zip(envelope.lines, envelope.names):
        mixed = blend(end, start, envelope.letter, write)
        simple = linear([(start, ""), (end - start, envelope.letter)], write)
        rows.append(equation(mixed, "" if mixed == simple else f"= {simple}", line(preposition, " ", name)))
    return Equations(tuple(rows))


def _envelope(game: MatrixGame, mixer: int, letters: Letters) -> Envelope:
    responder_wants_more = mixer == 1 or game.B is not None
    payoffs = shown_payoffs(game, 1 - mixer)
    return Envelope.of(letters.mixes[mixer], names(game, 1 - mixer), payoffs, responder_wants_more)


def _payee(game: MatrixGame, mixer: int) -> str:
    return game.players[0 if game.B is None else 1 - mixer]


def _lines(game: MatrixGame, mixer: int, envelope: Envelope, remark: str) -> Iterator[Block]:
    letter, (first, second) = envelope.letter, map(named, names(game, mixer))
    yield paragraph(
        "Let {mixer} play {first} with probability ${p}$, and {second} with probability $1 - {p}$. The "
        "payoff to {payee} is then a straight line in ${p}$ for each {side}{remark}:",
        mixer=game.players[mixer],
        first=first,
        p=letter,
        second=second,
        payee=_payee(game, mixer),
        side=SIDES[1 - mixer],
        remark=remark,
    )
    is_own_payoff = _payee(game, mixer) != game.players[mixer]
    yield line_equations(envelope, payoff_numerals(game), "from" if is_own_payoff else "against")


def _figure(
    game: MatrixGame, mixer: int, envelope: Envelope, marks: Sequence[Fraction], caption: Line, value: str
) -> Figure:
    across = say(
        "${p}$, the probability that {mixer} plays {strategy}",
        p=envelope.letter,
        mixer=game.players[mixer],
        strategy=names(game, mixer)[0],
    )
    colour = PLAYER_COLOURS[mixer if game.B is None else 1 - mixer]  # of the player whom the envelope pays
    titles = across, line("payoff to ", _payee(game, mixer))
    return Figure(partial(envelope_picture, envelope, marks, titles, colour, value), caption)


def _named(envelope: Envelope, chosen: Sequence[int], last: str = "and") -> Line:
    return listed((named(envelope.names[k]) for k in chosen), last)
