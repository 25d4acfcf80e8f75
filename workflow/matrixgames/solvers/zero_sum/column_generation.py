"""Solve a large zero-sum matrix game on a working set of its strategies (row and column generation).

Each round solves the game that is restricted to the working set, by the self-dual simplex method from the
last basis. Strategies that do better against that solution then join the set. When there are none, the
solution is optimal in the whole game.

The first working set holds the strategies with the highest scores. A score is a strategy's rough probability
if it seems to be played, and otherwise minus its disadvantage. In a game like a random one, a short run of a
first-order method gives scores that nearly name the optimal basis.
"""

import numpy as np

from matrixgames.solvers.lp.programs import Point
from matrixgames.solvers.lp.self_dual import Dictionary, FloatMatrix

ROUNDS = 40
TOLERANCE = 1e-11  # a smaller gain, as a share of the payoffs' spread, is taken for rounding
PIVOTS = 3  # for each row and column of the working set; a longer path is taken to be lost in rounding

GRADIENT_STEPS = 150
FIRST_RESTART = 10  # steps; each later run is twice as long
# How far the largest singular value may exceed that of a random matrix with entries of the same size.
SPECTRAL_EXCESS = 1.8


def solve(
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
    if not (dictionary.optimise(PIVOTS * (m + n)) and np.isfinite(dictionary.values).all()):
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
