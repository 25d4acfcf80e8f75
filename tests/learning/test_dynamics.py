import random
from fractions import Fraction as F

import numpy as np
import pytest

import matrixgames as mg
from helpers import random_tree
from matrixgames.checks.nash import certify, certify_weights
from matrixgames.families.leduc import leduc
from matrixgames.families.poker import poker
from matrixgames.learning.registry import DYNAMICS
from matrixgames.learning.trace import Trace

KUHN = poker(3, F(1), F(1))


@pytest.mark.parametrize(
    ("game", "method", "value"),
    [
        ([[3, -1], [-2, 1]], "regret-matching+", F(1, 7)),
        (KUHN, "cfr", F(-1, 18)),
        (KUHN, "regret-matching", F(-1, 18)),
    ],
)
def test_the_bounds_close_on_the_value(game, method, value):
    trace = mg.play(game, iterations=1000, method=method)
    frame = trace.to_frame()
    assert (frame.lower <= value).all() and (frame.upper >= value).all()
    assert trace.upper - trace.lower < F(1, 200)


def test_every_method_leaves_the_same_kind_of_trace():
    dilemma = [[3, 0], [5, 1]], [[3, 5], [0, 1]]
    frames = [
        mg.play(*dilemma, method=method, iterations=500, checkpoints=5).to_frame() for method in DYNAMICS
    ]
    for frame in frames:
        assert list(frame.columns) == list(frames[0].columns) and frame.lower.isna().all()
        assert frame.row_regret.iloc[-1] < 0.05 < frame.row_regret.iloc[0]


@pytest.mark.parametrize("method", DYNAMICS)
def test_the_defaults_converge_alike_at_any_scale(method):
    A = np.array([[0, -1, 2], [3, 0, -4], [-5, 6, 0]], dtype=object)
    for scale, offset in [(1, 0), (F(1, 10**400), 0), (10**400, 0), (1, 10**30)]:
        trace = mg.play(A * scale + offset, method=method, checkpoints=1)
        assert trace.exploitability < F(3, 10) * scale


@pytest.mark.parametrize("method", DYNAMICS)
@pytest.mark.parametrize("game", [[[7]], [[2, 2], [2, 2]], [[1, 2, 3]], poker(2, F(0), F(0))], ids=str)
def test_a_game_with_little_to_learn(game, method):
    assert mg.play(game, method=method, until=0.1).reached


def test_until_stops_soon_after_the_exploitability_is_reached():
    trace = mg.play(KUHN, method="cfr", until="1e-2")
    every = mg.play(KUHN, method="cfr", iterations=200, checkpoints=200)
    first = next(t for k, t in enumerate(every.iterations) if sum(every.certificate(k).regrets) <= F(1, 100))
    assert trace.reached and trace.exploitability <= F(1, 100) and trace.seconds > 0
    assert first <= trace.iterations[-1] <= first * 1.05


def test_until_is_decided_exactly():
    nearly = [[1, -1], [-1, 1 + F(1, 10**40)]]  # in floats, uniform play is an equilibrium
    trace = mg.play(nearly, method="regret-matching", until=0, iterations=10)
    assert trace.reached is False and trace.iterations[-1] == 10
    assert mg.play([[1, -1], [-1, 1]], method="regret-matching", until=0).iterations == [1]
    assert mg.play(nearly, iterations=10).reached is None


def test_predictive_cfr_reaches_a_millionth_in_leduc_poker():
    trace = mg.play(leduc(3), method="predictive-cfr", until=1e-6, iterations=20_000)
    assert trace.reached and trace.lower < -0.085606424 < trace.upper <= trace.lower + F(1, 10**6)


def test_a_start_that_leaves_out_a_strategy_gets_a_notice():
    with pytest.warns(mg.Notice, match="never played"):
        trace = mg.play([[1, -1], [-1, 1]], method="replicator", start=([1, 0], [0.5, 0.5]), iterations=9)
    assert trace.row == (1, 0)


def test_the_last_iterate_converges_with_optimism_alone():
    keys = {"start": ([0.7, 0.3], [0.4, 0.6]), "keep": "last", "step": 0.2, "checkpoints": 2}
    plain, optimistic = (
        mg.play([[1, -1], [-1, 1]], method=f"{kind}-weights", **keys)
        for kind in ("multiplicative", "optimistic")
    )
    assert plain.exploitability < 0.1 < 1 < plain.last.exploitability
    assert optimistic.to_frame().last_row_regret.iloc[-1] < 1e-6


@pytest.mark.parametrize("seed", range(12))
def test_weights_are_judged_as_the_strategies_that_they_stand_for(seed):
    method = "cfr" if seed % 3 else "regret-matching"
    trace = mg.play(random_tree(random.Random(seed), seed % 2), method=method, iterations=9, keep="last")
    no_plans = Trace(trace.game, "cfr", [1], tuple(own[-1:] % 5 for own in trace.weights))
    for one in (trace, trace.last, no_plans):
        assert one.certificate() == certify(one.game, one.profile())


@pytest.mark.parametrize("weights", [[[1] * 12, [1] * 11], [[2, -1] * 6, [1] * 12]])
def test_weights_that_are_no_strategy_fail_the_check(weights):
    with pytest.raises(mg.CheckError, match="do not fit"):
        certify_weights(KUHN, weights)


HAWK_DOVE = [[-1, 2], [0, 1]]


def test_one_population_finds_the_mixture_that_two_populations_leave():
    options = {"method": "replicator", "keep": "last", "iterations": 3000}
    single = mg.play(HAWK_DOVE, populations=1, start=[0.9, 0.1], **options).last
    assert single.row == single.column and single.row[0] == pytest.approx(0.5)
    assert single.regrets[0] == single.regrets[1] < 1e-9
    double = mg.play(HAWK_DOVE, np.transpose(HAWK_DOVE), start=[[0.9, 0.1], [0.8, 0.2]], **options).last
    assert (double.row[0], double.column[0]) == pytest.approx((1, 0))


@pytest.mark.parametrize(
    ("game", "keys", "cause"),
    [
        (([[1, 2, 3], [4, 5, 6]],), {}, "square"),
        ((HAWK_DOVE, HAWK_DOVE), {}, r"Row gets 2 in \(1, 2\), but Column gets 0 in \(2, 1\)"),
        ((HAWK_DOVE,), {"start": [[1, 0], [0.5, 0.5]]}, "one `start`"),
        ((HAWK_DOVE,), {"method": "cfr"}, "belongs to replicator"),
    ],
)
def test_what_one_population_cannot_play(game, keys, cause):
    with pytest.raises(mg.InputError, match=cause):
        mg.play(*game, **{"method": "replicator", "populations": 1} | keys)


def test_only_the_published_settings_are_called_predictive_cfr():
    published = mg.play(KUHN, method="predictive-cfr", iterations=5, prediction=1, power=2)
    assert published.title == "predictive CFR+"
    assert mg.play(KUHN, method="predictive-cfr", iterations=5).title == "CFR+, prediction 0.33, power 8"


def test_a_trace_has_its_exploitability_and_a_figure():
    trace = mg.play(KUHN, method="cfr", iterations=50, keep="last")
    end = trace.to_frame().iloc[-1]
    assert end.exploitability == pytest.approx(float(trace.exploitability))
    assert end.last_exploitability == pytest.approx(float(trace.last.exploitability))
    upper, _ = trace.figure().axes[0].lines
    assert upper.get_ydata()[-1] == end.upper
