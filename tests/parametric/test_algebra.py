from fractions import Fraction

import pytest
from flint import fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from matrixgames.core import formula, notation
from matrixgames.core.formula import evaluate
from matrixgames.core.linear_algebra import null_vector
from matrixgames.core.polynomials import Inequality, Quotient, ring
from matrixgames.core.printer import to_text
from matrixgames.core.roots import Interval, Root, between, nonnegative, roots

WIDE = Fraction(-100), Fraction(100)
POWERS = st.tuples(st.integers(0, 2), st.integers(0, 1))
POLYNOMIALS = st.dictionaries(POWERS, st.integers(-4, 4), max_size=3).map(ring(2).from_dict)


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=7).map(fmpz_poly).filter(bool))
def test_roots_are_those_that_arb_finds_and_are_read_back_from_their_text(polynomial):
    found = roots(polynomial, *WIDE)
    expected = sorted(float(root.real) for root, _ in polynomial.complex_roots() if root.imag == 0)
    assert list(map(float, found)) == pytest.approx(expected)
    assert [notation.read_real(notation.write_real(root, "x"), "x") for root in found] == found


@given(st.integers(1, 9), st.integers(-20, 20), st.integers(-20, 20))
def test_a_surd_is_its_root(a, b, c):
    for root in roots(fmpz_poly([c, b, a]), *WIDE):
        if isinstance(root, Root):
            assert eval(to_text(notation.surd(root)), {"sqrt": lambda n: n**0.5}) == pytest.approx(
                float(root)
            )


def test_roots_that_floats_cannot_tell_apart():
    x = fmpz_poly([0, 1])
    low, high = roots((10**30 * (x - 1)) ** 2 - 2, *WIDE)
    assert low < 1 < high and low != high and low < between(low, high) < high
    assert notation.read_real(notation.write_real(high, "x"), "x") == high
    assert roots(x**2 - 2, *WIDE)[1] == roots(x**4 - 4, Fraction(1), Fraction(3, 2))[0]


def test_a_double_root_ends_no_interval_and_makes_none():
    (x,) = ring(1).gens()
    assert nonnegative([x * (x - 1) ** 2], Interval(*WIDE)) == [(0, 100)]
    assert nonnegative([-((x - 1) ** 2)], Interval(*WIDE)) == []


@given(POLYNOMIALS, POLYNOMIALS, POLYNOMIALS.filter(bool), st.integers(-3, 3))
def test_a_formula_means_the_same_to_the_checker_and_in_a_cell(first, second, bottom, place):
    quotient, names = Quotient.of(first * second, bottom), ("x1", "cost")
    text = notation.write(quotient, names, (Fraction(place), Fraction(1)))
    point = Fraction(17, 13), Fraction(-29, 11)
    assert notation.read(text, names) == quotient
    assert evaluate(formula.parse(text, names), dict(zip(names, point))) == quotient.at(point)


@given(POLYNOMIALS.filter(lambda polynomial: polynomial.total_degree() > 0), st.booleans())
def test_an_inequality_is_read_back(polynomial, strict):
    text = notation.write_inequality(Inequality(polynomial, strict), "xy")
    read = notation.read_inequality(text, ("x", "y"))
    assert (read.polynomial * polynomial.content(), read.strict) == (polynomial, strict)


@pytest.mark.parametrize("text", ["1/2 + x", "1 + x/2", "1/2*x", "x/2/3", "(1/2)", "y", "x/0", ""])
def test_text_that_could_be_misread_is_refused(text):
    with pytest.raises(ValueError):
        notation.read(text, ("x",))


@given(POLYNOMIALS, POLYNOMIALS, POLYNOMIALS, POLYNOMIALS)
def test_the_null_vector_solves_its_equations(a, b, c, d):
    one = ring(2).constant(1)
    rows = [[a, one * 10**20, b * 0], [c, d, b * b + 1]]
    vector = null_vector(rows, ring(2))
    assert vector[0] and not any(sum(p * q for p, q in zip(row, vector)) for row in rows)
