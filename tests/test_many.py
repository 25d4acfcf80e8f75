import pickle
from fractions import Fraction as F

import numpy as np
import pytest

import matrixgames as mg
from matrixgames.checks.nash import certified_values
from matrixgames.solvers.lp.compiled_simplex import optimal_weights


def drawn(top, *shape):
    return np.random.default_rng(0).integers(-top, top + 1, shape)


STACKS = {
    "random": drawn(100, 40, 5, 5),
    "degenerate": drawn(1, 150, 5, 6),
    "degenerate, with products past 2^53": drawn(1, 60, 3, 3) * 40_001 + drawn(1, 60, 1, 3),
    "one row": drawn(9, 5, 1, 4),
    "one column": drawn(9, 5, 4, 1),
    "some too long": drawn(100, 20, 9, 9),
    "ill-scaled": drawn(3, 40, 4, 4) * 10 ** abs(drawn(5, 40, 4, 1)),
    "offset": drawn(9, 20, 3, 3) + 2**55,
    "extreme": np.array([[[2**63 - 1, -(2**63)], [0, 1]], [[1, 0], [0, 1]]]),
    "unsigned": np.array([[[2**64 - 1, 0], [0, 1]]], dtype=np.uint64),
    "bytes": drawn(127, 20, 3, 3).astype(np.int8),
    "truth values": drawn(1, 20, 3, 3) > 0,
    "transposed": drawn(9, 3, 4, 20).T,
    "whole floats": drawn(100, 20, 4, 3).astype(float),
    "decimals": drawn(1000, 20, 4, 3) / 1000,
    "long floats": drawn(1000, 10, 3, 3) / 7,
    "single precision": (drawn(1000, 10, 3, 3) / 10).astype(np.float32),
    "large games": drawn(9, 2, 21, 21),
    "lists": drawn(9, 10, 2, 2).tolist(),
    "mixed lists": [[[2**60 + 1, 0.5], [0, 1]], [[1, 0], [0, 1]]],
    "long integers": drawn(9, 5, 3, 3).astype(object) * 10**30,
    "fractions and shapes": [
        [[F(1, 3), 0], [0, "1/7"]],
        [[1, 2, 3]],
        mg.game([[3, 1], [1, 2]], [[0, 2], [2, 1]]),
    ],
    "no games": np.zeros((0, 2, 2)),
}


def answer(solution):
    return solution.value, solution.row, solution.column, solution.security, solution.method, solution.exact


@pytest.mark.parametrize("name", STACKS)
def test_each_game_gets_the_answer_that_it_gets_alone(name):
    many, alone = mg.solve_many(STACKS[name]), [mg.solve(game) for game in STACKS[name]]
    assert list(map(answer, many)) == list(map(answer, alone))
    assert many.values.tolist() == [float(solution.value) for solution in alone]


@pytest.mark.parametrize("name", ["random", "degenerate", "degenerate, with products past 2^53"])
def test_compiled_code_settles_short_games_by_itself(name):
    assert certified_values(STACKS[name], *optimal_weights(STACKS[name]))[1].all()


def test_the_result_is_a_sequence_that_later_changes_leave_alone(monkeypatch):
    monkeypatch.setattr("matrixgames.library.many.SLICE", 2)
    stack = np.arange(5).reshape(5, 1, 1)
    many = pickle.loads(pickle.dumps(mg.solve_many(stack)))
    kept = mg.solve_many(stack)
    stack += 1
    assert (len(many), kept[-1].value, [one.value for one in many[1:4]]) == (5, 4, [1, 2, 3])
    with pytest.raises(IndexError):
        many[5]


@pytest.mark.parametrize(
    ("stack", "message"),
    [
        (np.eye(2), "3 dimensions, but found 2"),
        (np.zeros((3, 2, 2, 2)), "3 dimensions, but found 4"),
        (3, "a stack of matrices"),
        ([[1, 2], [3, 4]], r"stack\[0\].*expected a matrix"),
        (np.zeros((2, 0, 3)), r"stack\[0\].*empty"),
        (np.array([[[1.0]], [[np.nan]]]), r"stack\[1\].*row 1, column 1"),
        (np.ma.masked_equal([[[1]], [[2]]], 2), r"stack\[1\].*masked"),
        ([[[(1, 1), (0, 0), (2, 2)]]], r"stack\[0\].*not a constant-sum"),
    ],
)
def test_a_bad_stack_is_refused(stack, message):
    with pytest.raises(mg.InputError, match=message):
        mg.solve_many(stack)


@pytest.mark.parametrize(
    ("A", "row", "column", "value"),
    [
        ([[2, 0], [0, 1]], [1, 2], [1, 2], (2, 3)),
        ([[2, 0], [0, 1]], [2, 1], [1, 2], (0, 0)),
        ([[2, 0], [0, 1]], [1, 2], [2, 1], (0, 0)),
        ([[1, 3], [0, 4]], [2, -1], [1, 0], (0, 0)),
        ([[1, 1], [1, 1]], [2, -1], [1, 0], (0, 0)),
        ([[0, 0], [0, 0]], [1, 1], [1, 0], (0, 0)),
        ([[0, 0], [0, 0]], [0, 0], [0, 0], (0, 0)),
        ([[2**60, 0], [0, 0]], [16, 0], [16, 0], (0, 0)),  # the payoff 2^64 would wrap to 0
    ],
)
def test_the_checker_accepts_only_a_proof(A, row, column, value):
    top, bottom = certified_values(np.array([A]), np.array([row]), np.array([column]))
    assert (top[0], bottom[0]) == value
