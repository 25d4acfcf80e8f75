from fractions import Fraction as F

import pytest

from matrixgames.papers.comparison import Optimum, Printed, Timing, compare


@pytest.mark.parametrize(
    ("published", "computed", "right", "status"),
    [
        ("-16/102", F(-8, 51), None, "match"),
        ("0.902", F(101, 112), None, "match"),
        ("0.1428", F(1, 7), None, "match"),
        ("0.1430", F(1, 7), None, "mismatch"),
        ("0.5", F(27, 50), None, "mismatch"),
        ("5/9", F(1, 18), None, "mismatch"),
        ("5/9", F(1, 18), "1/18", "erratum"),
        ("5/9", F(1, 17), "1/18", "mismatch"),
        ("1/18", F(1, 18), "1/18", "mismatch"),
        ("-2 <= v <= 0", F(-4), None, "mismatch"),
        ("unknown", 808, None, "improved"),
        ("unknown", "808 to 816", None, "mismatch"),
        ("theirs", Optimum("ours", True, ""), None, "equivalent"),
        ("theirs", Optimum("ours", False, ""), None, "mismatch"),
        ("37053", Timing(1.0), None, "not-comparable"),
        ("1", None, None, "mismatch"),
    ],
)
def test_statuses(published, computed, right, status):
    printed = Printed({"item": published}, {"item": (right, "cause")} if right else {})
    assert compare("paper", printed, {"item": computed})[0]["status"] == status
