"""The files in data/cases behave as their records say."""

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
        assert (case.get("or_refusal") or case["mentions"]) in errors.rpartition(case["file"])[2]
        return
    assert is_right(case, status, output)
    status, output, errors = cli(*command, "--all", "--json")
    if case["without"] == "flagged" and not is_right(case, status, output):
        assert case.get("mentions", " ".join(case["options"])) in errors.replace(case["file"], "")
    elif case["without"] == "right":
        assert is_right(case, status, output)
    if "never_says" in case:
        assert case["never_says"] not in cli(*command)[1]


@pytest.mark.parametrize("case", cases("unclear-files"), ids=lambda case: case["file"])
def test_an_unclear_file_is_read_right_or_refused(cli, case):
    def solve(*options):
        status, output, errors = cli("solve", DATA / "cases" / case["file"], "--all", "--json", *options)
        if status == 0:
            answer = json.loads(output)
            assert is_right(case, status, output)
            weights = {
                name: F(weight)
                for name, weight in zip(answer["rows"], answer["equilibria"][0]["row"])
                if F(weight)
            }
            assert "row" not in case or weights == {name: F(weight) for name, weight in case["row"].items()}
            assert "plays" not in case or f" {case['plays']} plays" in answer["reading"]
        return status, errors

    status, errors = solve(*case["given"])
    assert status == 0 or (status == 2 and not case["must_read"])
    if case["options"]:
        assert status == 0 or case["options"][0] in errors
        assert solve(*case["given"], *case["options"]) == (0, "")
