"""Paper, scissors, rock. `paper_rock` is what the row player receives for paper against rock, and so on."""

from dataclasses import replace
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.families.family import Family, Parameter
from matrixgames.games.choices import Outline
from matrixgames.games.inputs import arrays
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.templates.template import MatrixTemplate

MOVES = ("paper", "scissors", "rock")  # each beats the one before it


def rock_paper_scissors(**payoffs: Fraction) -> MatrixGame | MatrixTemplate:
    rows = [[0 if own == other else payoffs[f"{own}_{other}"] for other in MOVES] for own in MOVES]
    return replace(arrays.computed_game(rows), row_labels=MOVES, column_labels=MOVES)


FAMILY = Family(
    {
        f"{own}_{other}": Parameter(exact.parse, "1" if other == MOVES[index - 1] else "-1")
        for index, own in enumerate(MOVES)
        for other in MOVES
        if other != own
    },
    rock_paper_scissors,
    outline=lambda **_: Outline("matrix", (3, 3), True),
    seconds=lambda **_: 0,
)
