"""Whether a printed figure is right."""

from fractions import Fraction as F

import pytest

from matrixgames.tables.cells import Bounds, shown
from matrixgames.tables.comparison import as_printed, status_of

TINY = F(1, 10**10)


@pytest.mark.parametrize(
    ("printed", "computed", "status"),
    [
        ("2/14", F(1, 7), "match"),
        ("1/7", F(1428571, 10**7), "mismatch"),
        ("1/3", 1 / 3, "match"),
        ("0", F(1, 7), "mismatch"),
        ("0.14", F(1, 7), "match"),
        ("0.140", F(1, 7), "mismatch"),
        ("0.13", F(1, 8), "match"),
        ("0.12", F(1, 8), "match"),
        ("0.500", F(54, 100), "mismatch"),
        ("14%", F(1, 7), "match"),
        ("14.4%", F(1, 7), "mismatch"),
        ("-0.14", F(1, 7), "mismatch"),
        ("1.4E-7", F(1, 7 * 10**6), "match"),
        ("1.5E-7", F(1, 7 * 10**6), "mismatch"),
        ("0.1428", F(1, 7), "truncated"),
        ("-0.666", F(-2, 3), "truncated"),
        ("0.001", F(199, 10**5), "truncated"),
        ("0.1427", F(1, 7), "mismatch"),
        ("0.66", F(2, 3), "mismatch"),
        ("1/2", Bounds(F(1, 2) - TINY, F(1, 2) + TINY), "match"),
        ("0.50000001", Bounds(F(1, 2) - TINY, F(1, 2) + TINY), "mismatch"),
        ("1/2", Bounds(F(-1), F(1)), "undecided"),
        ("1.73", Bounds(F(166, 100), F(1726, 1000)), "undecided"),
        ("1.7", Bounds(F(166, 100), F(1726, 1000)), "match"),
        ("2", Bounds(F(-1), F(1)), "mismatch"),
        ("Exact", "exact", "match"),
        ("yes", "true", "match"),
        ("1", None, "mismatch"),
    ],
)
def test_statuses(printed, computed, status):
    assert status_of(printed, None, computed) == status


@pytest.mark.parametrize(
    ("printed", "corrected", "status"),
    [("1/2", "1/3", "match"), ("1/3", "50%", "erratum"), ("1/3", "1/4", "mismatch")],
)
def test_a_correction_counts_only_where_the_figure_is_wrong(printed, corrected, status):
    assert status_of(printed, corrected, F(1, 2)) == status


@pytest.mark.parametrize(
    ("computed", "printed", "text"),
    [
        (F(1, 7), "0.1428", "0.1429"),
        (F(1, 7), "14.0%", "14.3%"),
        (F(1, 7), "1/6", "1/7"),
        (Bounds(F(1, 7), F(1, 6)), "0.15", "0.14 to 0.17"),
    ],
)
def test_the_computed_figure_has_the_printed_digits(computed, printed, text):
    assert as_printed(computed, printed) == text


@pytest.mark.parametrize(
    ("cell", "places", "text"),
    [
        (F(1005, 1000), 2, "1.01"),  # the float 1.005 is below the half
        (F(-1, 1000), 2, "0.00"),
        (F(-5, 2), 0, "-3"),
        (F(1, 3), 25, "0." + "3" * 25),
        (F(5, 12), None, "5/12"),
        (F(10**30, 3 * 10**30 + 1), None, "0.333333"),
    ],
)
def test_digits_are_rounded_from_the_exact_number(cell, places, text):
    assert shown(cell, places) == text
