"""A constant-sum matrix game as a linear program. Its methods are those of `TreeProgram`."""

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
from matrixgames.solvers.lp.programs import Basis, Dense, Point, Program, matrix_program
from matrixgames.solvers.lp.tableau import SMALL
from matrixgames.solvers.zero_sum import column_generation

# Floating-point answers to zero-sum matrix games: the shortcuts first, then the general methods.

GAP = 1e-9  # the widest gap between the bounds that counts as solved, as a share of the payoff range
LOPSIDED = 20  # from this ratio of the sides on, almost all strategies of one player are useless
LARGE = 30  # from this many strategies on each side, the shortcuts pay
MEDIUM = 200  # from this many, pivoting on a dense tableau is quicker than HiGHS, unless ties abound
HUGE = 600  # and from this many, the interior point method is quicker than either
TIED = 16  # distinct payoffs; with no more than so many, ties abound
PIVOTS = 5  # for each strategy of the smaller side; a simplex method that needs more has stalled
SPARSE = 0.05  # below this share of non-zero entries, the sparse simplex method of HiGHS is quickest
UNEVEN = 1e6  # where rows or columns differ in size by more, HiGHS alone can stall or end on a wrong basis


def search(A: np.ndarray, pyomo: bool) -> Iterator[tuple[str, Point]]:
    """Yield each method's name and point. The caller checks one, and asks for the next if it fails."""
    if pyomo:
        from matrixgames.solvers.lp import highs, models

        yield "lp", highs.solve_linear(models.maximin(moderate(A))).transposed()
        return
    if shortcut := _shortcut(A):
        yield shortcut
    if _suits_dense_pivoting(A) and (vertex := column_generation.solve_whole(A)):
        yield "dense pivoting", vertex
    if min(A.shape) < HUGE or _is_best_left_to_highs(A):
        yield from _simplex(A)
    yield from _interior(A)


def from_the_interior(program: Program) -> Iterator[tuple[str, Point]]:
    """Yield an interior point, which is enough for bounds, and then a vertex."""
    from matrixgames.solvers.lp import highs, interior

    point = interior.solve(program)
    yield "interior point", point
    yield "interior point", highs.crossover(program, point)


def _simplex(A: np.ndarray) -> Iterator[tuple[str, Point]]:
    from matrixgames.solvers.lp import highs

    progress.report("simplex method on {:,} x {:,}".format(*A.shape))
    scaled, pivots = moderate(A), PIVOTS * (min(A.shape) + 100)
    units = _units(scaled)
    if _is_uneven(units) and (vertex := highs.bulk_maximin(scaled, pivots, units)):
        yield "balanced simplex", vertex.transposed()
    if vertex := highs.bulk_maximin(scaled, pivots):
        yield "simplex", vertex.transposed()


def _interior(A: np.ndarray) -> Iterator[tuple[str, Point]]:
    m, n = A.shape
    if m < n:  # the work grows with the cube of the number of columns
        yield from ((method, point.transposed()) for method, point in _interior(-A.T))
        return
    yield from from_the_interior(Program(Dense(1 + (A - A.min()) / (np.ptp(A) or 1)), [1] * m, [1] * n))


def _suits_dense_pivoting(A: np.ndarray) -> bool:
    is_medium = min(A.shape) >= MEDIUM and max(A.shape) < HUGE
    return is_medium and len(np.unique(_some_rows(A))) > TIED and not _is_best_left_to_highs(A)


def _is_best_left_to_highs(A: np.ndarray) -> bool:
    return _is_sparse(A) or _is_uneven(_units(moderate(A)))


