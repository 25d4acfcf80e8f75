"""Solve a large game on its promising rows and columns, adding any that the whole game prefers."""

import numpy as np

from matrixgames.solvers.lp.programs import Point
from matrixgames.solvers.lp.self_dual import Dictionary, FloatMatrix

# A rough answer to a large dense game, by primal-dual gradient steps in single precision.
#
# The steps are those of Lu and Yang's restarted, reflected Halpern PDHG. They converge quickly only where
# no few directions dominate the matrix, so that is tested first.

# How far the largest singular value may exceed that of a random matrix with entries of the same size.
DOMINANCE = 1.8
FIRST_RUN = 10
STEPS = 150


@np.errstate(all="ignore")  # a zero or overflowing norm fails the test for dominance
def rough_scores(A: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Score each strategy by its probability if it seems to be played, else by minus its disadvantage.

    None means that the method does not suit the game.
    """
    m, n = A.shape
    # The last row and column hold the multipliers of "the probabilities add up to 1".
    K = np.zeros((m + 1, n + 1), dtype=np.float32)
    np.subtract(A, A[:: 1 + m // 32].mean(), out=K[:m, :n], casting="same_kind")
    typical = float(np.linalg.norm(K.ravel())) * (m**-0.5 + n**-0.5)
    norm = _spectral_norm(K)
    if not 0 < norm < DOMINANCE * typical:
        return None
    K *= np.float32(0.95 / norm)
    K[:m, n], K[m, :n] = -0.5 / m**0.5, -0.5 / n**0.5
    row_drift, column_drift = np.zeros(m + 1, np.float32), np.zeros(n + 1, np.float32)
    row_drift[m], column_drift[n] = 0.5 / n**0.5, 0.5 / m**0.5
    x, x_floor = _uniform(m)
    y, y_floor = _uniform(n)
    run = done = 0
    while done < STEPS:
        run = min(max(2 * run, FIRST_RUN), STEPS - done)
        done += run
        x_anchor, y_anchor = x, y
        for step in range(run):
            x_score = x + K @ y + row_drift
            x_reflected = 2 * np.maximum(x_score, x_floor) - x
            y_score = y - x_reflected @ K - column_drift
            y_reflected = 2 * np.maximum(y_score, y_floor) - y
            x = x_reflected + (x_anchor - x_reflected) / (step + 2)
            y = y_reflected + (y_anchor - y_reflected) / (step + 2)
        x, y = np.maximum(x_score, x_floor), np.maximum(y_score, y_floor)
    return x_score[:m].astype(float), y_score[:n].astype(float)


def _uniform(size: int) -> tuple[np.ndarray, np.ndarray]:
    point, floor = np.full(size + 1, 1 / size, np.float32), np.zeros(size + 1, np.float32)
    point[size], floor[size] = 0, -np.inf
    return point, floor


def _spectral_norm(K: np.ndarray) -> float:
    vector = np.random.default_rng(0).standard_normal(K.shape[1], dtype=np.float32)
    for side in (K, K.T) * 8:
        vector = side @ (vector / np.linalg.norm(vector))
    return float(np.linalg.norm(vector))


ROUNDS = 40
TOLERANCE = 1e-11  # a smaller gain, as a share of the payoffs' spread, is taken for rounding
PIVOTS = 3  # for each row and column of the working set; a longer path is taken to be lost in rounding


def first_scores(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Score each strategy, as `gradient.rough_scores` does, by how it fares against uniform play."""
    m, n = A.shape
    gains, losses = A @ np.full(n, 1 / n), np.full(m, 1 / m) @ A
    return gains - gains.max(), losses.min() - losses


def solve(
    A: np.ndarray, row_scores: np.ndarray, column_scores: np.ndarray, most: int | None = None
) -> Point | None:
    """Solve the game, starting from the strategies with the highest scores.

    Return None if pivoting breaks down, or if more than `most` strategies of a player turn out to be needed.
    """
    seem_played = int((row_scores > 0).sum() + (column_scores > 0).sum())
    k = max(1, min(*A.shape, seem_played // 2))
    spare = most or max(k // 3, min(2 * min(A.shape), 100))
    rows, columns = _highest(row_scores, k + spare), _highest(column_scores, k + spare)
    guess = Point(np.abs(row_scores), np.abs(column_scores))
    for _ in range(ROUNDS):
        vertex = _solve_part(A, rows, columns, k, guess)
        if not (vertex and vertex.basis and vertex.row.sum() > 0 and vertex.column.sum() > 0):
            return None
        x, y = vertex.row / vertex.row.sum(), vertex.column / vertex.column.sum()
        gains, losses = times(A, y), times(A.T, x)
        row_excess, column_excess = gains - gains[rows].max(), losses[columns].min() - losses
        spread = max(np.ptp(gains), np.ptp(losses))
        if max(row_excess.max(), column_excess.max()) <= TOLERANCE * spread:
            return vertex
        k = len(vertex.basis.rows)
        if most and (k > most or max(len(rows), len(columns)) > 5 * most):
            return None
        rows = _grown(vertex.basis.rows, rows, row_excess, spare)
        columns = _grown(vertex.basis.columns, columns, column_excess, spare)
        guess = Point(abs(x) + abs(row_excess) / (spread * k), abs(y) + abs(column_excess) / (spread * k))
    return None


def solve_whole(A: np.ndarray) -> Point | None:
    """Solve the game with every strategy in the working set. Return None if pivoting breaks down."""
    row_scores, column_scores = first_scores(A)
    rows, columns = np.argsort(-row_scores), np.argsort(-column_scores)
    rough = _solve_part(A, rows, columns, 1, Point(abs(row_scores), abs(column_scores)), 2 * PIVOTS)
    if not (rough and rough.basis and rough.basis.rows):
        return None
    # The path is long, so a fresh tableau at its end sheds much rounding.
    rows, columns = (
        np.r_[own, np.setdiff1d(np.arange(size), own)] for own, size in zip(rough.basis, A.shape)
    )
    return _solve_part(
        A, rows, columns, len(rough.basis.rows), Point(np.ones(len(rows)), np.ones(len(columns)))
    )


def times(A: np.ndarray, mix: np.ndarray) -> np.ndarray:
    """The product A @ mix, which reads only the columns in use if they are few."""
    support = np.flatnonzero(mix)
    return A[:, support] @ mix[support] if 20 * len(support) < len(mix) else A @ mix


@np.errstate(all="ignore")
def _solve_part(
    A: np.ndarray, rows: np.ndarray, columns: np.ndarray, k: int, guess: Point, pivots: int = PIVOTS
) -> Point | None:
    """Solve the game on these rows and columns, from the basis of the first k of each.

    `guess` holds each strategy's rough probability if it is among the first k, and else its rough
    disadvantage. Return None if the path breaks down, or takes more `pivots` for each row and column.
    """
    m, n = len(rows), len(columns)
    try:
        T = _tableau(A[np.ix_(rows, columns)], k)
    except np.linalg.LinAlgError:
        return None
    shifts = np.r_[
        guess.column[columns[:k]], guess.row[rows[k:]], guess.row[rows[:k]], guess.column[columns[k:]]
    ]
    shifts += 0.02 * (shifts.mean() or 1) * np.random.default_rng(0).uniform(0.5, 1, m + n)
    basic, nonbasic = np.r_[columns[:k], ~rows[k:]].tolist(), np.r_[~rows[:k], columns[k:]].tolist()
    dictionary = Dictionary(FloatMatrix(T[:m, :n]), np.r_[T[:m, n], T[m, :n]], shifts, basic, nonbasic)
    if not (dictionary.optimise(pivots * (m + n)) and np.isfinite(dictionary.values).all()):
        return None
    basis, row, column = dictionary.basis, np.zeros(A.shape[0]), np.zeros(A.shape[1])
    row[basis.rows] = dictionary.values[m:][np.array(dictionary.nonbasic) < 0]
    column[basis.columns] = dictionary.values[:m][np.array(dictionary.basic) >= 0]
    return Point(row, column, basis)


def _tableau(A: np.ndarray, k: int) -> np.ndarray:
    """The tableau of max sum(y) with P y <= 1 and y >= 0, where P is A moved into [1, 3].

    The first k columns are basic, in place of the slacks of the first k rows.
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
    chosen = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def _grown(basic: list[int], kept: np.ndarray, excess: np.ndarray, count: int) -> np.ndarray:
    """List the basis first, and then the rest of the working set with the strategies that beat it most."""
    better = np.flatnonzero(excess > 0)
    return np.r_[basic, np.setdiff1d(np.r_[kept, better[_highest(excess[better], count)]], basic)]
