"""Colonel Blotto: both sides split their troops over the fields, and score fields won minus fields lost."""

import math
from itertools import combinations

import numpy as np

from matrixgames.core import limits
from matrixgames.core.settings import whole
from matrixgames.families.family import Family, Parameter
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs


def blotto(fields: int, row_troops: int, column_troops: int) -> MatrixGame:
    rows, columns = _splits(fields, row_troops), _splits(fields, column_troops)
    payoffs = np.zeros((len(rows), len(columns)), dtype=np.int64)
    for field in range(fields):
        payoffs += np.sign(rows[:, field, None] - columns[:, field])
    labels = (tuple("-".join(map(str, split)) for split in splits.tolist()) for splits in (rows, columns))
    return MatrixGame(Payoffs(payoffs), None, next(labels), next(labels))


def _outline(fields: int, row_troops: int, column_troops: int) -> Outline:
    shape = _count(fields, row_troops), _count(fields, column_troops)
    limits.require("strategies", max(shape), limits.STRATEGIES)
    limits.require("cells", math.prod(shape), limits.CELLS)
    return Outline("matrix", shape, True)


def _count(fields: int, troops: int) -> int:
    return math.comb(troops + fields - 1, fields - 1)


def _splits(fields: int, troops: int) -> np.ndarray:
    """Stars and bars."""
    places = troops + fields - 1
    return np.diff([(-1, *bars, places) for bars in combinations(range(places), fields - 1)]) - 1


def _seconds(fields: int, row_troops: int, column_troops: int) -> float:
    return 1e-5 * _count(fields, row_troops) * _count(fields, column_troops)


FAMILY = Family(
    {
        "fields": Parameter(whole(1, 100), "3"),
        "row_troops": Parameter(whole(0, 100_000), "5"),
        "column_troops": Parameter(whole(0, 100_000), "5"),
    },
    blotto,
    _outline,
    _seconds,
)
