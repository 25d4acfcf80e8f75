import numpy as np
import pytest

from matrixgames.solvers.lp.compiled_simplex import minimax


@pytest.mark.parametrize("levels", [2, 3, 7, 10**9])
def test_the_mixes_guarantee_the_same_value_even_with_ties(levels):
    random = np.random.default_rng(levels)
    for _ in range(500):
        m, n = random.integers(1, 15, 2)
        A = random.integers(0, levels, (m, n)) / levels
        row, column = np.empty(m), np.empty(n)
        lower, upper = minimax(A, row, column)
        assert min(*row, *column) >= 0
        assert np.allclose([row.sum(), column.sum()], 1, rtol=0, atol=1e-14)
        assert np.allclose([(row @ A).min(), (A @ column).max()], [lower, upper], rtol=0, atol=1e-14)
        assert upper - lower < 1e-12
