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
from matrixgames.solvers.lp import exact_simplex
from matrixgames.solvers.lp.programs import Basis, Dense, Point, Program
from matrixgames.solvers.lp.self_dual import Dictionary, FloatMatrix
from matrixgames.solvers.lp.tableau import SMALL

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
            _, (y, _), (x, _) = exact_simplex.boost(shifted, basis, range(m), range(n))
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
        upper = float(payoffs_against(A, y).max() + rounding)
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
    if not is_lopsided and (scores := gradient_scores(A)):
        method, point = "gradient and pivoting", column_generation(A, *scores)
    else:
        # Where a few directions dominate the matrix, a few strategies often suffice.
        largest_support = None if is_lopsided else LARGE
        scores = uniform_scores(A)
        method, point = "column generation", column_generation(A, *scores, largest_support)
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


# Solve a large zero-sum matrix game on a working set of its strategies (row and column generation).
#
# Each round solves the game that is restricted to the working set, by the self-dual simplex method from the
# last basis. Strategies that do better against that solution then join the set. When there are none, the
# solution is optimal in the whole game.
#
# The first working set holds the strategies with the highest scores. A score is a strategy's rough
# probability if it seems to be played, and otherwise minus its disadvantage. In a game like a random one, a
# short run of a first-order method gives scores that nearly name the optimal basis.

ROUNDS = 40
TOLERANCE = 1e-11  # a smaller gain, as a share of the payoffs' spread, is taken for rounding
WORKING_SET_PIVOTS = (
    3  # for each row and column of the working set; a longer path is taken to be lost in rounding
)

GRADIENT_STEPS = 150
FIRST_RESTART = 10  # steps; each later run is twice as long
# How far the largest singular value may exceed that of a random matrix with entries of the same size.
SPECTRAL_EXCESS = 1.8


