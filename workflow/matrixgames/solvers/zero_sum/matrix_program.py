"""Solve a zero-sum matrix game in floating point, by the method that suits its shape and its payoffs.

The row player's optimal strategy x and the column player's y solve a linear program and its dual:

    maximise v  subject to  x A >= v,  sum(x) = 1,  x >= 0
    minimise w  subject to  A y <= w,  sum(y) = 1,  y >= 0

`search` tries column generation, then HiGHS's simplex method, then an interior point method.
`MatrixProgram` adds what `recovery` needs to make the answer exact.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.lp import boosting, exact_simplex
from matrixgames.solvers.lp.programs import Basis, Dense, Point, Program
from matrixgames.solvers.lp.tableau import SMALL
from matrixgames.solvers.zero_sum import column_generation

GAP = 1e-9  # the widest gap between the bounds that counts as solved, as a share of the payoff range
LOPSIDED = 20  # from this ratio of the sides on, almost all strategies of one player are useless
LARGE = 30  # from this many strategies on each side, column generation pays
HUGE = 600  # and from this many, the interior point method is quicker than the simplex method
PIVOTS = 5  # for each strategy of the smaller side; a simplex method that needs more has stalled
SPARSE = 0.05  # below this share of non-zero entries, the sparse simplex method of HiGHS is quickest
UNEVEN = 1e6  # where rows or columns differ in size by more, HiGHS alone can stall or end on a wrong basis
SLOW_CELLS = 1_000_000  # from so many payoffs on, the first answer may take a second
BOOSTED_CELLS = 100_000  # in a larger matrix, setting up precision boosting costs more than many exact pivots


@dataclass(frozen=True)
class MatrixProgram:
    """A constant-sum matrix game as a linear program. `TreeProgram` has the same methods for a tree."""

    game: MatrixGame

    @property
    def payoff_count(self) -> int:
        return self.game.A.numerators.size

    @property
    def is_slow(self) -> bool:
        """Whether a user with a time limit would wait noticeably for the first answer."""
        return self.payoff_count >= SLOW_CELLS

    @property
    def payoff_range(self) -> Fraction:
        return self.game.A.range

    def program(self) -> Program:
        """The program in integers."""
        return Program.of_game(self.game.A)

    def search(self, pyomo: bool) -> Iterator[tuple[str, Point]]:
        """Yield the name and the solution of each floating-point method in turn."""
        return search(self.game.A.floats(), pyomo)

    def point(self, plans: Sequence[np.ndarray]) -> Point:
        """The point that stands for both players' realisation plans, which start with the empty sequence."""
        return Point(row=plans[0][1:], column=plans[1][1:])

    def profile(self, duals: list[int], values: list[int]) -> Profile:
        """The strategies that an exact solution stands for."""
        return exact.normalised(duals), exact.normalised(values)

    def rounded(self, point: Point) -> Profile:
        """Exact strategies close to those that a point in floats stands for."""
        return self.profile(*point.integer_weights())

    def repaired(self, basis: Basis) -> Profile:
        """Optimal strategies, from a basis that is known to be wrong."""
        program, (m, n) = self.program(), self.game.shape
        if SMALL < self.payoff_count <= BOOSTED_CELLS:
            positive = program.M.entries.astype(object)
            shifted = replace(program, M=Dense(positive + positive.max()))  # the same bases, no tiny entry
            _, (y, _), (x, _) = boosting.boost(shifted, basis, range(m), range(n))
            return self.profile([x.get(i, 0) for i in range(m)], [y.get(j, 0) for j in range(n)])
        return self.profile(*exact_simplex.weights(program, exact_simplex.optimal_basis(program, basis)))


def solve_in_floats(A: np.ndarray, pyomo: bool) -> tuple[str, np.ndarray, np.ndarray, float, float] | None:
    """Return the method, both strategies, and bounds on the value that hold in spite of rounding.

    Return None if the bounds cannot be brought within GAP, or the entries are too extreme to try.

    The bounds min(x A) and max(A y) are moved outwards by (k + 4) 2u M. Here k is the size of the larger
    support, M the largest size of a payoff, and u = 2^-53 the unit roundoff. To first order, a sum of k
    products is off by at most k u M in any order of summation. Probabilities that were divided by their
    rounded sum add up to 1 within k u, which costs another k u M. The remaining 8 u M covers the rounding
    of the payoffs to floats, that of the last subtraction, and the terms of second order.
    """
    low, high = float(A.min()), float(A.max())
    if not 1e-15 < high - low < 1e15:  # also if an entry is not finite
        return None
    for method, point in search(A, pyomo):
        x, y = np.maximum(point.row, 0), np.maximum(point.column, 0)
        if not (0 < x.sum() < math.inf and 0 < y.sum() < math.inf):
            continue
        x, y = x / x.sum(), y / y.sum()
        k = max(np.count_nonzero(x), np.count_nonzero(y))
        rounding = (k + 4) * np.finfo(float).eps * max(high, -low)
        lower = float((x @ A).min() - rounding)
        upper = float(column_generation.payoffs_against(A, y).max() + rounding)
        if upper - lower < GAP * (high - low):
            return method, x, y, lower, upper
    return None


