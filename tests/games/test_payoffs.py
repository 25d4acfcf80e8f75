import random

import numpy as np
import pytest

from matrixgames.games.matrices.payoffs import product


@pytest.mark.parametrize("entry_bits", [0, 1, 14, 15, 16, 30, 31, 32, 60, 200])
@pytest.mark.parametrize("weight_bits", [1, 26, 27, 31, 32, 64, 500])
def test_product_is_exact_on_every_route(entry_bits, weight_bits):
    draw = random.Random(0)
    top, heavy = 2**entry_bits - 1, 2**weight_bits - 1
    rows = [[top] * 63, [-top] * 63, *([draw.randint(-top, top) for _ in range(63)] for _ in range(70))]
    matrix = np.array(rows, dtype=object if entry_bits > 60 else np.int64)
    for weights in ([heavy] * 63, [draw.randint(-heavy, heavy) for _ in range(63)], [0] * 63):
        assert product(matrix, weights) == [sum(a * w for a, w in zip(row, weights)) for row in rows]