def column_generation(
    A: np.ndarray, row_scores: np.ndarray, column_scores: np.ndarray, largest_support: int | None = None
) -> Point | None:
    """Solve the game, starting from the strategies with the highest scores.

    Return None if pivoting breaks down, or if the support turns out to exceed `largest_support`.
    """
    seem_played = int((row_scores > 0).sum() + (column_scores > 0).sum())
    k = max(1, min(*A.shape, seem_played // 2))  # the size of the basis
    batch = largest_support or max(k // 3, min(2 * min(A.shape), 100))  # how many join in each round
    rows, columns = _highest(row_scores, k + batch), _highest(column_scores, k + batch)
    guess = Point(np.abs(row_scores), np.abs(column_scores))
    for _ in range(ROUNDS):
        vertex = _solve_restricted(A, rows, columns, k, guess)
        if not (vertex and vertex.basis and vertex.row.sum() > 0 and vertex.column.sum() > 0):
            return None
        x, y = vertex.row / vertex.row.sum(), vertex.column / vertex.column.sum()
        Ay, xA = payoffs_against(A, y), payoffs_against(A.T, x)
        row_gains, column_gains = Ay - Ay[rows].max(), xA[columns].min() - xA
        spread = max(np.ptp(Ay), np.ptp(xA))
        if max(row_gains.max(), column_gains.max()) <= TOLERANCE * spread:
            return vertex
        k = len(vertex.basis.rows)
        if largest_support and (k > largest_support or max(len(rows), len(columns)) > 5 * largest_support):
            return None
        rows = _grown(vertex.basis.rows, rows, row_gains, batch)
        columns = _grown(vertex.basis.columns, columns, column_gains, batch)
        guess = Point(abs(x) + abs(row_gains) / (spread * k), abs(y) + abs(column_gains) / (spread * k))
    return None


def payoffs_against(A: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Compute A @ y, reading only the columns in the support of y if they are few."""
    support = np.flatnonzero(y)
    return A[:, support] @ y[support] if 20 * len(support) < len(y) else A @ y


def uniform_scores(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Score each row and each column by minus its disadvantage against uniform play."""
    m, n = A.shape
    Ay, xA = A @ np.full(n, 1 / n), np.full(m, 1 / m) @ A
    return Ay - Ay.max(), xA.min() - xA


@np.errstate(all="ignore")  # a zero or overflowing norm fails the test of the spectrum
def gradient_scores(A: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Score each row and each column by primal-dual hybrid gradient (PDHG) steps in single precision.

    The steps seek a saddle point of x K y + p x + q y, where K is A, centred and scaled to a norm under 1.
    Its extra row and column, with p and q, bring in the constraints sum(x) = sum(y) = 1 by free multipliers,
    which are the last entries of y and x. With T for one PDHG step on z = (x, y), step t of a run is

        z <- (t + 1) / (t + 2) * (2 T(z) - z) + 1 / (t + 2) * (z at the start of the run).

    This converges quickly only where no few directions dominate A. Otherwise None is returned.

    Reference: Lu and Yang (2024), "Restarted Halpern PDHG for Linear Programming".
    """
    m, n = A.shape
    K = np.zeros((m + 1, n + 1), dtype=np.float32)
    np.subtract(A, A[:: 1 + m // 32].mean(), out=K[:m, :n], casting="same_kind")
    norm, norm_if_random = _spectral_norm(K), float(np.linalg.norm(K.ravel())) * (m**-0.5 + n**-0.5)
    if not 0 < norm < SPECTRAL_EXCESS * norm_if_random:
        return None
    K *= np.float32(0.95 / norm)
    K[:m, n], K[m, :n] = -0.5 / m**0.5, -0.5 / n**0.5
    p, q = np.zeros(m + 1, np.float32), np.zeros(n + 1, np.float32)
    p[m], q[n] = 0.5 / n**0.5, 0.5 / m**0.5
    (x, x_floor), (y, y_floor) = _uniform_start(m), _uniform_start(n)
    run_length = steps = 0
    while steps < GRADIENT_STEPS:
        run_length = min(max(2 * run_length, FIRST_RESTART), GRADIENT_STEPS - steps)
        steps += run_length
        x_anchor, y_anchor = x, y
        for t in range(run_length):
            x_score = x + K @ y + p  # the gradient step, before it is projected
            x_reflected = 2 * np.maximum(x_score, x_floor) - x
            y_score = y - x_reflected @ K - q
            y_reflected = 2 * np.maximum(y_score, y_floor) - y
            x = x_reflected + (x_anchor - x_reflected) / (t + 2)
            y = y_reflected + (y_anchor - y_reflected) / (t + 2)
        x, y = np.maximum(x_score, x_floor), np.maximum(y_score, y_floor)
    return x_score[:m].astype(float), y_score[:n].astype(float)


def _uniform_start(size: int) -> tuple[np.ndarray, np.ndarray]:
    """The uniform strategy followed by a multiplier of 0, and the lower bound of each entry."""
    point, floor = np.full(size + 1, 1 / size, np.float32), np.zeros(size + 1, np.float32)
    point[size], floor[size] = 0, -np.inf
    return point, floor


def _spectral_norm(K: np.ndarray) -> float:
    """Estimate the largest singular value by the power method."""
    vector = np.random.default_rng(0).standard_normal(K.shape[1], dtype=np.float32)
    for matrix in (K, K.T) * 8:
        vector = matrix @ (vector / np.linalg.norm(vector))
    return float(np.linalg.norm(vector))


@np.errstate(all="ignore")
def _solve_restricted(
    A: np.ndarray, rows: np.ndarray, columns: np.ndarray, k: int, guess: Point
) -> Point | None:
    """Solve the game on these rows and columns, from the basis of the first k of each, or return None.

    At that basis the basic variables are the first k columns and the slacks of the other rows. The nonbasic
    ones are the slacks of the first k rows and the other columns. `guess` has the rough size of each one's
    value or reduced cost. Used as the perturbation, it keeps the self-dual path short.
    """
    m, n = len(rows), len(columns)
    try:
        T = _tableau(A[np.ix_(rows, columns)], k)
    except np.linalg.LinAlgError:
        return None
    basic = np.r_[columns[:k], ~rows[k:]]  # ~i is the label of row i's slack
    nonbasic = np.r_[~rows[:k], columns[k:]]
    by_label = np.r_[guess.column, guess.row[::-1]]  # the negative index ~i counts from the end
    perturbation = by_label[np.r_[basic, nonbasic]]
    perturbation += 0.02 * (perturbation.mean() or 1) * np.random.default_rng(0).uniform(0.5, 1, m + n)
    values = np.r_[T[:m, n], T[m, :n]]
    dictionary = Dictionary(FloatMatrix(T[:m, :n]), values, perturbation, basic.tolist(), nonbasic.tolist())
    if not (dictionary.optimise(WORKING_SET_PIVOTS * (m + n)) and np.isfinite(dictionary.values).all()):
        return None
    basis, x, y = dictionary.basis, np.zeros(A.shape[0]), np.zeros(A.shape[1])
    x[basis.rows] = dictionary.values[m:][np.array(dictionary.nonbasic) < 0]  # the slacks' reduced costs
    y[basis.columns] = dictionary.values[:m][np.array(dictionary.basic) >= 0]
    return Point(x, y, basis)


def _tableau(A: np.ndarray, k: int) -> np.ndarray:
    """The tableau of: maximise sum(y) subject to P y <= 1 and y >= 0, where P is A moved into [1, 3].

    At the origin it is [[P, 1], [-1, 0]]. A block pivot on its first k rows and columns then turns
    [[K, R], [C, D]] into [[K^-1, K^-1 R], [-C K^-1, D - C K^-1 R]].
    """
    m, n = A.shape
    low, high = A.min(), A.max()
    T = np.empty((m + 1, n + 1))
    np.subtract(A, low, out=T[:m, :n])
    T[:m, :n] *= 2 / (high - low or 1)
    T[:m, :n] += 1
    T[:m, n], T[m, :n], T[m, n] = 1, -1, 0
    inverse = np.linalg.inv(T[:k, :k])
    T[:k, :k] = inverse
    T[:k, k:] = inverse @ T[:k, k:]
    T[k:, k:] -= T[k:, :k] @ T[:k, k:]
    T[k:, :k] = T[k:, :k] @ -inverse
    return T


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of so many of the highest scores, the highest first."""
    chosen = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def _grown(support: list[int], working_set: np.ndarray, gains: np.ndarray, count: int) -> np.ndarray:
    """Add so many of the strategies that gain most to the working set, and list the support first."""
    improving = np.flatnonzero(gains > 0)
    joining = improving[_highest(gains[improving], count)]
    return np.r_[support, np.setdiff1d(np.r_[working_set, joining], support)]
