"""The graphical method, for a game in which one player has two strategies."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from matrixgames.diagrams.envelope import Envelope, picture
from matrixgames.documents.blocks import Block, Equations, Figure, equation, heading, paragraph
from matrixgames.documents.lines import Line, line, listed, math, say
from matrixgames.documents.scene import PLAYER_COLOURS
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.teaching.indifference import equal_payoffs, indifference
from matrixgames.teaching.notation import (
    SIDES,
    Letters,
    Write,
    blend,
    linear,
    named,
    names,
    payoff_numerals,
    shown_payoffs,
)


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
        "{} can answer any ${}$ with the {} line, so {} looks for the {} point of the {} envelope.",
        *(game.players[1 - mixer], envelope.letter, worst, game.players[mixer], extreme, edge),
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
        other = next(k for k in envelope.best(end) if k not in level)
        yield paragraph(
            "The stretch {} where the line of {} meets that of {}:", verb, named(envelope.names[other]), flat
        )
        yield equal_payoffs(payoffs[other], payoffs[level[0]], letter, write)
    yield paragraph(
        "Every ${}$ with ${} <= {} <= {}$ is therefore optimal for {}. "
        "{} plays {}, which gives {} whatever ${}$ is.",
        *(letter, low, letter, high, game.players[mixer], game.players[1 - mixer], flat),
        *(math(write(envelope.height(low))), letter),
    )


def replies_to_a_mixture(game: MatrixGame, letters: Letters) -> Iterator[Block]:
    """Show between which strategies a player of a general-sum game can mix, when the other has two."""
    mixer = game.shape.index(2)
    envelope, replier = _envelope(game, mixer, letters), game.players[1 - mixer]
    yield heading("Best replies to a mixture")
    yield from _lines(game, mixer, envelope, "")
    yield paragraph(
        "{} takes the highest line: {}. A mixture is a best reply only where its lines are highest together.",
        *(replier, best_replies(envelope)),
    )
    caption = say("The upper envelope is bold, and shows the best replies of {}.", replier)
    yield _figure(game, mixer, envelope, envelope.corners[1:-1], caption, "")


def best_replies(envelope: Envelope) -> Line:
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
    return say("if ${} >= {}$", letter, low) if high == 1 else say("if ${} <= {} <= {}$", low, letter, high)


def line_equations(envelope: Envelope, write: Write, preposition: str) -> Equations:
    """Write each line as a mixture, and then in its simplest form."""
    rows = []
    for (start, end), name in zip(envelope.lines, envelope.names):
        mixed = blend(end, start, envelope.letter, write)
        simple = linear([(start, ""), (end - start, envelope.letter)], write)
        rows.append(equation(mixed, "" if mixed == simple else f"= {simple}", line(preposition, " ", name)))
    return Equations(tuple(rows))


def _envelope(game: MatrixGame, mixer: int, letters: Letters) -> Envelope:
    replier_wants_more = mixer == 1 or game.B is not None
    payoffs = shown_payoffs(game, 1 - mixer)
    return Envelope.of(letters.mixes[mixer], names(game, 1 - mixer), payoffs, replier_wants_more)


def _payee(game: MatrixGame, mixer: int) -> str:
    return game.players[0 if game.B is None else 1 - mixer]


def _lines(game: MatrixGame, mixer: int, envelope: Envelope, remark: str) -> Iterator[Block]:
    letter, (first, second) = envelope.letter, map(named, names(game, mixer))
    yield paragraph(
        "Let {} play {} with probability ${}$, and {} with probability $1 - {}$. "
        "The payoff to {} is then a straight line in ${}$ for each {}{}:",
        *(game.players[mixer], first, letter, second, letter),
        *(_payee(game, mixer), letter, SIDES[1 - mixer], remark),
    )
    is_own_payoff = _payee(game, mixer) != game.players[mixer]
    yield line_equations(envelope, payoff_numerals(game), "from" if is_own_payoff else "against")


def _figure(
    game: MatrixGame, mixer: int, envelope: Envelope, marks: Sequence[Fraction], caption: Line, value: str
) -> Figure:
    across = say(
        "${}$, the probability that {} plays {}", envelope.letter, game.players[mixer], names(game, mixer)[0]
    )
    colour = PLAYER_COLOURS[mixer if game.B is None else 1 - mixer]  # of the player whom the envelope pays
    titles = across, line("payoff to ", _payee(game, mixer))
    return Figure(partial(picture, envelope, marks, titles, colour, value), caption)


def _named(envelope: Envelope, chosen: Sequence[int], last: str = "and") -> Line:
    return listed((named(envelope.names[k]) for k in chosen), last)
