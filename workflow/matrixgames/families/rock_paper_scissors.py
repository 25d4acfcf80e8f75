"""Paper, scissors, rock. `paper_rock` is what the row player receives for paper against rock, and so on."""

from fractions import Fraction

from matrixgames import exact
from matrixgames.families.family import Family, Parameter
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.payoffs import Payoffs

MOVES = ("paper", "scissors", "rock")  # each beats the one before it


def rock_paper_scissors(**payoffs: Fraction) -> MatrixGame:
    rows = [[0 if own == other else payoffs[f"{own}_{other}"] for other in MOVES] for own in MOVES]
    return MatrixGame(Payoffs.of_fractions(rows), None, MOVES, MOVES)


FAMILY = Family(
    {
        f"{own}_{other}": Parameter(exact.parse, "1" if other == MOVES[index - 1] else "-1")
        for index, own in enumerate(MOVES)
        for other in MOVES
        if other != own
    },
    rock_paper_scissors,
    lambda **_: 0,
)
