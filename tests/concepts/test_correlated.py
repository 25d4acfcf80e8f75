from fractions import Fraction as F
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings

import matrixgames as mg
from helpers import matrices

CHICKEN = [[(6, 6), (2, 7)], [(7, 2), (0, 0)]]


def test_chicken():
    found = mg.solve(CHICKEN, concept="correlated")
    assert found.distribution == ((F(1, 2), F(1, 4)), (F(1, 4), 0))
    assert (found.payoffs, found.security) == ((F(21, 4), F(21, 4)), (2, 2))
    assert found.row == found.column == (F(3, 4), F(1, 4))


@settings(max_examples=20)
@given(matrices(most=4, count=2))
def test_nobody_gains_by_disobeying_and_no_equilibrium_has_a_greater_total(tables):
    A, B = (np.array(table, dtype=object) / F(divisor) for table, divisor in zip(tables, (2, 3)))
    found = mg.solve(A, B, concept="correlated")
    P = np.array(found.distribution)
    assert P.min() >= 0 and P.sum() == 1
    assert found.payoffs == ((P * A).sum(), (P * B).sum())
    for weights, payoffs in ((P, A), (P.T, B.T)):
        for told, instead in product(range(len(payoffs)), repeat=2):
            assert weights[told] @ (payoffs[told] - payoffs[instead]) >= 0
    assert sum(found.payoffs) >= max(sum(one.payoffs) for one in mg.equilibria(A, B))


@pytest.mark.parametrize("seed", range(3))
def test_a_two_by_two_game_against_every_vertex(seed):
    A, B = np.random.default_rng(seed).integers(0, 3, (2, 2, 2)) + 4 * np.moveaxis(CHICKEN, 2, 0)
    limits = [*np.eye(4)]
    for told in (0, 1):
        gains = np.zeros((2, 2, 2))
        gains[0, told], gains[1, :, told] = A[told] - A[1 - told], B[:, told] - B[:, 1 - told]
        limits += [*gains.reshape(2, 4)]
    systems = (np.array([*tight, np.ones(4)]) for tight in combinations(limits, 3))
    points = [np.linalg.solve(M, [0, 0, 0, 1]) for M in systems if abs(np.linalg.det(M)) > 1e-6]
    best = max(p @ (A + B).ravel() for p in points if min(np.array(limits) @ p) > -1e-9)
    assert float(sum(mg.solve(A, B, concept="correlated").payoffs)) == pytest.approx(best)


def test_a_constant_sum_game_has_its_value():
    assert mg.solve([[3, -1], [-2, 1]], concept="correlated").value == F(1, 7)


def test_tampering_is_rejected(answer, rejects):
    result, zero, one = answer(CHICKEN, "correlated"), F(0), F(1)
    rejects(result, "gains by disobeying", distribution=[[one, zero], [zero, zero]])
    rejects(result, "greater total", distribution=[[zero, one], [zero, zero]])
    rejects(result, "add up to 1", distribution=[[one, one / 2], [one / 2, zero]])
    rejects(result, "negative", distribution=[[one, one], [zero, -one]])
    rejects(result, "does not fit", distribution=[[one]])
    rejects(result, "greater total", duals=[[[zero] * 2] * 2] * 2)
    rejects(result, "negative", duals=[[[-one] * 2] * 2] * 2)


@pytest.mark.parametrize("seed", range(4))
def test_payoffs_that_floats_cannot_tell_apart_need_no_exact_pivots(seed, monkeypatch):
    monkeypatch.delattr("matrixgames.solvers.lp.exact_simplex.optimal_basis")
    draw, shape = np.random.default_rng(seed), (2, 8, 8)
    huge = draw.choice([-(10**17), 10**17], shape)
    A, B = np.where(draw.random(shape) < 0.1, huge, draw.integers(0, 10, shape))
    assert sum(mg.solve(A, B, concept="correlated").payoffs) >= sum(mg.solve(A, B).payoffs)
