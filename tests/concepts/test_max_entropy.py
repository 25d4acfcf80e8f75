import json
import math
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings

import matrixgames as mg
from helpers import cases, fractions, matrices
from matrixgames.concepts import solving
from matrixgames.solvers import max_entropy

TWO_ROCKS = [[0, 0, -1, 1], [0, 0, -1, 1], [1, 1, 0, -1], [-1, -1, 1, 0]]
SHARED = (F(1, 6), F(1, 6), F(1, 3), F(1, 3))


def merged(strategy, lines):
    weights = Counter()
    for p, line in zip(strategy, lines):
        weights[tuple(line)] += p
    return list(weights.values())


def assert_nothing_has_more_entropy(A, found):
    """Entropy is concave, so it is greatest where it does not rise towards any extreme optimum."""
    for extreme in mg.equilibria(A):
        for lines, *strategies in zip((A, list(zip(*A))), found.profile, extreme.profile):
            best, vertex = (merged(strategy, lines) for strategy in strategies)
            assert all(p for p, q in zip(best, vertex) if q)
            assert sum(float(p - q) * math.log(p) for p, q in zip(best, vertex) if p > 1e-9) < 1e-4


def test_a_copy_changes_no_rating():
    """Any mixture of the first two rows is optimal, and the last two columns are rated against it."""
    A = [[0, 4, 1], [0, 1, 3]]
    assert mg.solve(A, concept="max-entropy").ratings[1] == {"1": 0, "2": F(-5, 2), "3": -2}
    assert mg.solve(A + A[1:] * 3, concept="max-entropy").ratings[1] == {"1": 0, "2": F(-5, 2), "3": -2}


def test_an_optimum_that_was_stored_with_each_copy_counted_still_holds(answer):
    result = answer([[0], [0], [0]], "max-entropy")
    older = replace(result.candidate, evidence={"duals": [[F(0)], [F(0)] * 3]})
    assert solving.check(result.game, result.request, older).solution.row == (F(1, 3),) * 3


def test_copies_share_their_weight():
    found = mg.solve(TWO_ROCKS, concept="max-entropy")
    assert (found.row, found.column, found.value) == (SHARED, SHARED, 0)


def test_an_irrational_optimum_is_approached_by_an_exactly_optimal_one():
    found = mg.solve([[-1, 1], [0, 0], [2, -2]], concept="max-entropy")
    weights = np.array([2 ** (1 / 3), 1, 2 ** (-2 / 3)])
    assert np.abs(np.array(found.row, dtype=float) - weights / weights.sum()).max() < 1e-9
    assert found.row[0] == 2 * found.row[2]


def test_a_reply_that_comes_to_bind():
    assert mg.solve([[0, 1], [0, -3]], concept="max-entropy").row == (F(3, 4), F(1, 4))


@settings(max_examples=20)
@given(matrices())
def test_degenerate_games(A):
    assert_nothing_has_more_entropy(A, mg.solve(A, concept="max-entropy"))


@settings(max_examples=6)
@given(matrices())
def test_more_bits_give_the_same_answer(A):
    in_floats = mg.solve(A, concept="max-entropy")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(max_entropy, "BITS", (256,))
        found = mg.solve(A, concept="max-entropy")
    assert max(abs(p - q) for p, q in zip(found.row + found.column, in_floats.row + in_floats.column)) < 2e-6


def test_optimal_strategies_that_floats_cannot_tell_apart():
    tiny = F(1, 10**400)
    row = mg.solve([[0, tiny], [0, -1], [0, -1]], concept="max-entropy").row
    assert row[0] * tiny >= row[1] + row[2]


@pytest.mark.slow
@pytest.mark.parametrize("case", cases("hard-matrices"))
def test_extreme_scales_with_every_row_repeated(case):
    A = fractions(case["A"])
    found = mg.solve(A + A, concept="max-entropy")
    assert found.value == F(case["value"])
    assert max(abs(p - q) for p, q in zip(found.row, found.row[len(A) :])) <= 2e-6


def test_tampering_is_rejected(answer, rejects):
    result = answer(TWO_ROCKS, "max-entropy")
    shift = F(2, 10**6)
    rejects(result, "equal weights", [((SHARED[0] + shift, SHARED[1] - shift, *SHARED[2:]), SHARED)])
    rejects(result, "not an equilibrium", [((F(1, 4),) * 4, SHARED)])
    result = answer([[0, 4, 1], [0, 1, 3]], "max-entropy")
    first, second = result.candidate.evidence["duals"]
    rejects(result, "more entropy", [((F(1, 2) + shift, F(1, 2) - shift), result.solution.column)])
    rejects(result, "more entropy", duals=[first, [F(0)] * 2])
    rejects(result, "more entropy", duals=[[F(0), F(10**9), F(0)], second])
    rejects(result, "0 or more", duals=[[price - 100 for price in first], second])


def test_a_rating_is_the_payoff_against_the_others_optimum(cli, saved):
    """A copy of Rock changes no rating, and Weak loses to all but Scissors."""
    rows = [[0, 0, -1, 1, 2], [0, 0, -1, 1, 2], [1, 1, 0, -1, 2], [-1, -1, 1, 0, -1], [-2, -2, -2, 1, 0]]
    names = ["Rock", "Stone", "Paper", "Scissors", "Weak"]
    found = mg.solve(mg.game(rows, rows=names, columns=names), concept="max-entropy")
    assert found.ratings == (dict.fromkeys(names, 0) | {"Weak": -1},) * 2
    assert list(found.to_frame().rating[:5]) == [0, 0, 0, 0, -1]
    words = ("solve", saved(",L,R\nUp,1,5\nDown,2,3\n"), "--concept", "max-entropy")
    assert json.loads(cli(*words, "--json")[1])["equilibria"][0]["ratings"] == [
        {"Up": "1", "Down": "2"},
        {"L": "-2", "R": "-3"},
    ]
    assert re.search(r"1 +Down +2 +1\n +2 +Up +1 +0\n", cli(*words)[1])
