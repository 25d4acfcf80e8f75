"""The files in data/cases/saved behave as their records say."""

import json
from fractions import Fraction as F

import pytest

from helpers import DATA, cases


def is_right(case, status, output):
    if status:
        return False
    answer = json.loads(output)
    if "value" in case:
        return answer["value"] is not None and F(answer["value"]) == F(case["value"])
    return {tuple(one["payoffs"]) for one in answer["equilibria"]} == set(map(tuple, case["payoff_pairs"]))


@pytest.mark.parametrize(
    "case", cases("saved-files") + cases("more-saved-files"), ids=lambda case: case["file"]
)
def test_a_saved_file(cli, case):
    command = ["solve", DATA / "cases" / case["file"], *(f"--set={one}" for one in case["set"])]
    status, output, errors = cli(*command, "--all", "--json", *case["options"])
    if status == 2:
        assert case["or_refusal"] in errors.rpartition(case["file"])[2]
        return
    assert is_right(case, status, output)
    status, output, errors = cli(*command, "--all", "--json")
    if case["without"] == "flagged":
        assert case.get("mentions", " ".join(case["options"])) in errors.replace(case["file"], "")
    elif case["without"] == "right":
        assert is_right(case, status, output)
    if "never_says" in case:
        assert case["never_says"] not in cli(*command)[1]
