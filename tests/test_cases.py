"""Games with known answers, through the command line."""

import json
from fractions import Fraction

import pytest

from helpers import DATA, cases

CASES = cases("hard-matrices") + cases("reported-games")


def path_of(case, saved):
    if "file" in case:
        return DATA / "cases" / case["file"]
    rows = (
        case["A"]
        if case["B"] is None
        else [[f'"({a}, {b})"' for a, b in zip(*two)] for two in zip(case["A"], case["B"])]
    )
    return saved("\n".join(map(",".join, rows)))


@pytest.mark.parametrize("method", ["auto", "lp"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_value_or_error(case, method, cli, saved):
    status, output, errors = cli("solve", path_of(case, saved), "--json", "--method", method)
    if "expect_error" in case:
        assert (status, output) == (2, "")
        assert case["expect_error"] in errors and "line " in errors
        return
    answer = json.loads(output)
    if "value_near" in case:
        assert float(Fraction(answer["value"])) == pytest.approx(case["value_near"], abs=1e-10)
    else:
        assert answer["value"] == case.get("value")
    if case.get("B"):
        (found,) = answer["equilibria"]
        assert [found["row"], found["column"]] in case["extreme_equilibria"]


@pytest.mark.parametrize(
    "case", [c for c in CASES if "extreme_equilibria" in c], ids=lambda case: case["name"]
)
def test_every_extreme_equilibrium_once(case, cli, saved):
    answer = json.loads(cli("solve", path_of(case, saved), "--json", "--all")[1])
    assert sorted([one["row"], one["column"]] for one in answer["equilibria"]) == sorted(
        case["extreme_equilibria"]
    )


@pytest.mark.parametrize("case", cases("hard-matrices"), ids=lambda case: case["name"])
def test_plain_output_and_learning_survive_extreme_scales(case, cli, saved):
    path = path_of(case, saved)
    assert "Value: " in cli("solve", path)[1]
    for method in ("fictitious", "regret-matching"):
        trace = json.loads(cli("play", path, "--method", method, "--iterations", 20, "--json")[1])
        assert Fraction(trace["lower"]) <= Fraction(case["value"]) <= Fraction(trace["upper"])
