from contextlib import suppress
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings

import matrixgames as mg
from helpers import matrices
from matrixgames.solvers.lp.polyhedron import Infeasible, Polyhedron

COMMITMENT = [[(2, 1), (4, 0)], [(1, 0), (3, 1)]]


def plain_programs(A, B):
    """The leader's best payoff with each reply that can be a best one."""
    for reply in range(A.shape[1]):
        limits = [(list(other - B[:, reply]), 0) for other in B.T]
        with suppress(Infeasible):
            yield Polyhedron(len(A), limits, [([1] * len(A), 1)]).maximise(list(A[:, reply])).value


def test_committing_to_a_mixture_beats_the_equilibrium():
    found = mg.solve(COMMITMENT, concept="stackelberg")
    assert (found.row, found.column, found.payoffs) == ((F(1, 2), F(1, 2)), (0, 1), (F(7, 2), F(1, 2)))


@settings(max_examples=15)
@given(matrices(count=2))
def test_against_a_plain_program_for_each_reply(tables):
    A, B = (np.array(table, dtype=object) / F(divisor) for table, divisor in zip(tables, (2, 3)))
    assert mg.solve(A, B, concept="stackelberg").payoffs[0] == max(plain_programs(A, B))


@pytest.mark.parametrize(("margin", "payoff"), [(0, 9), (F(1, 10**30), 0)])
def test_a_reply_that_is_only_just_best_or_only_just_not(margin, payoff):
    B = [[1, -1, -margin], [-1, 1, -margin]]
    assert mg.solve([[0, 0, 9], [0, 0, 9]], B, concept="stackelberg").payoffs[0] == payoff


def test_a_constant_sum_game_has_its_value():
    found = mg.solve([[3, -1], [-2, 1]], concept="stackelberg")
    assert found.value == found.lower == found.upper == F(1, 7)


def test_tampering_is_rejected(answer, rejects):
    result, left, right = answer(COMMITMENT, "stackelberg"), (F(1), F(0)), (F(0), F(1))
    rejects(result, "not a best response", [(left, right)])
    rejects(result, "may pay more", [(right, right)])
    rejects(result, "may pay more", duals=[[F(0)] * 2] * 2)
    rejects(result, "0 or more", duals=[[F(-1)] * 2] * 2)
    rejects(result, "each response", duals=result.candidate.evidence["duals"][:1])
