"""Many small constant-sum games at once, with the answers that each would get alone."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.core import exact
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime.compiled import is_worth_loading
from matrixgames.solvers.lp.tableau import SMALL

METHOD = "integer pivoting"
CELL_SECONDS = 6.5e-7  # what Python takes for one cell in one pivot


def candidates(games: Sequence[MatrixGame]) -> list[Candidate | None]:
    """Solve the games that suit compiled code, if there are enough of them, and give None for the others.

    A game does not suit it if it is large or general-sum, or has long numbers.
    """
    by_shape = defaultdict(list)
    for index, game in enumerate(games):
        if suits(game.A.numerators) and game.total is not None:
            by_shape[game.shape].append(index)
    found: list[Candidate | None] = [None] * len(games)
    pivoted_cells = sum(len(alike) * m * n * min(m, n) for (m, n), alike in by_shape.items())
    if not is_worth_loading("small games", pivoted_cells * CELL_SECONDS):
        return found
    from matrixgames.solvers.zero_sum.compiled_simplex import optimal_weights

    for alike in by_shape.values():
        rows, columns = optimal_weights(np.array([games[index].A.numerators for index in alike]))
        for index, row, column in zip(alike, rows.tolist(), columns.tolist()):
            found[index] = candidate(row, column) if any(row) else None
    return found


def suits(numerators: np.ndarray) -> bool:
    return numerators.size <= SMALL and numerators.dtype == np.int64


def candidate(row: list[int], column: list[int]) -> Candidate:
    return Candidate(METHOD, ((exact.normalised(row), exact.normalised(column)),))
