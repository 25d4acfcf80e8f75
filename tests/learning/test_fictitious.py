import random
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matrixgames as mg
from helpers import matrices, random_tree
from matrixgames.families.poker import poker
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.learning import fictitious
from matrixgames.learning.play import play
from matrixgames.learning.run import Run
from matrixgames.learning.trace import Lapse, choices_made, replay
from matrixgames.runtime import progress

SEED = 7


def pure(size, chosen):
    return np.eye(size, dtype=int)[chosen].astype(object)


def drawn_mix(draw, size):
    weights = [draw.randint(1, 3) for _ in range(size)]
    return [F(weight, sum(weights)) for weight in weights]


def plain_loop(A, B, plays, start, ties, alternating):
    """Each player's mixed strategy in each play."""
    A, B, rng = np.array(A, dtype=object), np.array(B, dtype=object), np.random.default_rng(SEED)

    def reply(totals):
        best = np.flatnonzero(totals == totals.max())
        if ties == "random" and len(best) > 1:
            return pure(len(totals), best[int(rng.random() * len(best))])
        return pure(len(totals), best[-1 if ties == "highest" else 0])

    x, y = (pure(n, own) if isinstance(own, int) else np.array(own) for n, own in zip(A.shape, start))
    made = [(x, y)]
    for _ in range(plays - 1):
        row = reply(A @ y)
        column = reply((x + row if alternating else x) @ B)
        x, y = x + row, y + column
        made.append((row, column))
    return list(zip(*made))


@pytest.mark.parametrize("compiled", [False, True])
@given(
    matrices(count=2)
    | matrices(5, st.integers(-(10**30), 10**30), 2)
    | matrices(4, st.integers(10**25, 10**25 + 3), 2),
    st.sampled_from(["lowest", "highest", "random"]),
    st.booleans(),
    st.booleans(),
    st.randoms(),
)
def test_jumps_and_legs_make_the_plays_of_the_plain_loop(compiled, game, ties, alternating, mixed, draw):
    (A, B), plays = game, 100
    rules = {
        "start": [drawn_mix(draw, n) if mixed else draw.randrange(n) for n in (len(A), len(A[0]))],
        "ties": ties,
        "alternating": alternating,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("matrixgames.runtime.compiled.LOADING_SECONDS", 0 if compiled else 10**9)
        patch.setattr(fictitious, "BATCH", 17)
        patch.setattr(fictitious, "SLICE", 50)
        trace = mg.play(A, B, iterations=plays, checkpoints=8, seed=SEED, keep="last", **rules)
    made = plain_loop(A, B, plays, **rules)
    for checkpoint, t in enumerate(trace.iterations):
        assert trace.profile(checkpoint) == tuple(tuple(sum(own[:t]) * F(1, t)) for own in made)
        assert trace.last.profile(checkpoint) == tuple(tuple(own[t - 1]) for own in made)


@pytest.mark.slow
@pytest.mark.parametrize("alternating", [False, True])
def test_leading_bits_never_change_a_long_run(alternating, monkeypatch):
    A = np.random.default_rng(0).integers(-100, 101, (12, 12)).astype(object) * 10**20
    A += np.random.default_rng(1).integers(10**18, size=(12, 12))
    fast = mg.play(A, iterations=10**7, alternating=alternating)
    monkeypatch.setattr("matrixgames.runtime.compiled.LOADING_SECONDS", 10**9)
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


def test_random_ties_in_a_tree_follow_the_seed():
    runs = [mg.play(poker(3, F(1), F(1)), ties="random", seed=seed, iterations=300) for seed in (1, 1, 2)]
    assert runs[0].profile() == runs[1].profile() != runs[2].profile()
    assert all(run.exploitability < 0.1 for run in runs)


def test_a_start_in_floats_is_rounded_to_millionths():
    start = np.random.default_rng(0).dirichlet(np.ones(3), 2)
    trace = mg.play([[0, -1, 2], [3, 0, -4], [-5, 6, 0]], start=start, iterations=10**10)
    assert np.array(trace.profile(0), dtype=float) == pytest.approx(start, abs=1e-6)
    assert trace.weights[0][-1].sum() == 10**16 and trace.exploitability < 0.001


@pytest.mark.parametrize("method", ["fictitious", "cfr"])
def test_a_long_run_reports_its_progress_and_can_be_interrupted(method):
    def interrupt(message):
        raise KeyboardInterrupt(message)

    game = matrix_game(np.random.default_rng(0).integers(-99, 99, (50, 50)))
    with pytest.MonkeyPatch.context() as patch, progress.listening(interrupt):
        patch.setattr(progress, "REPORT_SECONDS", 0.2)
        with pytest.raises(KeyboardInterrupt, match="of 1,000,000,000,000"):
            play(game, Run(method=method, iterations=10**12, checkpoints=1, ties="random"))


def test_a_replay_flags_what_is_no_best_reply():
    game = matrix_game([[1, -1], [-1, 1]])
    assert replay(game, choices_made(mg.play(game, iterations=20)))[1] == []
    assert replay(game, [(0, 0), (0, 0)])[1] == [Lapse(play=2, player=1, chosen=0, best_replies=(1,))]
