import json
from fractions import Fraction as F

import numpy as np
import pytest

import matrixgames as mg
from matrixgames.families.poker import poker
from matrixgames.learning.reading import read_runs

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

def plus(actions, rng):
    regrets, mix = np.zeros(actions), np.ones(actions) / actions
    while True:
        payoffs = yield mix
        regrets = np.maximum(regrets + payoffs - payoffs @ mix, 0)
        mix = regrets / regrets.sum() if regrets.any() else np.ones(actions) / actions

def fixed(actions, rng, first=0.5):
    while True:
        yield [first, 1 - first]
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


def test_regret_matching_plus_as_a_rule_converges_like_ours_on_leduc(rules):
    leduc, settings = mg.read("leduc", {"ranks": 2}), {"iterations": 60, "checkpoints": 1}
    ours = mg.play(leduc, method="cfr", **settings)
    own = mg.play(leduc, method=f"{rules}:plus", power=1, alternating=True, **settings)
    assert float(own.exploitability) == pytest.approx(float(ours.exploitability), rel=0.1)


def test_a_rule_gets_its_options(rules, cli, saved):
    assert mg.play([[1, 0], [0, 1]], method=f"{rules}:fixed", options={"first": 0.25}).row == (0.25, 0.75)
    flags = "--method", f"{rules}:fixed", "--options", "first=1/4", "--json"
    assert json.loads(cli("play", saved("1,0\n0,1\n"), *flags)[1])["row"] == ["1/4", "3/4"]
    options = {"eta": "0.1", "memory": "3", "mode": "slow", "greedy": "no", "rates": ["1.0", "1e-3"]}
    (run,) = read_runs({"method": "rule.py:name", "options": options})
    assert (
        repr(run.options)
        == "{'eta': 0.1, 'memory': 3, 'mode': 'slow', 'greedy': False, 'rates': [1.0, 0.001]}"
    )
    with pytest.raises(mg.InputError, match="unexpected keyword argument 'eta'"):
        mg.play([[1, 0], [0, 1]], method=f"{rules}:fixed", options={"eta": 1})
    with pytest.raises(mg.InputError, match="cfr takes no `options`, which belongs to your own rule"):
        mg.play([[1, 0], [0, 1]], method="cfr", options={"eta": 1})


def test_a_rules_average_weighs_each_iteration_by_the_power():
    def switch(actions, rng):
        yield [1, 0]
        while True:
            yield [0, 1]

    rows = [mg.play([[1, 0], [0, 1]], method=switch, iterations=2, power=p).row[0] for p in (None, 1, 2)]
    assert list(map(float, rows)) == pytest.approx([1 / 2, 1 / 3, 1 / 5])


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
        (lambda actions, rng: (mix for mix in [[10**400, 0]]), "for Row: a probability is too large"),
        (lambda actions, rng: (mix for mix in [10**5000]), "too large"),
        (lambda actions, rng, eta: None, "missing a required argument: 'eta'"),
        (lambda actions, rng: (mix for mix in ["left"]), "no list of probabilities"),
    ],
)
def test_a_faulty_rule_is_refused(rule, message):
    with pytest.raises(mg.InputError, match=message):
        mg.play([[1, 0], [0, 1]], method=rule)