def _some_rows(A: np.ndarray) -> np.ndarray:
    return A[:: 1 + len(A) // 32]


def _is_sparse(A: np.ndarray) -> bool:
    return bool((_some_rows(A) != 0).mean() < SPARSE)


def _is_uneven(units: tuple[np.ndarray, np.ndarray]) -> bool:
    return any(own.max() > UNEVEN * own.min() for own in units)


def _units(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find a size for each row and each column. Divided by these, the largest entry of each is about 1."""

    def largest(sizes: np.ndarray, axis: int) -> np.ndarray:
        found = sizes.max(axis=axis)
        return np.where(found > 0, found, found.max() or 1)

    sizes = np.abs(A)
    columns = largest(sizes / largest(sizes, 1)[:, None], 0)
    return largest(sizes / columns, 1), columns


def moderate(A: np.ndarray) -> np.ndarray:
    """Shift and scale a game so that typical entries are near 1, and none is above 1e12.

    HiGHS drops tiny entries and rejects huge ones.
    """
    low, high = A.min(), A.max()
    offset = min(max(low, 0), high)
    sizes = np.abs(A.ravel()[:: 1 + A.size // 997] - offset)
    typical = np.median(sizes[sizes > 0]) if sizes.any() else 0
    return (A - offset) / (max(typical, 1e-12 * (high - low)) or 1)


def _shortcut(A: np.ndarray) -> tuple[str, Point] | None:
    """Solve the game on a working set of strategies. Return None where that does not suit it."""
    is_lopsided = max(A.shape) >= LOPSIDED * min(A.shape)
    if not is_lopsided and (min(A.shape) < LARGE or _is_sparse(A)):
        return None
    if not is_lopsided and (scores := column_generation.rough_scores(A)):
        method, point = "gradient and pivoting", column_generation.solve(A, *scores)
    else:
        # Where a few directions dominate the matrix, a few strategies often suffice.
        most = None if is_lopsided else LARGE
        method, point = (
            "column generation",
            column_generation.solve(A, *column_generation.first_scores(A), most),
        )
    return (method, point) if point else None


def solve_in_floats(A: np.ndarray, pyomo: bool) -> tuple[str, np.ndarray, np.ndarray, float, float] | None:
    """Return the method, the strategies, and bounds from the whole matrix that hold in spite of rounding.

    Return None if the bounds cannot be brought within GAP, or the entries are too extreme to try.
    """
    low, high = float(A.min()), float(A.max())
    if not 1e-15 < high - low < 1e15:  # also if an entry is not finite
        return None
    for method, point in search(A, pyomo):
        x, y = np.maximum(point.row, 0), np.maximum(point.column, 0)
        if not (0 < x.sum() < math.inf and 0 < y.sum() < math.inf):
            continue
        x, y = x / x.sum(), y / y.sum()
        # A sum of k products is off by at most k roundings, and so is the sum of the probabilities.
        terms = max(np.count_nonzero(x), np.count_nonzero(y)) + 4
        rounding = terms * np.finfo(float).eps * max(high, -low)
        lower, upper = float((x @ A).min() - rounding), float(column_generation.times(A, y).max() + rounding)
        if upper - lower < GAP * (high - low):
            return method, x, y, lower, upper
    return None


SLOW = 1_000_000  # from so many payoffs on, the first answer may take a second
BOOSTED_CELLS = 100_000  # in a larger matrix, setting up a long tableau costs more than many exact pivots


@dataclass(frozen=True)
class MatrixProgram:
    game: MatrixGame

    @property
    def payoff_count(self) -> int:
        return self.game.A.numerators.size

    @property
    def is_slow(self) -> bool:
        return self.payoff_count >= SLOW

    @property
    def payoff_range(self) -> Fraction:
        return self.game.A.range

    def program(self) -> Program:
        return matrix_program(self.game.A)

    def search(self, pyomo: bool) -> Iterator[tuple[str, "MatrixProgram", Point]]:
        return ((method, self, point) for method, point in search(self.game.A.floats(), pyomo))

    def point(self, plans: Sequence[np.ndarray]) -> Point:
        return Point(row=plans[0][1:], column=plans[1][1:])  # a plan starts with the empty sequence

    def profile(self, duals: list[int], values: list[int]) -> Profile:
        return exact.normalised(duals), exact.normalised(values)

    def rounded(self, point: Point) -> Profile:
        return self.profile(*point.integer_weights())

    def repaired(self, basis: Basis) -> Profile:
        program, (m, n) = self.program(), self.game.shape
        if not SMALL < self.payoff_count <= BOOSTED_CELLS:
            return self.profile(*exact_simplex.solution(program, exact_simplex.optimal_basis(program, basis)))
        positive = program.M.entries.astype(object)
        level = replace(program, M=Dense(positive + positive.max()))  # the same bases, and no tiny entry
        best = boosting.mended(level, basis, range(m), range(n))
        return self.profile(best.duals.weights(m), best.values.weights(n))
