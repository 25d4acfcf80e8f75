import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matrixgames import InputError
from matrixgames.core import exact


@pytest.mark.parametrize(
    "value", [0.1, "0.1", ".1", "1e-1", "1/10", np.float32(0.1), np.float64(0.1), F(1, 10)]
)
def test_a_tenth_is_a_tenth(value):
    assert exact.number(value) == F(1, 10)


@pytest.mark.parametrize(
    "value", ["", "1/0", "1e999999999999", "1e5001", "one", math.nan, math.inf, None, 1j]
)
def test_refused(value):
    with pytest.raises(InputError):
        exact.number(value)


def test_numbers_past_pythons_limit_on_digits():
    huge = F(7**9000, 11**8000)
    assert exact.from_text(exact.to_text(huge)) == huge
    assert exact.shortened(huge).endswith("[8332 digits]")
    assert exact.to_decimal(F(10**400, 7)) == "1.42857e+399"


@given(st.fractions(), st.integers(-400, 400))
def test_bounds_are_rounded_outwards(fraction, exponent):
    value = fraction * F(10) ** exponent
    assert exact.round_down(value) <= value <= exact.round_up(value)


@given(
    st.lists(st.integers(-50, 50), min_size=1, max_size=6), st.integers(0, 50), st.sampled_from([1, 6**900])
)
def test_long_weights_give_fractions_in_lowest_terms(parts, offset, factor):
    weights = [part and factor * (part * 3**exact.LONG_BITS + offset) for part in parts]
    if total := sum(weights):
        expected = [F(weight, total).as_integer_ratio() for weight in weights]
        assert [share.as_integer_ratio() for share in exact.normalised(weights)] == expected
