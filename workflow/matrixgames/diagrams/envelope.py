"""The graphical method: one line for each reply to a player who has two strategies."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from matrixgames.diagrams import axes
from matrixgames.documents.lines import math, numerals_for, say
from matrixgames.documents.pictures.scene import PLAYER_COLOURS, Dot, Labeller, Point, Scene, Shape, Stroke
from matrixgames.games.matrices.matrix import MatrixGame

WIDTH, HEIGHT = 220, 135
Ends = tuple[Fraction, Fraction]  # the first player's payoff when the mixer's probability is 0, and 1


def lines(game: MatrixGame, mixer: int) -> list[Ends]:
    first, second = (game.A.T if mixer else game.A).tolist()
    return list(zip(second, first))


def height(ends: Ends, p: Fraction) -> Fraction:
    return ends[0] + (ends[1] - ends[0]) * p


def picture(game: MatrixGame, mixer: int, optimum: Fraction, mathematics: bool = False) -> Scene:
    """`optimum` is the probability of the first of the two strategies of the player `mixer`."""
    label, replies, letter = Labeller(mathematics), lines(game, mixer), "pq"[mixer]
    payoffs = [payoff for ends in replies for payoff in ends]
    low, high, write = min(payoffs), max(payoffs), numerals_for(payoffs)

    def secured(p: Fraction) -> Fraction:
        return (max if mixer else min)(height(ends, p) for ends in replies)

    def place(p: Fraction | int, payoff: Fraction) -> Point:
        return WIDTH * float(p), (HEIGHT - 14) * float((high - payoff) / (high - low or 1))

    value, colour = secured(optimum), PLAYER_COLOURS[mixer]
    x, y = place(optimum, value)
    shapes: list[Shape] = [Stroke([(0, -8), (0, HEIGHT), (WIDTH, HEIGHT), (WIDTH, -8)])]
    shapes += [Stroke([place(0, start), place(1, end)], "grey") for start, end in replies]
    shapes.append(Stroke([place(p, secured(p)) for p in _crossings(replies)], colour, 2.4))
    shapes += [Stroke([(0, y), (x, y), (x, HEIGHT)], colour, dashed=True), Dot((x, y))]
    left = [(place(0, start)[1], label(math(write(start)))) for start in sorted({a for a, _ in replies})]
    shapes += axes.beside(0, -1, [*left, (y, label(say("$v = {}$", write(value)), colour=colour))], HEIGHT)
    # Of lines that end together, the one that comes from above has the upper label.
    named = sorted(zip(replies, game.rows if mixer else game.columns), key=lambda pair: -pair[0][0])
    right = [
        (place(1, end)[1], label(math(write(end)), " (", name, ")", width=32)) for (_, end), name in named
    ]
    shapes += axes.beside(WIDTH, 1, right, HEIGHT)
    best = label(say(f"${letter} = {{}}$", optimum), colour=colour)
    shapes += axes.under(HEIGHT, [(0, label(0)), (x, best), (WIDTH, label(1))])
    own = (game.columns if mixer else game.rows)[0]
    title = label(
        say(f"${letter}$, the probability that {{}} plays {{}}", game.players[mixer], own), width=50
    )
    _, top, _, bottom = Scene(shapes).box
    heading = label("payoff to ", game.players[0], width=50)
    return Scene([*shapes, title.at(WIDTH / 2, bottom, 0.5, 0), heading.at(0, top, 0.5, 1)])


def _crossings(replies: Sequence[Ends]) -> list[Fraction]:
    """The ends of the interval and each point in it where two lines meet, in order."""
    gaps = ((a - c, b - d) for (a, b), (c, d) in combinations(replies, 2))
    inner = {start / (start - end) for start, end in gaps if start * end < 0}
    return sorted({Fraction(0), Fraction(1), *inner})
