"""Straight lines over a probability from 0 to 1, and their lower or upper envelope."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise

from matrixgames.core import exact
from matrixgames.diagrams import axes
from matrixgames.documents.lines import Line, math, numerals_for, say
from matrixgames.documents.scene import Colour, Dot, Labeller, Point, Scene, Shape, Stroke

WIDTH, HEIGHT = 220, 135
Ends = tuple[Fraction, Fraction]  # a line's heights at 0 and at 1


@dataclass(frozen=True)
class Envelope:
    """What each response pays against a mixture of two strategies, of which the responder takes the best."""

    letter: str  # for the probability of the first of the two
    names: Sequence[str]
    lines: Sequence[Ends]
    is_upper: bool

    @staticmethod
    def of(
        letter: str, names: Sequence[str], payoffs: Sequence[Sequence[Fraction]], is_upper: bool
    ) -> "Envelope":
        """Make it from each response's payoffs against the first strategy and the second."""
        return Envelope(letter, names, [(second, first) for first, second in payoffs], is_upper)

    def heights(self, p: Fraction) -> list[Fraction]:
        return [start + (end - start) * p for start, end in self.lines]

    def height(self, p: Fraction) -> Fraction:
        return max(self.heights(p)) if self.is_upper else min(self.heights(p))

    def best(self, p: Fraction) -> list[int]:
        """List the lines that are on the envelope at p."""
        level = self.height(p)
        return [k for k, height in enumerate(self.heights(p)) if height == level]

    @property
    def corners(self) -> list[Fraction]:
        """The points at which the envelope bends, in order, with 0 and 1."""
        gaps = ((a - c, b - d) for (a, b), (c, d) in combinations(self.lines, 2))
        crossings = {start / (start - end) for start, end in gaps if start * end < 0}
        bends = (p for p in crossings if len({self.lines[k] for k in self.best(p)}) > 1)
        return [exact.ZERO, *sorted(bends), exact.ONE]

    @property
    def stretches(self) -> list[tuple[Fraction, Fraction, list[int]]]:
        """The ends of each straight part, with the lines that run along it."""
        return [(low, high, self.best((low + high) / 2)) for low, high in pairwise(self.corners)]


def picture(
    envelope: Envelope,
    marks: Sequence[Fraction],
    titles: tuple[Line, Line],
    colour: Colour,
    value: str = "",
    mathematics: bool = False,
) -> Scene:
    """Draw it with the points at `marks`, whose common height is labelled if `value` is a letter for it."""
    label, payoffs = Labeller(mathematics), [payoff for ends in envelope.lines for payoff in ends]
    low, high, write = min(payoffs), max(payoffs), numerals_for(payoffs)

    def place(p: Fraction | int, payoff: Fraction) -> Point:
        return WIDTH * float(p), (HEIGHT - 14) * float((high - payoff) / (high - low or 1))

    shapes: list[Shape] = [Stroke([(0, -8), (0, HEIGHT), (WIDTH, HEIGHT), (WIDTH, -8)])]
    shapes += [Stroke([place(0, start), place(1, end)], "grey") for start, end in envelope.lines]
    shapes.append(Stroke([place(p, envelope.height(p)) for p in envelope.corners], colour, 2.4))
    left = [(place(0, start)[1], label(math(write(start)))) for start in sorted(set(payoffs[::2]))]
    below = [(0.0, label(0)), (WIDTH, label(1))]
    for p in marks:
        x, y = place(p, envelope.height(p))
        shapes += [Stroke([(x, y), (x, HEIGHT)], colour, dashed=True), Dot((x, y))]
        below.append((x, label(say("${} = {}$", envelope.letter, p), colour=colour)))
    if value:
        x, y = place(marks[0], level := envelope.height(marks[0]))
        shapes.append(Stroke([(0, y), (x, y)], colour, dashed=True))
        left.append((y, label(say("${} = {}$", value, write(level)), colour=colour)))
    # Of lines that end together, the one that comes from above has the upper label.
    named = sorted(zip(envelope.lines, envelope.names), key=lambda pair: -pair[0][0])
    right = [
        (place(1, end)[1], label(math(write(end)), " (", name, ")", width=32)) for (_, end), name in named
    ]
    shapes += [*axes.beside(0, -1, left, HEIGHT), *axes.beside(WIDTH, 1, right, HEIGHT)]
    shapes += axes.under(HEIGHT, below)
    _, top, _, bottom = Scene(shapes).box
    across, up = (label(title, width=50) for title in titles)
    return Scene([*shapes, across.at(WIDTH / 2, bottom, 0.5, 0), up.at(0, top, 0.5, 1)])
