"""The find-the-square puzzle with n squares. `games.square` has its rules."""

from fractions import Fraction

from matrixgames.core import exact, limits
from matrixgames.core.settings import whole
from matrixgames.families.family import Family, Parameter
from matrixgames.games.square import SquareGame


def _seconds(n: int, win: Fraction, lose: Fraction) -> float:
    # A power of two needs no search.
    return 0.0 if n.bit_count() == 1 else 8e-5 * 4**n


FAMILY = Family(
    {
        "n": Parameter(whole(2, limits.SQUARES), "3"),
        "win": Parameter(exact.parse, "1"),
        "lose": Parameter(exact.parse, "2"),
    },
    SquareGame,
    lambda **parameters: SquareGame(**parameters).outline,
    _seconds,
)
