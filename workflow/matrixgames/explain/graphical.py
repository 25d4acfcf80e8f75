"""The graphical method, for a zero-sum game in which one player has two strategies."""

from collections.abc import Iterator
from functools import partial

from matrixgames.diagrams import envelope
from matrixgames.documents.blocks import Block, Equations, Figure, equation, heading, paragraph
from matrixgames.documents.lines import listed, say
from matrixgames.explain.algebra import blend, linear
from matrixgames.explain.indifference import indifference
from matrixgames.explain.tables import SIDES, named, names, payoff_numerals
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame


def graphical(game: MatrixGame, profile: Profile, with_dominated: bool) -> Iterator[Block]:
    mixer = game.shape.index(2)
    letter, replies, write = "pq"[mixer], names(game, 1 - mixer), payoff_numerals(game)
    lines, optimum = envelope.lines(game, mixer), profile[mixer][0]
    first, second = map(named, names(game, mixer))
    yield heading("The graphical method")
    yield paragraph(
        f"Let {{}} play {{}} with probability ${letter}$, and {{}} with probability $1 - {letter}$. "
        f"The payoff to {{}} is then a straight line in ${letter}$ for each {{}}{{}}:",
        *(game.players[mixer], first, second, game.players[0], SIDES[1 - mixer]),
        ", shown here for the dominated ones too" if with_dominated else "",
    )
    sides = [
        (blend(end, start, letter, write), linear([(start, ""), (end - start, letter)], write))
        for start, end in lines
    ]
    yield Equations(
        tuple(
            equation(mixed, "" if mixed == simple else f"= {simple}", say("against {}", name))
            for (mixed, simple), name in zip(sides, replies)
        )
    )
    edge, extreme = (("lower", "highest"), ("upper", "lowest"))[mixer]
    heights = [envelope.height(ends, optimum) for ends in lines]
    value = (max if mixer else min)(heights)
    through = [named(name) for name, height in zip(replies, heights) if height == value]
    yield paragraph(
        f"{{}} can answer any ${letter}$ with the {{}} line, so {{}} looks for the {{}} point of the {{}} "
        "envelope. It lies on the {} of {}.",
        *(game.players[1 - mixer], ("lowest", "highest")[mixer], game.players[mixer], extreme, edge),
        *("lines" if len(through) > 1 else "line", listed(through)),
    )
    caption = say("The {} envelope is bold, and its {} point is the value.", edge, extreme)
    yield Figure(partial(envelope.picture, game, mixer, optimum), caption)
    yield from indifference(game, profile, mixer)
    yield from indifference(game, profile, 1 - mixer)
