"""The equations that make each player indifferent between the strategies that they mix."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from matrixgames.documents.blocks import Block, Equations, equation, paragraph
from matrixgames.documents.lines import Line, listed, math, say
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.teaching.notation import (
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


def indifference(game: MatrixGame, profile: Profile, mixer: int, letters: Letters) -> Iterator[Block]:
    """Show how the mixer's probabilities follow from the other player's best replies."""
    own, other = support(profile[mixer]), 1 - mixer
    labels, payoffs = names(game, mixer), expected(game, other, profile[mixer])
    if len(own) == 1:
        yield paragraph("{} plays {} for sure.", game.players[mixer], named(labels[own[0]]))
        return
    # In a degenerate game, the best replies that are not played are needed to fix the probabilities.
    level = payoffs[support(profile[other])[0]]
    tied = [reply for reply, payoff in enumerate(payoffs) if payoff == level]
    played_first = sorted(tied, key=lambda reply: not profile[other][reply])
    if len(own) == 2 and (pair := _crossing_pair(game, other, own, played_first)):
        yield from _one_unknown(game, profile, mixer, pair, letters.mixes[mixer])
    else:
        yield from _several_unknowns(game, profile, mixer, tied, letters)


def equal_payoffs(one: Sequence[Fraction], other: Sequence[Fraction], letter: str, write: Write) -> Equations:
    """Equate two different lines, each given by its payoffs against a first and a second strategy."""
    (a, b), (c, d) = one, other
    sign = 1 if a - b > c - d else -1
    collected = linear([(sign * (a - b - c + d), letter)], write)
    steps = [equation(blend(a, b, letter, write), f"= {blend(c, d, letter, write)}")]
    if collected != letter:
        steps.append(equation(collected, f"= {write(sign * (d - b))}"))
    return Equations(tuple(steps))


def _aim(game: MatrixGame, other: int, replies: list[int]) -> Line:
    labels = listed(named(names(game, other)[reply]) for reply in replies)
    return say(", so that {} is indifferent between {}", game.players[other], labels) if replies[1:] else ()


def _crossing_pair(game: MatrixGame, other: int, own: list[int], tied: list[int]) -> list[int]:
    """Find two tied replies whose payoffs are not the same line, if there are any."""
    rows = shown_payoffs(game, other)
    different = [reply for reply in tied if rows[reply][own[0]] != rows[tied[0]][own[0]]]
    return sorted([tied[0], different[0]]) if different else []


def _one_unknown(
    game: MatrixGame, profile: Profile, mixer: int, pair: list[int], letter: str
) -> Iterator[Block]:
    (first, second), labels = support(profile[mixer]), names(game, mixer)
    rows, write = shown_payoffs(game, 1 - mixer), payoff_numerals(game)
    yield paragraph(
        "{} plays {} with probability ${}$ and {} with probability $1 - {}${}:",
        *(game.players[mixer], named(labels[first]), letter, named(labels[second]), letter),
        _aim(game, 1 - mixer, pair),
    )
    one, other = ((rows[reply][first], rows[reply][second]) for reply in pair)
    yield equal_payoffs(one, other, letter, write)
    level = expected(game, 1 - mixer, profile[mixer])[pair[0]]
    yield paragraph("So ${} = {}$, and either pays {}.", letter, profile[mixer][first], math(write(level)))


def _several_unknowns(
    game: MatrixGame, profile: Profile, mixer: int, tied: list[int], letters: Letters
) -> Iterator[Block]:
    own, other, write = support(profile[mixer]), 1 - mixer, payoff_numerals(game)
    unknowns, rows = letters.variables(mixer, game.shape[mixer]), shown_payoffs(game, other)
    common = letters.value if game.total == 0 else letters.payoffs[other]
    played = listed(say("{} (${}$)", named(names(game, mixer)[k]), unknowns[k]) for k in own)
    yield paragraph("{} mixes {}{}:", game.players[mixer], played, _aim(game, other, tied))
    sides = (linear([(rows[reply][k], unknowns[k]) for k in own], write) for reply in tied)
    equations = [equation(side, f"= {common}", names(game, other)[reply]) for side, reply in zip(sides, tied)]
    yield Equations((*equations, equation(" + ".join(unknowns[k] for k in own), "= 1")))
    values = [say("${} = {}$", unknowns[k], profile[mixer][k]) for k in own]
    level = expected(game, other, profile[mixer])[tied[0]]
    yield paragraph("These hold for {}.", listed([*values, say("${} = {}$", common, write(level))]))
