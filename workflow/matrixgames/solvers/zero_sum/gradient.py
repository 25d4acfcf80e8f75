"""A rough answer to a large dense game, by primal-dual gradient steps in single precision.

The steps are those of Lu and Yang's restarted, reflected Halpern PDHG. They converge quickly only where
no few directions dominate the matrix, so that is tested first.
"""

import numpy as np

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
