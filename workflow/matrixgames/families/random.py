"""Zero-sum games whose payoffs are independent whole numbers from -100 to 100."""

import numpy as np

from matrixgames.core import limits
from matrixgames.core.settings import whole
from matrixgames.families.family import Family, Parameter
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs


def random(rows: int, columns: int, seed: int) -> MatrixGame:
    # numpy promises a bit generator's raw stream across versions, but not the draws made from it.
    draws = np.random.PCG64(seed).random_raw((rows, columns)) % 201
    return MatrixGame(Payoffs(draws.astype(np.int64) - 100))


def _outline(rows: int, columns: int, seed: int) -> Outline:
    limits.require("cells", rows * columns, limits.CELLS)
    return Outline("matrix", (rows, columns), True)


FAMILY = Family(
    {"rows": Parameter(whole(1), "5"), "columns": Parameter(whole(1), "5"), "seed": Parameter(whole(0), "0")},
    random,
    _outline,
    lambda rows, columns, **_: 5e-6 * rows * columns,
)
