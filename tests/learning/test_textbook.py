"""Each tuned loop beside a plain one that is written from the definition."""

import random
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

import matrixgames as mg
from helpers import random_tree
from matrixgames.families.leduc import leduc
from matrixgames.families.poker import poker
from matrixgames.games.trees.structure import Chance, Leaf
from matrixgames.learning import self_play
from matrixgames.learning.rules import begin_predictive, predictive_rule
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import SelfPlay

ITERATIONS = 20


@pytest.fixture(params=["interpreted", "compiled"])
def loops(request, monkeypatch):
    monkeypatch.setattr(
        "matrixgames.runtime.compiled.LOADING_SECONDS", 0 if request.param == "compiled" else float("inf")
    )


def matched(regrets):
    positive = np.maximum(regrets, 0)
    return positive / positive.sum() if positive.any() else np.ones(len(regrets)) / len(regrets)


def plain(total, last, t):
    return total + last, total + last


def plus(total, last, t):
    total = np.maximum(total + last, 0)
    return total, total


def discounted(total, last, t):
    total = np.array([r * t**1.5 / (t**1.5 + 1) if r > 0 else r / 2 for r in total + last])
    return total, total


def predictive(weight):
    def update(total, last, t):
        total = np.maximum(total + last, 0)
        return total, total + weight * last

    return update


def textbook_cfr(tree, update, power, alternating):
    """A recursive walk of the tree for each player in each iteration. Returns the average plans."""
    nodes = list(tree.nodes)
    sets = [[(p, k) for k in range(len(tree.infosets[p]))] for p in (0, 1)]
    totals = {(p, k): np.zeros(len(tree.infosets[p][k].actions)) for p, k in sets[0] + sets[1]}
    mixes, sums = {key: matched(total) for key, total in totals.items()}, defaultdict(float)

    def walk(node, player, own, others, regrets, reached):
        if isinstance(node, Leaf):
            return float(node.payoffs[player])
        key = (None,) if isinstance(node, Chance) else (node.player, node.infoset)
        mix = mixes[key] if key in mixes else np.array(node.probabilities, dtype=float)
        after = [(own * p, others) if key[0] == player else (own, others * p) for p in mix]
        values = np.array(
            [walk(nodes[c], player, *r, regrets, reached) for c, r in zip(node.children, after)]
        )
        if key[0] == player:
            regrets[key] += others * (values - values @ mix)
            reached[key] = own
        return values @ mix

    for t in range(1, ITERATIONS + 1):
        following = {}
        for player in (0, 1):
            regrets, reached = defaultdict(float), {}
            walk(nodes[0], player, 1, 1, regrets, reached)
            for key in sets[player]:
                sums[key] += t**power * reached[key] * mixes[key]
                totals[key], weights = update(totals[key], regrets[key], t)
                (mixes if alternating else following)[key] = matched(weights)
        mixes |= following
    weight = sum(t**power for t in range(1, ITERATIONS + 1))
    return [[p / weight for key in own for p in sums[key]] for own in sets]


def without_ties(tree):
    """A regret that should be 0 may round to either side of it, and regret matching then jumps."""
    draw = random.Random(0)
    outcomes = tuple(tuple(x + F(draw.random()) for x in pair) for pair in tree.outcomes)
    return replace(tree, outcomes=outcomes)


VARIANTS = [
    ({"method": "plain-cfr"}, plain, 0, False),
    ({"method": "plain-cfr", "alternating": True}, plain, 0, True),
    ({"method": "cfr"}, plus, 1, True),
    ({"method": "discounted-cfr"}, discounted, 2, True),
    ({"method": "predictive-cfr"}, predictive(0.33), 8, True),
    ({"method": "predictive-cfr", "prediction": 1, "power": 2}, predictive(1), 2, True),
]
TREES = [poker(4, F(1), F(2)), random_tree(random.Random(0), False), random_tree(random.Random(5), False)]


@pytest.mark.parametrize(("keys", "update", "power", "alternating"), VARIANTS)
@pytest.mark.parametrize("tree", [without_ties(tree) for tree in TREES])
def test_the_variants_of_cfr(loops, tree, keys, update, power, alternating):
    trace = mg.play(tree, iterations=ITERATIONS, **keys)
    for found, expected in zip(trace.weights, textbook_cfr(tree, update, power, alternating)):
        assert found[-1] / self_play.RESOLUTION == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("keys", "solver"),
    [({"method": "cfr"}, "CFRPlusSolver"), ({"method": "plain-cfr", "alternating": True}, "CFRSolver")],
)
def test_openspiel_is_as_exploitable_on_leduc_poker(keys, solver):
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game("leduc_poker(suit_isomorphism=True)")
    theirs = getattr(pyspiel, solver)(game)
    for _ in range(ITERATIONS):
        theirs.evaluate_and_update_policy()
    ours = mg.play(leduc(3), iterations=ITERATIONS, **keys)
    assert float(ours.exploitability) == pytest.approx(pyspiel.nash_conv(game, theirs.average_policy()))


