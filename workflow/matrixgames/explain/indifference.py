"""The equations that make each player indifferent between the strategies that they mix."""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.documents.blocks import Block, Equations, equation, paragraph
from matrixgames.documents.lines import Line, listed, math, say
from matrixgames.explain.algebra import blend, linear, variables
from matrixgames.explain.tables import expected, named, names, payoff_numerals, shown_payoffs, support
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame


def indifference(game: MatrixGame, profile: Profile, mixer: int) -> Iterator[Block]:
    """How the mixer's probabilities follow from the other player's best replies."""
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
        yield from _one_unknown(game, profile, mixer, pair, level)
    else:
        yield from _several_unknowns(game, profile, mixer, tied, level)


def _aim(game: MatrixGame, other: int, replies: list[int]) -> Line:
    labels = listed(named(names(game, other)[reply]) for reply in replies)
    return say(", so that {} is indifferent between {}", game.players[other], labels) if replies[1:] else ()


def _crossing_pair(game: MatrixGame, other: int, own: list[int], tied: list[int]) -> list[int]:
    """Two tied replies whose payoffs are not the same line."""
    rows = shown_payoffs(game, other)
    different = [reply for reply in tied if rows[reply][own[0]] != rows[tied[0]][own[0]]]
    return sorted([tied[0], different[0]]) if different else []


def _one_unknown(
    game: MatrixGame, profile: Profile, mixer: int, pair: list[int], level: Fraction
) -> Iterator[Block]:
    (first, second), letter, labels = support(profile[mixer]), "pq"[mixer], names(game, mixer)
    rows, write = shown_payoffs(game, 1 - mixer), payoff_numerals(game)
    yield paragraph(
        f"{{}} plays {{}} with probability ${letter}$ and {{}} with probability $1 - {letter}${{}}:",
        *(game.players[mixer], named(labels[first]), named(labels[second]), _aim(game, 1 - mixer, pair)),
    )
    (a, b), (c, d) = ((rows[reply][first], rows[reply][second]) for reply in pair)
    sign = 1 if a - b > c - d else -1
    collected = linear([(sign * (a - b - c + d), letter)], write), f"= {write(sign * (d - b))}"
    steps = [equation(blend(a, b, letter, write), f"= {blend(c, d, letter, write)}")]
    yield Equations((*steps, *([equation(*collected)] if collected[0] != letter else [])))
    yield paragraph(f"So ${letter} = {{}}$, and either pays {{}}.", profile[mixer][first], math(write(level)))


def _several_unknowns(
    game: MatrixGame, profile: Profile, mixer: int, tied: list[int], level: Fraction
) -> Iterator[Block]:
    own, other, write = support(profile[mixer]), 1 - mixer, payoff_numerals(game)
    unknowns, rows = variables(mixer, game.shape[mixer]), shown_payoffs(game, other)
    common = "v" if game.total == 0 else "uw"[other]
    played = listed(say("{} (${}$)", named(names(game, mixer)[k]), unknowns[k]) for k in own)
    yield paragraph("{} mixes {}{}:", game.players[mixer], played, _aim(game, other, tied))
    equations = [
        equation(
            linear([(rows[reply][k], unknowns[k]) for k in own], write),
            f"= {common}",
            names(game, other)[reply],
        )
        for reply in tied
    ]
    yield Equations((*equations, equation(" + ".join(unknowns[k] for k in own), "= 1")))
    values = [say("${} = {}$", unknowns[k], profile[mixer][k]) for k in own]
    yield paragraph("These hold for {}.", listed([*values, say("${} = {}$", common, write(level))]))
