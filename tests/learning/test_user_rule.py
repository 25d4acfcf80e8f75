from fractions import Fraction as F

import numpy as np
import pytest

import matrixgames as mg
from matrixgames.families.poker import poker

RULE = """
import numpy as np

def matching(actions, rng):
    regrets, mix = np.zeros(actions), np.ones(len(actions)) / actions
    while True:
        payoffs = yield mix
        regrets += payoffs - payoffs @ mix
        positive = regrets.clip(0)
        mix = positive / positive.sum() if positive.any() else np.ones(actions) / actions

def broken(actions, rng):
    yield 1 / 0
"""


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rule.py").write_text(RULE)
    return tmp_path / "rule.py"


@pytest.mark.parametrize("game", [[[13, 9, 11], [8, 11, 17]], poker(3, F(1), F(7, 5))], ids=str)
def test_a_rule_gets_the_trace_of_the_same_built_in_dynamic(rules, game):
    own, built_in = (
        mg.play(game, method=method, iterations=30) for method in (f"{rules}:matching", "plain-cfr")
    )
    assert list(map(float, own.row + own.column)) == pytest.approx(
        list(map(float, built_in.row + built_in.column))
    )


def test_an_exception_names_the_users_line(rules):
    with pytest.raises(mg.InputError, match=r"rule.py.*13.*ZeroDivisionError"):
        mg.play([[1, 0]], method=f"{rules}:broken")


def test_a_rule_is_sent_the_games_own_payoffs():
    sent = {}

    def uniform(actions, rng):
        while True:
            sent[tuple(actions)] = list((yield [1 / actions] * actions))

    mg.play([[100, 104, 108], [102, 102, 102]], [[1, 2, 3], [3, 4, -9]], method=uniform, iterations=2)
    assert sent == {("1", "2"): pytest.approx([104, 102]), ("1", "2", "3"): pytest.approx([2, 3, -3])}


def test_a_rules_chance_follows_the_seed():
    def wander(actions, rng):
        while True:
            yield rng.dirichlet(np.ones(actions))

    first, again, other = (mg.play([[1, 0], [0, 1]], method=wander, seed=k, iterations=5) for k in (1, 1, 2))
    assert first.row == again.row != other.row and first.row != first.column


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda actions: None, "two arguments"),
        (lambda actions, rng: [1, 0], "generator function"),
        (lambda actions, rng: (mix for mix in [[1, 0]]), "stopped"),
        (lambda actions, rng: (mix for mix in [[1]]), "for Row: a strategy there has 2 probabilities"),
        (lambda actions, rng: (mix for mix in [[1, 1]]), "add up to 2"),
        (lambda actions, rng: (mix for mix in [[2, -1]]), "negative"),
        (lambda actions, rng: (mix for mix in [[np.nan, 1]]), "add up to nan"),
        (lambda actions, rng: (mix for mix in ["left"]), "no list of probabilities"),
    ],
)
def test_a_faulty_rule_is_refused(rule, message):
    with pytest.raises(mg.InputError, match=message):
        mg.play([[1, 0], [0, 1]], method=rule)
