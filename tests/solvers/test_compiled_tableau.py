import numpy as np
import pytest

from matrixgames.solvers.lp import compiled_simplex
from matrixgames.solvers.lp.tableau import Tableau


@pytest.mark.parametrize("a", [3, 2**27 + 1, 2**49 - 2])
def test_a_cross_product_survives_cancellation(a):
    assert compiled_simplex.cross(*map(float, (a, a, a - 1, a + 1))) == 1


@pytest.mark.parametrize("size", [1, 2**12, 2**23, 2**44])
def test_pivots_are_exact_until_they_say_otherwise(size):
    """Rows that are nearly alike make long products cancel."""
    random, exact_pivots = np.random.default_rng(0), 0
    for _ in range(40):
        M = random.integers(1, size + 1, 4) + random.integers(3, size=(5, 4))
        plain = Tableau.at_origin(M.tolist(), [*range(4)], [*range(4, 9)], [-1] * 4)
        T, labels = np.array(plain.rows, dtype=float).T.copy(), (np.arange(4, 9), np.arange(4))
        for s in random.integers(4, size=8).tolist():
            r, old = plain.leaving(s), float(plain.determinant)
            assert compiled_simplex.leaving(T, *labels, s) == r
            plain = plain.pivot(r, s)
            divisor = compiled_simplex.pivot(T, *labels, old, r, s, True)
            if max(abs(entry) for row in plain.rows for entry in row) >= compiled_simplex.LIMIT:
                assert not divisor
                break
            assert (T.T.tolist(), divisor) == (plain.rows, plain.determinant)
            exact_pivots += 1
    assert exact_pivots > 100