def search(A: np.ndarray, pyomo: bool) -> Iterator[tuple[str, Point]]:
    """Yield each method's name and solution. The caller checks one, and asks for the next if it fails."""
    if pyomo:
        yield from (("lp", point) for point in _textbook_programs(moderate(A)))
        return
    if solution := _on_a_working_set(A):
        yield solution
    if min(A.shape) < HUGE or _is_sparse(A) or _is_uneven(_units(moderate(A))):
        yield from _simplex(A)
    yield from (("interior point", point) for point in _interior(A))


def moderate(A: np.ndarray) -> np.ndarray:
    """Shift and scale a game for HiGHS, so that typical entries are near 1 and none is above 1e12."""
    low, high = A.min(), A.max()
    offset = min(max(low, 0), high)  # the number between the payoffs that is nearest to 0
    sizes = np.abs(A.ravel()[:: 1 + A.size // 997] - offset)  # of about a thousand entries
    typical = np.median(sizes[sizes > 0]) if sizes.any() else 0
    return (A - offset) / (max(typical, 1e-12 * (high - low)) or 1)


def _textbook_programs(A: np.ndarray) -> Iterator[Point]:
    """Solve each player's Pyomo model. Either one's duals are the other player's strategy.

    The model with fewer constraints comes first, since its bases are smaller.
    """
    from matrixgames.solvers.lp import highs, models

    m, n = A.shape
    for player in (0, 1) if n <= m else (1, 0):
        if player == 0:
            yield highs.solve_linear(models.maximin(A.tolist()), n, m).transposed()
        else:
            yield highs.solve_linear(models.minimax(A.tolist()), m, n)


def _on_a_working_set(A: np.ndarray) -> tuple[str, Point] | None:
    """Solve the game by column generation, or return None where that does not suit it."""
    is_lopsided = max(A.shape) >= LOPSIDED * min(A.shape)
    if not is_lopsided and (min(A.shape) < LARGE or _is_sparse(A)):
        return None
    if not is_lopsided and (scores := column_generation.gradient_scores(A)):
        method, point = "gradient and pivoting", column_generation.solve(A, *scores)
    else:
        # Where a few directions dominate the matrix, a few strategies often suffice.
        largest_support = None if is_lopsided else LARGE
        scores = column_generation.uniform_scores(A)
        method, point = "column generation", column_generation.solve(A, *scores, largest_support)
    return (method, point) if point else None


def _simplex(A: np.ndarray) -> Iterator[tuple[str, Point]]:
    from matrixgames.solvers.lp import highs

    progress.report(f"simplex method on {A.shape[0]:,} x {A.shape[1]:,}")
    scaled, pivots = moderate(A), PIVOTS * (min(A.shape) + 100)
    units = _units(scaled)
    if _is_uneven(units) and (vertex := highs.bulk_maximin(scaled, pivots, units)):
        yield "balanced simplex", vertex.transposed()
    if vertex := highs.bulk_maximin(scaled, pivots):
        yield "simplex", vertex.transposed()


def _interior(A: np.ndarray) -> Iterator[Point]:
    from matrixgames.solvers.lp import interior

    m, n = A.shape
    if m < n:  # the work grows with the cube of the number of columns, so exchange the players
        return (point.transposed() for point in _interior(-A.T))
    positive = 1 + (A - A.min()) / (np.ptp(A) or 1)
    return interior.point_then_vertex(Program(Dense(positive), [1] * m, [1] * n))


def _is_sparse(A: np.ndarray) -> bool:
    some_rows = A[:: 1 + len(A) // 32]
    return bool((some_rows != 0).mean() < SPARSE)


def _is_uneven(units: tuple[np.ndarray, np.ndarray]) -> bool:
    return any(sizes.max() > UNEVEN * sizes.min() for sizes in units)


def _units(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Equilibrate A: divided by these sizes, the largest entry of each row and each column is about 1."""

    def largest(sizes: np.ndarray, axis: int) -> np.ndarray:
        maxima = sizes.max(axis=axis)
        return np.where(maxima > 0, maxima, maxima.max() or 1)

    sizes = np.abs(A)
    column_units = largest(sizes / largest(sizes, 1)[:, None], 0)
    return largest(sizes / column_units, 1), column_units
