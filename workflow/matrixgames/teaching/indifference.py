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
