"""Zero-sum games whose payoffs are independent whole numbers from -`largest` to `largest`."""

import numpy as np

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.core.polyhedra import vertices
from matrixgames.core.settings import flag, whole
from matrixgames.families.family import Family, Parameter
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs

MOST_DRAWS, MOST_MIXED_CELLS = 1000, 144


def random(rows: int, columns: int, seed: int, largest: int = 100, mixed: bool = False) -> MatrixGame:
    """Draw a game. With `mixed`, draw again until it has no saddle point, and just one optimum."""
    # numpy promises a bit generator's raw stream across versions, but not the draws made from it.
    stream = np.random.PCG64(seed)
    for _ in range(MOST_DRAWS):
        table = (stream.random_raw((rows, columns)) % (2 * largest + 1)).astype(np.int64) - largest
        if not mixed or _has_unique_mixed_optimum(table):
            return MatrixGame(Payoffs(table))
    raise InputError(f"none of {MOST_DRAWS:,} draws has a unique mixed optimum; raise largest")


def _has_unique_mixed_optimum(table: np.ndarray) -> bool:
    has_saddle_point = table.min(axis=1).max() == table.max(axis=0).min()
    return (
        not has_saddle_point
        and _has_unique_minimax_strategy(table)
        and _has_unique_minimax_strategy(-table.T)
    )


def _has_unique_minimax_strategy(table: np.ndarray) -> bool:
    """Tell whether the column player has just one optimal strategy.

    With positive payoffs A, the optima are the y >= 0 of greatest sum with A y <= 1.
    """
    positive = (table - table.min() + 1).tolist()
    sums = [sum(y) for y in vertices(table.shape[1], at_most=[(row, 1) for row in positive])]
    return sums.count(max(sums)) == 1


def _outline(rows: int, columns: int, mixed: bool, **_: int) -> Outline:
    limits.require("cells", rows * columns, limits.CELLS)
    if mixed:
        limits.require("cells for mixed", rows * columns, MOST_MIXED_CELLS)
        if min(rows, columns) == 1:
            raise InputError("mixed needs two rows and two columns, since a single one has a saddle point")
    return Outline("matrix", (rows, columns), True)


FAMILY = Family(
    {
        "rows": Parameter(whole(1), "5"),
        "columns": Parameter(whole(1), "5"),
        "seed": Parameter(whole(0), "0"),
        "largest": Parameter(whole(1, 10**18), "100"),
        "mixed": Parameter(flag, "false"),
    },
    random,
    _outline,
    lambda rows, columns, mixed, **_: (2e-3 if mixed else 5e-6) * rows * columns,
)
