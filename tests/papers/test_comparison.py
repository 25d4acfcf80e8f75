from fractions import Fraction as F

import pytest

from matrixgames.papers.comparison import (
    Erratum,
    Implied,
    OurOptimum,
    Printed,
    Timing,
    compare,
    differences,
    load,
)
from matrixgames.papers.slides_square import most_alike_by_constraints, most_alike_by_rules


@pytest.mark.parametrize(
    ("published", "computed", "right", "status"),
    [
        ("-16/102", F(-8, 51), None, "match"),
        ("0.902", F(101, 112), None, "match"),
        ("0.1428", F(1, 7), None, "truncated"),
        ("0.1430", F(1, 7), None, "mismatch"),
        ("0.500", F(27, 50), None, "mismatch"),
        ("5/9", F(1, 18), None, "mismatch"),
        ("5/9", F(1, 18), "1/18", "erratum"),
        ("5/9", F(1, 17), "1/18", "mismatch"),
        ("1/18", F(1, 18), "1/18", "mismatch"),
        ("-2 <= v <= 0", F(-4), None, "mismatch"),
        ("unknown", 808, None, "improved"),
        ("unknown", "808 to 816", None, "mismatch"),
        ("theirs", OurOptimum("ours", True, ""), None, "equivalent"),
        ("theirs", OurOptimum("ours", False, ""), None, "mismatch"),
        ("37053", Timing(1.0), None, "not-comparable"),
        ("a constraint", Implied(2, 3), "3", "erratum"),
        ("a constraint", Implied(3, 3), "3", "mismatch"),
        ("1", None, None, "mismatch"),
    ],
)
def test_statuses(published, computed, right, status):
    printed = Printed({"item": published}, {"item": Erratum(right, "cause")} if right else {})
    assert compare("paper", printed, {"item": computed})[0]["status"] == status


@pytest.mark.parametrize(
    ("constraints", "n", "most"),
    [
        ("r - q <= 0 and (n - 1) r - q >= 0", 3, 2),
        ("r - q <= 0 and (n - 1) r - q >= 0", 7, 6),
        ("r - q <= 0 and n*r - q >= 0", 3, 3),
        ("q <= r", 3, 1),
    ],
)
def test_the_neighbours_that_the_model_allows_follow_from_its_constraints(constraints, n, most):
    assert most_alike_by_constraints(constraints, n) == most


def test_the_rules_allow_all_neighbours_to_be_alike():
    assert [most_alike_by_rules(n) for n in (2, 3)] == [2, 3]


def test_faults_of_the_extracted_text_stand_apart_from_the_authors_errors():
    rows = []
    for paper in ("slides", "nim"):
        printed = load(paper)
        right = {item: erratum.right for item, erratum in printed.errata.items()}
        rows += compare(paper, printed, printed.figures | right)
    authors, extracted = ([group[0]["item"] for group in groups] for groups in differences(rows).values())
    assert extracted == [
        "square, n = 3, matrix columns",
        "poker, payments, deal 0 1",
        "Table 6, unprimed, play 9, P1",
    ]
    assert {"poker, value", "conclusion, v"} < set(authors)
