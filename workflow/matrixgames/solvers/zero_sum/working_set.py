"""Solve a large game on its promising rows and columns, adding any that the whole game prefers."""

import numpy as np

from matrixgames.solvers.lp.vertex import Point
from matrixgames.solvers.zero_sum import homotopy

ROUNDS = 40
TOLERANCE = 1e-11


def first_scores(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scores, as in `gradient.rough_scores`, from how each strategy does against uniform play."""
    m, n = A.shape
    gains, losses = A @ np.full(n, 1 / n), np.full(m, 1 / m) @ A
    return gains - gains.max(), losses.min() - losses


def solve(
    A: np.ndarray, row_scores: np.ndarray, column_scores: np.ndarray, most: int | None = None
) -> Point | None:
    """None if pivoting breaks down, or if more than `most` strategies of a player turn out to be needed."""
    k = max(1, min(*A.shape, int((row_scores > 0).sum() + (column_scores > 0).sum()) // 2))
    spare = most or max(k // 3, min(2 * min(A.shape), 100))
    rows, columns = _highest(row_scores, k + spare), _highest(column_scores, k + spare)
    start = np.abs(np.r_[column_scores, row_scores])
    for _ in range(ROUNDS):
        vertex = homotopy.finish(A, rows, columns, k, start)
        if not (vertex and vertex.basis and vertex.row.sum() > 0 and vertex.column.sum() > 0):
            return None
        x, y = vertex.row / vertex.row.sum(), vertex.column / vertex.column.sum()
        gains, losses = times(A, y), times(A.T, x)
        row_excess, column_excess = gains - gains[rows].max(), losses[columns].min() - losses
        reach = max(np.ptp(gains), np.ptp(losses))
        if max(row_excess.max(), column_excess.max()) <= TOLERANCE * reach:
            return vertex
        k = len(vertex.basis.rows)
        if most and (k > most or max(len(rows), len(columns)) > 5 * most):
            return None
        rows = _grown(vertex.basis.rows, rows, row_excess, spare)
        columns = _grown(vertex.basis.columns, columns, column_excess, spare)
        start = np.abs(np.r_[y, x]) + np.abs(np.r_[column_excess, row_excess]) / (reach * k)
    return None


def solve_whole(A: np.ndarray) -> Point | None:
    """With every strategy in the working set. None if pivoting breaks down."""
    row_scores, column_scores = first_scores(A)
    rows, columns = np.argsort(-row_scores), np.argsort(-column_scores)
    rough = homotopy.finish(A, rows, columns, 1, np.abs(np.r_[column_scores, row_scores]), patience=6)
    if not (rough and rough.basis and rough.basis.rows):
        return None
    # The path is long, so a fresh tableau at its end sheds much rounding.
    rows, columns = (
        np.r_[own, np.setdiff1d(np.arange(size), own)] for own, size in zip(rough.basis, A.shape)
    )
    return homotopy.finish(A, rows, columns, len(rough.basis.rows), np.ones(sum(A.shape)))


def times(A: np.ndarray, mix: np.ndarray) -> np.ndarray:
    support = np.flatnonzero(mix)
    return A[:, support] @ mix[support] if 20 * len(support) < len(mix) else A @ mix


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    chosen = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def _grown(basic: list[int], kept: np.ndarray, excess: np.ndarray, count: int) -> np.ndarray:
    """The basis first, then the rest of the working set and the strategies that beat it most."""
    better = np.flatnonzero(excess > 0)
    return np.r_[basic, np.setdiff1d(np.r_[kept, better[_highest(excess[better], count)]], basic)]
