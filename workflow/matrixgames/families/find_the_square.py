"""Find-the-square with n squares, in compact form."""

from fractions import Fraction

from matrixgames import exact, limits
from matrixgames.families.family import Family, Parameter, whole
from matrixgames.games.square import SquareGame


def _seconds(n: int, win: Fraction, lose: Fraction) -> float:
    # Making the game checks the stakes. A power of two needs no search.
    return 0.0 if SquareGame(n, win, lose).n.bit_count() == 1 else 8e-5 * 4**n


FAMILY = Family(
    {
        "n": Parameter(whole(2, limits.SQUARES), "3"),
        "win": Parameter(exact.parse, "1"),
        "lose": Parameter(exact.parse, "2"),
    },
    SquareGame,
    _seconds,
)
