from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import matrixgames as mg
from matrixgames.games.inputs.decimals import long_decimals
from matrixgames.games.matrices.payoffs import Payoffs


def with_neighbours(floats):
    return np.concatenate([floats, np.nextafter(floats, 0), -np.nextafter(floats, np.inf)])


KINDS = {
    "normal": lambda random, size: random.normal(size=size),
    "of all sizes": lambda random, size: random.normal(size=size) * 10.0 ** random.integers(-9, 20, size),
    "short": lambda random, size: with_neighbours(
        random.integers(10**6, size=size) / 10.0 ** random.integers(12, size=size)
    ),
    "dyadic": lambda random, size: (
        random.integers(2 ** random.integers(1, 54, size)) / 2.0 ** random.integers(40, size=size)
    ),
    "powers": lambda random, size: with_neighbours(
        np.r_[10.0 ** np.arange(-30, 30), 2.0 ** np.arange(-70, 70)]
    ),
    "extreme": lambda random, size: np.array([5e-324, -1.7976931348623157e308, 0.0, -0.0, 0.1]),
    "huge": lambda random, size: np.array([1e30, -3e40]),
}


@pytest.mark.parametrize("size", [2000, pytest.param(100_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
def test_floats_mean_what_repr_prints(kind, size):
    floats = KINDS[kind](np.random.default_rng(0), size)
    found, expected = (
        long_decimals(floats[None]),
        Payoffs.of_fractions([[Fraction(repr(x)) for x in floats.tolist()]]),
    )
    assert (found.denominator, found.numerators.dtype) == (expected.denominator, expected.numerators.dtype)
    assert np.array_equal(found.numerators, expected.numerators)


@pytest.mark.parametrize("dtypes", [["Float32"] * 2, ["float32[pyarrow]"] * 2, ["Float32", "float64"]])
def test_short_floats_of_pandas_are_not_widened(dtypes):
    frame = pd.DataFrame([[0.3, -0.1], [-0.2, 0.1]]).astype(dict(enumerate(dtypes)))
    assert mg.solve(frame).value == mg.solve(mg.game(frame)).value == Fraction(1, 70)
    frame.iloc[0, 0] = None
    with pytest.raises(mg.InputError, match="row 1, column 1"):
        mg.solve(frame)
