import json
from fractions import Fraction as F

import pytest


@pytest.fixture
def pennies(saved):
    return saved("3,-1\n-2,1\n")


def test_the_plus_variants_say_so(cli):
    status, output, _ = cli("play", "poker", "--method", "cfr", "--iterations", 10)
    assert status == 0 and "Method: cfr (CFR+)" in output


@pytest.mark.parametrize(
    ("iterations", "finding"), [(10**4, "was reached in"), (3, "NOT reached in 3 iterations")]
)
def test_until_says_whether_it_was_reached(cli, pennies, iterations, finding):
    assert (
        finding in cli("play", pennies, "--method", "cfr", "--until", "1e-3", "--iterations", iterations)[1]
    )


def test_json_has_the_start_the_target_and_the_last_iterate(cli, pennies):
    flags = ["--method", "replicator", "--start", "1/4,3/4", "0.5,0.5", "--keep", "last", "--until", "0.01"]
    document = json.loads(cli("play", pennies, *flags, "--json")[1])
    assert (document["trace"][0]["lower"], document["trace"][0]["upper"]) == ("-3/4", "1")
    assert document["reached"] and F(document["exploitability"]) <= F(1, 100) < F(
        document["last"]["exploitability"]
    )
    assert sum(map(F, document["last"]["row"])) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--start", "0", "1"], "from 1 up"),
        (["--start", "1/2,1/2", "1"], "needs 2 and 2 probabilities"),
        (["--method", "rule:name"], "rule.py:name"),
        (["--method", "absent.py:name"], "absent.py"),
        (["--step", "0.1"], "fictitious takes no `step`"),
    ],
)
def test_bad_flags_are_refused(cli, pennies, flags, message):
    status, _, error = cli("play", pennies, *flags)
    assert status == 2 and message in error


@pytest.mark.parametrize("start", [["random"], ["2", "1"]])
def test_the_game_may_follow_the_start(cli, pennies, start):
    before, after = cli("play", pennies, "--start", *start), cli("play", "--start", *start, pennies)
    assert before == after != cli("play", pennies) and before[0] == 0
    assert cli("play", "--start", *start)[0] == 2


def test_the_answer_says_how_the_table_was_read(cli, pennies):
    reading = json.loads(cli("play", pennies, "--json")[1])["reading"]
    assert cli("play", pennies)[1].startswith(reading)
