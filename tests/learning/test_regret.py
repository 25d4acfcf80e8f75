from fractions import Fraction as F

import pytest

import matrixgames as mg
from matrixgames.families.poker import poker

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
        mg.play(*dilemma, method=method).to_frame() for method in ("fictitious", "regret-matching", "cfr")
    ]
    for frame in frames:
        assert list(frame.columns) == list(frames[0].columns) and frame.lower.isna().all()
        assert frame.row_regret.iloc[-1] < 0.01 < frame.row_regret.iloc[0]
