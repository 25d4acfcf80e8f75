"""The Pyomo models, held against the routes that bypass them, and the worked examples in the docstrings."""

import doctest
import random
import subprocess
import sys
from fractions import Fraction as F
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import matrixgames as mg
from helpers import random_tree
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.solvers import stackelberg
from matrixgames.solvers.lp import highs, models
from matrixgames.solvers.lp.polyhedron import solve_model

PACKAGE = Path(mg.__file__).parent
WITH_EXAMPLES = sorted(
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
    for folder in ("solvers", "checks")
    for path in (PACKAGE / folder).rglob("*.py")
    if ">>>" in path.read_text(encoding="utf-8")
)


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_worked_examples(name):
    failed, attempted = doctest.testmod(import_module(name))
    assert attempted and not failed


@pytest.mark.parametrize("size", [3, 100, 10**400])
@pytest.mark.parametrize("shape", [(1, 1), (2, 5), (6, 3)])
def test_both_players_programs_have_the_games_value_exactly(shape, size):
    draw = random.Random(size)
    A = [[draw.randint(-size, size) for _ in range(shape[1])] for _ in range(shape[0])]
    (*x, v), (*y, w) = solve_model(models.maximin(A)).point, solve_model(models.minimax(A)).point
    assert v == w == mg.solve(A).value
    assert mg.evaluate(A, x, y).regrets == (0, 0)


def test_the_model_and_the_matrix_in_bulk_give_the_same_vertex():
    A = np.random.default_rng(1).uniform(-1, 1, (15, 20))
    stated = highs.solve_linear(models.maximin(A.tolist()), 20, 15)
    dual = highs.solve_linear(models.minimax(A.tolist()), 15, 20).transposed()
    balanced = highs.bulk_maximin(A, 1000, (np.arange(1.0, 16), np.arange(1.0, 21)))
    for vertex in (dual, balanced, highs.bulk_maximin(A, 1000)):
        assert list(map(set, vertex.basis)) == list(map(set, stated.basis)) != [set(), set()]
        assert vertex.row == pytest.approx(stated.row) and vertex.column == pytest.approx(stated.column)


@pytest.mark.parametrize("seed", range(12))
def test_the_sequence_form_has_the_trees_value_exactly(seed):
    tree = random_tree(random.Random(seed))
    form = sequence_form(tree)
    A = [{} for _ in range(form.size(1))]
    for s, t, payoff in zip(*(column.tolist() for column in (*form.cells, form.payoffs[0]))):
        A[t][s] = payoff
    value = solve_model(models.sequence_form(*form.decision_points, A)).value / form.denominator
    assert value == mg.solve(tree).value == mg.solve(tree, method="lp").value


@pytest.mark.parametrize("seed", range(12))
def test_the_stackelberg_model_and_the_penalty_pay_the_leader_alike(seed, monkeypatch):
    random = np.random.default_rng(seed)
    A, B = random.integers(3 if seed % 2 else 100, size=(2, *random.integers(1, 7, 2))).astype(object)
    game = A * F(2, 7), B * F(5, 3)
    stated = mg.solve(*game, concept="stackelberg")
    monkeypatch.setattr(stackelberg, "PYOMO_STRATEGIES", 0)
    assert mg.solve(*game, concept="stackelberg").payoffs[0] == stated.payoffs[0]


def test_a_users_own_pool_of_highs_threads_does_not_stop_a_timed_integer_program():
    script = """
import highspy, matrixgames as mg
theirs = highspy.Highs()
theirs.silent()
theirs.setOptionValue("threads", 4)
theirs.maximize(theirs.addVariable(ub=3))
solution = mg.solve(mg.read("find-the-square", {"n": 4}), method="integer-program", time_limit=60)
print(solution.value, theirs.run() == highspy.HighsStatus.kOk)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "-1 True\n"
