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
    """Make the matrix. A payoff may be a formula, and then the result is a template."""
    rows = [[0 if row == column else payoffs[f"{row}_{column}"] for column in MOVES] for row in MOVES]
    return replace(arrays.computed_game(rows), row_labels=MOVES, column_labels=MOVES)


FAMILY = Family(
    {
        f"{row}_{column}": Parameter(exact.parse, "1" if column == MOVES[index - 1] else "-1")
        for index, row in enumerate(MOVES)
        for column in MOVES
        if column != row
    },
    rock_paper_scissors,
    outline=lambda **_: Outline("matrix", (3, 3), True),
    seconds=lambda **_: 0,
)