def test_openspiels_discounted_cfr_is_as_exploitable_on_kuhn_poker():
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python.algorithms import discounted_cfr, exploitability

    game = pyspiel.load_game("kuhn_poker")
    theirs = discounted_cfr.DCFRSolver(game)
    for _ in range(ITERATIONS):
        theirs.evaluate_and_update_policy()
    ours = mg.play(game, method="discounted-cfr", iterations=ITERATIONS)
    assert float(ours.exploitability) == pytest.approx(
        exploitability.nash_conv(game, theirs.average_policy())
    )


def regret_matching(x, update):
    total, t = np.zeros(len(x)), 0
    while True:
        payoffs, t = (yield x), t + 1
        total, weights = update(total, payoffs - payoffs @ x, t)
        x = matched(weights)


def hedge(x, step):
    while True:
        x = x * np.exp(step * (yield x))
        x /= x.sum()


def optimistic_hedge(x, step):
    before = 0
    while True:
        payoffs = yield x
        x, before = x * np.exp(step * (2 * payoffs - before)), payoffs
        x /= x.sum()


A, B = np.random.default_rng(0).integers(100, 900, (2, 3, 4))
START = np.array([0.2, 0.3, 0.5]), np.array([0.1, 0.2, 0.3, 0.4])


@pytest.mark.parametrize(
    ("keys", "learner", "argument", "power", "alternating"),
    [
        ({"method": "plain-regret-matching"}, regret_matching, plain, 0, False),
        ({"method": "regret-matching"}, regret_matching, plus, 1, True),
        ({"method": "multiplicative-weights", "step": 0.002}, hedge, 0.002, 0, False),
        ({"method": "multiplicative-weights", "step": 0.002, "alternating": True}, hedge, 0.002, 0, True),
        ({"method": "optimistic-weights", "step": 0.002}, optimistic_hedge, 0.002, 0, False),
    ],
)
def test_the_dynamics_of_a_matrix(loops, keys, learner, argument, power, alternating):
    row, column = (learner(start, argument) for start in START)
    x, y, played = next(row), next(column), []
    for _ in range(ITERATIONS):
        played.append(np.r_[x, y])
        before, x = x, row.send(A @ y)
        y = column.send((x if alternating else before) @ B)
    trace = mg.play(A, B, iterations=ITERATIONS, start=START, keep="last", **keys)
    average = np.average(played, axis=0, weights=np.arange(1, ITERATIONS + 1) ** power)
    assert np.array(trace.row + trace.column, dtype=float) == pytest.approx(average, abs=1e-10)
    assert np.array(trace.last.row + trace.last.column, dtype=float) == pytest.approx(played[-1], abs=1e-10)


def test_the_replicator_follows_its_differential_equation():
    def velocity(state):
        x, y = state[:3], state[3:]
        return np.r_[x * (A @ y - x @ A @ y), y * (x @ B - x @ B @ y)]

    state, h = np.concatenate(START), 1e-4
    for _ in range(100):  # by Runge and Kutta's method
        a = velocity(state)
        b = velocity(state + h / 2 * a)
        c = velocity(state + h / 2 * b)
        state = state + h / 6 * (a + 2 * b + 2 * c + velocity(state + h * c))
    last = mg.play(A, B, method="replicator", step=h / 10, iterations=1001, start=START, keep="last").last
    assert np.array(last.row + last.column, dtype=float) == pytest.approx(state, abs=1e-5)
    assert abs(state - np.concatenate(START)).max() > 0.2


@pytest.mark.parametrize("seed", range(8))
def test_the_one_loop_of_predictive_cfr_gives_the_bits_of_its_rule(loops, seed):
    """The shallowest trees leave a player without a move."""
    tree, run = random_tree(random.Random(seed), depth=1 + seed % 4), Run(iterations=40)
    quick = begin_predictive(tree, run)
    slow = SelfPlay(tree, run, predictive_rule, float(run.power), alternating=True)
    for stop in (1, 2, 40):
        for process in (quick, slow):
            process.advance(stop)
        for ours, expected in zip([*quick.plans(), *quick.last()], [*slow.plans(), *slow.last()]):
            assert np.array_equal(ours, expected)
