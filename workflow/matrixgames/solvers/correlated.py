"""The correlated equilibrium of greatest total payoff: one linear program, with a variable for each cell."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

import numpy as np

from matrixgames.checks.correlated import Table
from matrixgames.core import exact
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.solvers.lp.polyhedron import Polyhedron


def greatest_total(game: MatrixGame) -> tuple[Table, list[Table]]:
    """Find the distribution and the duals, as `check_correlated` takes them."""
    A, B = game.payoffs
    cells = np.arange(A.numerators.size).reshape(game.shape)
    incentives = [*_incentives(A, cells), *_incentives(B.T, cells.T)]
    polyhedron = Polyhedron(
        cells.size, [(gains, 0) for gains in incentives], [([1] * cells.size, 1)], degenerate=True
    )
    totals = A + B
    lowest = Fraction(int(totals.numerators.min()), totals.denominator)
    best = polyhedron.maximise([total - lowest for row in totals.tolist() for total in row])
    duals = iter(best.duals)
    prices: list[Table] = [
        [[exact.ZERO if told == instead else next(duals) for instead in range(size)] for told in range(size)]
        for size in game.shape
    ]
    return [[best.point[cell] for cell in row] for row in cells.tolist()], prices


def _incentives(payoffs: Payoffs, cells: np.ndarray) -> Iterator[dict[int, Fraction]]:
    """Yield, for each two rows, what the player gains in each cell by playing one when told the other."""
    rows = payoffs.tolist()
    for told, instead in permutations(range(len(rows)), 2):
        yield {cell: new - old for cell, new, old in zip(cells[told].tolist(), rows[instead], rows[told])}
