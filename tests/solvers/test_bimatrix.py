import subprocess
import sys
from fractions import Fraction as F
from itertools import combinations

import numpy as np
import pytest
from flint import fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st

import matrixgames as mg
from helpers import matrices
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.runtime import progress
from matrixgames.solvers.bimatrix import enumeration, lemke_howson
from matrixgames.solvers.dominance import undominated_strategies


def vertices(M):
    """Of {z >= 0, (M + 99) z <= 1}, by trying all bases: each mix with the rows it makes tight."""
    size = len(M[0])
    constraints = [([-int(k == j) for k in range(size)], 0) for j in range(size)] + [
        ([a + 99 for a in r], 1) for r in M
    ]
    found = {}
    for chosen in combinations(constraints, size):
        if fmpq_mat([row for row, _ in chosen]).det():
            solved = fmpq_mat([row for row, _ in chosen]).solve(fmpq_mat([[side] for _, side in chosen]))
            z = [F(str(entry)) for entry in solved.entries()]
            slacks = [side - sum(a * x for a, x in zip(row, z)) for row, side in constraints]
            if min(slacks) >= 0 and any(z):
                found[tuple(x / sum(z) for x in z)] = [not slack for slack in slacks[size:]]
    return found.items()


def brute_force(A, B):
    return sorted(
        (x, y)
        for x, best_columns in vertices(list(zip(*B)))
        for y, best_rows in vertices(A)
        if all(best or not p for best, p in zip(best_rows + best_columns, x + y))
    )


@settings(max_examples=100)
@given(matrices(4, count=2) | matrices(4, st.integers(0, 1), 2) | matrices(4, st.integers(-50, 50), 2))
def test_equilibria_agree_with_brute_force(game):
    expected = brute_force(*game)
    assert sorted((one.row, one.column) for one in mg.equilibria(*game)) == expected
    assert lemke_howson.lemke_howson(matrix_game(*game)) in expected


def test_components():
    assert [one.component for one in mg.equilibria([[2, 0], [0, 1]], [[1, 0], [0, 2]])] == [1, 2, 3]
    assert [one.component for one in mg.equilibria([[0, 0], [0, 0]])] == [1, 1, 1, 1]
    entry = mg.equilibria([[0, 0], [-1, 1]], [[2, 2], [-1, 1]])
    assert [(one.component, one.payoffs) for one in entry] == [(1, (0, 2)), (1, (0, 2)), (2, (1, 1))]


def test_a_long_enumeration_shows_progress_and_stops_in_time(monkeypatch):
    monkeypatch.setattr(progress, "REPORT_SECONDS", 0)
    messages = []
    found = mg.equilibria(np.eye(25), np.eye(25), time_limit=0.2, progress=messages.append)
    assert not found.complete and "equilibria so far" in messages[-1]


def travellers_dilemma(claims, reward=2):
    """Both get the lower claim, and whoever made it takes the reward from the other."""
    i, j = np.indices((claims, claims))
    A = np.minimum(i, j) + reward * np.sign(j - i)
    return A, A.T


@pytest.mark.parametrize("claims", [21, 99])
def test_the_travellers_dilemma_has_one_equilibrium(claims):
    equilibria = mg.equilibria(*travellers_dilemma(claims), time_limit=600)
    lowest = (1, *[0] * (claims - 1))
    assert equilibria.complete and [(each.row, each.column) for each in equilibria] == [(lowest, lowest)]


def test_the_travellers_dilemma_has_one_symmetric_equilibrium():
    (equilibrium,) = mg.equilibria(*travellers_dilemma(40), concept="symmetric")
    assert equilibrium.row == (1, *[0] * 39) and equilibrium.ess


@pytest.mark.parametrize("seed", range(12))
def test_a_chain_of_weak_dominance_removes_what_the_linear_programs_do(seed, monkeypatch):
    random = np.random.default_rng(seed)
    A = travellers_dilemma(9, reward=2 + seed % 3)[0] + (random.random((9, 9)) < 0.04)
    order = random.permutation(9)
    game = A[order], A.T[order]
    by_programs = mg.undominated(game)
    monkeypatch.setattr("matrixgames.solvers.dominance.SMALL", 0)
    removals = [
        [(step.round, step.player, step.strategy) for step in answer.steps]
        for answer in (by_programs, mg.undominated(game))
    ]
    assert removals[0] == removals[1] != []


def with_mixtures_added(random, payoffs):
    """Add rows that tie with a mixture of two others, or fall just short of it, in a random order."""
    pairs = random.integers(len(payoffs), size=(2, 2))
    shortfalls = random.integers(2, size=(2, 1)) + (random.random((2, payoffs.shape[1])) < 0.2)
    return np.vstack([2 * payoffs, payoffs[pairs].sum(axis=1) - shortfalls])


@pytest.mark.parametrize("top", [2, 4, 50])
def test_removing_dominated_strategies_loses_no_equilibrium(top, monkeypatch):
    random, removed = np.random.default_rng(top), 0
    for m, n in random.integers(1, 5, size=(15, 2)):
        A = with_mixtures_added(random, random.integers(top, size=(m, n + 2)))
        B = with_mixtures_added(random, random.integers(top, size=(n, m + 2))).T
        game = matrix_game(*(payoffs[::-1] for payoffs in (A, B)))
        monkeypatch.setattr(enumeration, "REMOVAL_SECONDS", float("inf"))
        plain = enumeration.extreme_equilibria(game)
        monkeypatch.setattr(enumeration, "REMOVAL_SECONDS", 0)
        assert enumeration.extreme_equilibria(game) == plain
        removed += sum(game.shape) - sum(map(len, undominated_strategies(game)))
    assert removed > 30


def test_small_games_do_not_load_numba():
    script = """
import sys, numpy as np, matrixgames as mg
A, noise = np.random.default_rng(0).integers(99, size=(2, 30, 30))
mg.equilibria(A[:7, :7], noise[:7, :7]), mg.equilibria(A, noise, time_limit=0)
print(mg.solve(A, noise - 5 * A).method, "numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "Lemke-Howson False\n"
