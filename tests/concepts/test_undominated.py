import json
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings

import matrixgames as mg
from helpers import matrices

# Only a mixture dominates the last row, and only then is the last column dominated.
MIXED = [[(3, 1), (0, 0), (0, 0)], [(0, 1), (3, 2), (3, 0)], [(1, 0), (1, 0), (1, 5)]]


def is_dominated(payoffs, row, weak):
    margins = payoffs - payoffs[row]
    if not weak:
        return mg.solve(margins).value > 0
    # A strategy is admissible if it is a best reply once every column has a little weight.
    return mg.solve(10**6 * margins + margins.sum(axis=1, keepdims=True)).value > 0


def plain_removal(A, B, weak):
    left, steps = [list(range(size)) for size in A.shape], []
    for number in range(1, sum(A.shape)):
        for player, payoffs in enumerate((A[np.ix_(*left)], B[np.ix_(*left)].T)):
            gone = [k for row, k in enumerate(left[player]) if is_dominated(payoffs, row, weak)]
            steps += [(number, ("Row", "Column")[player], str(k + 1)) for k in gone]
            left[player] = [k for k in left[player] if k not in gone]
        if not steps or steps[-1][0] < number:
            break
    return left, steps


def test_a_mixture_dominates_where_no_pure_strategy_does():
    found = mg.undominated(MIXED)
    assert [(one.round, one.player, one.strategy) for one in found.steps] == [
        (1, "Row", "3"),
        (2, "Column", "3"),
    ]
    assert found.steps[0].dominated_by == {"1": F(1, 2), "2": F(1, 2)}
    assert (found.game.rows, found.game.B.tolist()) == (("1", "2"), [[1, 0], [1, 2]])


@pytest.mark.parametrize("weak", [False, True])
@settings(max_examples=25)
@given(matrices(count=2))
def test_against_the_definition(weak, tables):
    A, B = map(np.array, tables)
    found, (left, steps) = mg.undominated((A, B), weak=weak), plain_removal(A, B, weak)
    assert [(step.round, step.player, step.strategy) for step in found.steps] == steps
    assert found.game.A.tolist() == A[np.ix_(*left)].tolist()


def test_copies_do_not_dominate_each_other():
    assert mg.undominated([[1, 0], [1, 0], [0, 1]], weak=True).steps == ()


def test_tampering_is_rejected(answer, rejects):
    result = answer(MIXED, "undominated")
    (rows, columns), *later = rounds = result.candidate.evidence["rounds"]
    half = F(1, 2)
    for verdict, reason in [
        ((True, [(0, F(1))]), "shown to be dominated"),
        ((True, [(0, F(1)), (1, F(1))]), "shown to be dominated"),
        ((True, [(0, half), (7, half)]), "shown to be dominated"),
        ((False, [(0, half), (1, half)]), "shown to be undominated"),
    ]:
        rejects(result, reason, rounds=[[[*rows[:2], verdict], columns], *later])
    rejects(result, "too early", rounds=rounds[:-1])
    rejects(result, "does not judge", rounds=later)


def test_a_best_reply_to_some_columns_may_yet_be_weakly_dominated(answer, rejects):
    result = answer([[1, 1], [1, 0]], "undominated", undominated="weak")
    belief = (False, [(0, F(1))])
    rounds = [[[belief, belief], result.candidate.evidence["rounds"][0][1]]]
    rejects(result, "2 of Row is not shown to be undominated", rounds=rounds)


def test_the_command(cli, saved):
    path = saved(",L,R\nT,1,2\nB,1,0\n")
    assert "No strategy is strictly dominated" in cli("undominated", path)[1]
    assert "Row: B  is weakly dominated by T" in cli("undominated", path, "--weak")[1]
    document = json.loads(cli("undominated", path, "--weak", "--json")[1])
    assert document["game"] == {"rows": ["T"], "columns": ["L"], "A": [["1"]], "B": [["-1"]]}
    assert document["steps"][0] == {"round": 1, "player": "Row", "strategy": "B", "dominated_by": {"T": "1"}}
    assert json.loads(cli("undominated", path, "--weak", "--json", "--row-pays")[1])["game"]["A"] == [["1"]]
