import random
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matrixgames as mg
from helpers import matrices, random_tree
from matrixgames.games.arrays import matrix_game
from matrixgames.games.normal_form import normal_form
from matrixgames.learning.loops import matrix_replies
from matrixgames.learning.replay import Lapse, choices_made, replay


def plain_loop(A, B, plays, start, ties, alternating):
    def reply(totals):
        best = [k for k, total in enumerate(totals) if total == max(totals)]
        return best[0 if ties == "lowest" else -1]

    gains, others, made = [0] * len(A), [0] * len(A[0]), []
    for play in range(plays):
        i, j = (reply(gains), reply(others)) if play else start
        others = [total + b for total, b in zip(others, B[i])]
        j = reply(others) if alternating and play else j
        gains = [total + row[j] for total, row in zip(gains, A)]
        made.append((i, j))
    return made


@pytest.mark.parametrize("compiled", [False, True])
@given(
    matrices(count=2)
    | matrices(5, st.integers(-(10**30), 10**30), 2)
    | matrices(4, st.integers(10**25, 10**25 + 3), 2),
    st.sampled_from(["lowest", "highest"]),
    st.booleans(),
    st.randoms(),
)
def test_jumps_and_legs_make_the_plays_of_the_plain_loop(compiled, game, ties, alternating, draw):
    (A, B), plays = game, 400
    rules = {
        "start": (draw.randrange(len(A)), draw.randrange(len(A[0]))),
        "ties": ties,
        "alternating": alternating,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrix_replies, "INTERPRETED", 0 if compiled else 10**9)
        patch.setattr(matrix_replies, "LEG", 37)
        trace = mg.play(A, B, iterations=plays, checkpoints=8, **rules)
    made = plain_loop(A, B, plays, **rules)
    for player, size in enumerate((len(A), len(A[0]))):
        expected = [
            np.bincount([pair[player] for pair in made[:mark]], minlength=size) for mark in trace.iterations
        ]
        assert trace.weights[player].tolist() == np.array(expected).tolist()


@pytest.mark.parametrize("alternating", [False, True])
def test_leading_bits_never_change_a_long_run(alternating, monkeypatch):
    A = np.random.default_rng(0).integers(-100, 101, (12, 12)).astype(object) * 10**20
    A += np.random.default_rng(1).integers(10**18, size=(12, 12))
    fast = mg.play(A, iterations=10**7, alternating=alternating)
    monkeypatch.setattr(matrix_replies, "INTERPRETED", 10**9)
    slow = mg.play(A, iterations=10**7, alternating=alternating)
    assert all(map(np.array_equal, fast.weights, slow.weights))


@pytest.mark.parametrize("scale", [1, 10**12])
def test_a_billion_plays_do_not_overflow(scale):
    trace = mg.play(np.array([[0, -1, 2], [3, 0, -4], [-5, 6, 0]]) * scale, iterations=10**9)
    assert trace.lower <= F(8, 51) * scale <= trace.upper < trace.lower + F(scale, 100)
    assert len(trace.to_frame()) <= 100 and trace.weights[0][-1].sum() == 10**9


@pytest.mark.parametrize("seed", range(24))
def test_a_tree_is_played_as_its_normal_form_would_be(seed):
    tree = random_tree(random.Random(seed), zero_sum=seed % 3)
    rules = {"iterations": 25, "alternating": seed % 2 == 0, "ties": "highest" if seed % 4 < 2 else "lowest"}
    assert mg.play(tree, **rules).records() == mg.play(normal_form(tree), **rules).records()


def test_a_replay_flags_what_is_no_best_reply():
    game = matrix_game([[1, -1], [-1, 1]])
    assert replay(game, choices_made(mg.play(game, iterations=20)))[1] == []
    assert replay(game, [(0, 0), (0, 0)])[1] == [Lapse(play=2, player=1, chosen=0, best_replies=(1,))]
