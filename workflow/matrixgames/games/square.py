"""Find-the-square, kept as its rules because its matrix has n^(2^n) columns.

A, the first player, lays a coin on each of n squares and picks one square. B sees both, and flips one coin. C
sees only the coins, and must name the square.

The coins are a vertex of the n-cube, so a pure strategy of B and C gives each vertex one of n colours. They
win on (coins, square) when a neighbour of the coins' vertex has the square's colour. A colouring's score is
the number of pairs on which they win.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.core.formula import names_in
from matrixgames.games.choices import Outline
from matrixgames.games.game import RulesGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs

PLAYERS = ("A", "B and C")


@dataclass(frozen=True)
class SquareGame(RulesGame):
    """Find-the-square with n coins and n squares, and these stakes."""

    n: int
    win: Fraction  # what B and C receive when C finds the square
    lose: Fraction  # what they pay otherwise

    kind: ClassVar = "find-the-square"
    noun: ClassVar = "find-the-square"
    explicit_kind: ClassVar = "matrix"
    players = PLAYERS

    def __post_init__(self) -> None:
        limits.require("squares", self.n, limits.SQUARES)
        if not names_in([self.win, self.lose]) and self.win + self.lose <= 0:
            raise InputError(
                f"win + lose must be positive, but win = {self.win} and lose = {self.lose}: "
                "with these stakes B and C gain nothing by finding the square"
            )

    @property
    def outline(self) -> Outline:
        return Outline(self.kind, (self.n << self.n, self.n ** (1 << self.n)), True)

    def probability(self, score: int) -> Fraction:
        """Return the chance that C finds the square, under a colouring of this score."""
        return Fraction(score, self.n << self.n)

    def value(self, score: int) -> Fraction:
        """Return A's payoff against a colouring of this score, translated and shifted at random."""
        chance_to_find = self.probability(score)
        return self.lose * (1 - chance_to_find) - self.win * chance_to_find

    def explicit(self) -> MatrixGame:
        """Write the matrix: a row per (coins, square), coins changing fastest, and a column per colouring."""
        n, vertices = self.n, 1 << self.n
        limits.require("cells in the normal form", n * vertices * n**vertices, limits.CELLS)
        colourings = np.indices((n,) * vertices).reshape(vertices, -1).T
        seen = colours_seen(colourings, n).T
        is_found = np.concatenate([(seen >> square) & 1 for square in range(n)])
        return MatrixGame(
            Payoffs.of_table([self.lose, -self.win], is_found),
            None,
            tuple(f"({coins}, {square})" for square in range(n) for coins in range(vertices)),
            tuple(" ".join(map(str, colouring)) for colouring in colourings.tolist()),
            PLAYERS,
        )


def colours_seen(colourings: np.ndarray, n: int) -> np.ndarray:
    """For each vertex (the last axis), give its neighbours' colours as a bit mask."""
    vertices = np.arange(1 << n)
    return np.bitwise_or.reduce([1 << colourings[..., vertices ^ (1 << coin)] for coin in range(n)])


def score(colouring: Sequence[int], n: int) -> int:
    """Count the (coins, square) pairs on which B and C win."""
    return int(np.bitwise_count(colours_seen(np.array(colouring, dtype=np.int64), n)).sum())
