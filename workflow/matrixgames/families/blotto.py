"""Colonel Blotto: both sides split their troops over the fields, and score fields won minus fields lost.

A small game is written out as a matrix. One past the limits on a matrix stays a `games.blotto.BlottoGame`,
which is solved from its rules.
"""

import math
import re
from itertools import combinations

import numpy as np

from matrixgames.core import limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.settings import whole
from matrixgames.families.family import Family, Parameter
from matrixgames.games.blotto import BlottoGame, written
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame


def blotto(fields: int, row_troops: int, column_troops: int, weights: str = "") -> MatrixGame | BlottoGame:
    """Make the game. `weights`, such as `1-2-3`, gives each field's worth and overrides `fields`."""
    game = BlottoGame(_worth(fields, weights), (row_troops, column_troops))
    if _outline(fields, row_troops, column_troops, weights).kind != "matrix":
        return game
    rows, columns = (_splits(len(game.weights), troops) for troops in game.troops)
    row_labels, column_labels = (tuple(map(written, splits.tolist())) for splits in (rows, columns))
    return MatrixGame(game.payoffs_of_splits(rows, columns), None, row_labels, column_labels)


def _read_weights(text: str) -> str:
    if not re.fullmatch(r"([0-9]{1,9}(-[0-9]{1,9}){0,99})?", compact := text.replace(" ", "")):
        raise InputError(f"expected up to 100 whole numbers under 10^9, such as 1-2-3, not {quoted(text)}")
    return compact


def _worth(fields: int, weights: str) -> tuple[int, ...]:
    return tuple(map(int, weights.split("-"))) if weights else (1,) * fields


def _outline(fields: int, row_troops: int, column_troops: int, weights: str) -> Outline:
    fields = len(_worth(fields, weights))
    shape = _count(fields, row_troops), _count(fields, column_troops)
    if max(shape) <= limits.STRATEGIES and math.prod(shape) <= limits.CELLS:
        return Outline("matrix", shape, True)
    limits.require("strategies to list, and too many troops", max(row_troops, column_troops), limits.TROOPS)
    return Outline("implicit", constant_sum=True)


def _count(fields: int, troops: int) -> int:
    return math.comb(troops + fields - 1, fields - 1)


def _splits(fields: int, troops: int) -> np.ndarray:
    """List every split of the troops over the fields, by the method of stars and bars."""
    places = troops + fields - 1
    return np.diff([(-1, *bars, places) for bars in combinations(range(places), fields - 1)]) - 1


def _seconds(fields: int, row_troops: int, column_troops: int, weights: str) -> float:
    if shape := _outline(fields, row_troops, column_troops, weights).shape:
        return 1e-5 * math.prod(shape)
    return 1e-8 * (len(set(_worth(fields, weights))) * max(row_troops, column_troops)) ** 3


FAMILY = Family(
    {
        "fields": Parameter(whole(1, 100), "3"),
        "row_troops": Parameter(whole(0, 100_000), "5"),
        "column_troops": Parameter(whole(0, 100_000), "5"),
        "weights": Parameter(_read_weights, ""),
    },
    blotto,
    _outline,
    _seconds,
)
