import random
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matrixgames as mg
from benchmarks import workloads
from helpers import cases, matrices, random_tree
from matrixgames.checks.nash import certify
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.solvers.lp import exact_simplex, linear_systems
from matrixgames.solvers.lp.programs import Basis, Point
from matrixgames.solvers.zero_sum import matrix_program
from matrixgames.solvers.zero_sum.matrix_program import MatrixProgram
from matrixgames.solvers.zero_sum.tree_program import TreeProgram

WILD = st.builds(lambda a, e: a * F(10) ** e, st.integers(-9, 9), st.integers(-20, 20))


def guarantees(A, solution):
    """Recomputed with nothing but Fractions."""
    assert sum(solution.row) == sum(solution.column) == 1 and min(solution.row + solution.column) >= 0
    secured = min(sum(x * a for x, a in zip(solution.row, column)) for column in zip(*A))
    return secured, max(sum(y * a for y, a in zip(solution.column, row)) for row in A)


@given(matrices(6) | matrices(6, WILD), st.sampled_from(["auto", "lp"]))
def test_certificates_hold(A, method):
    solution = mg.solve(A, method=method)
    assert guarantees(A, solution) == (solution.value, solution.value)
    rough = mg.solve(A, method=method, exact=False)
    assert rough.lower <= solution.value <= rough.upper


@given(matrices(), WILD.filter(bool), WILD)
def test_values_follow_affine_changes_and_transposition(A, scale, offset):
    value = mg.solve(A).value
    assert (
        mg.solve([[abs(scale) * a + offset for a in row] for row in A]).value == abs(scale) * value + offset
    )
    assert mg.solve([[-a for a in column] for column in zip(*A)]).value == -value


@pytest.mark.parametrize("shape", [(45, 60), (3, 400), (700, 12)])
@pytest.mark.parametrize("name", ["dense", "uniform", "low_rank", "distance", "zero_one", "scaled"])
@pytest.mark.parametrize("seed", range(2))
def test_fast_paths_equal_the_plain_program(name, shape, seed):
    A = getattr(workloads, name)(np.random.default_rng(seed), *shape)
    value = mg.solve(A, method="lp").value
    assert mg.solve(A).value == value
    rough = mg.solve(A, exact=False)
    assert rough.lower <= value <= rough.upper < rough.lower + 1e-9 * np.ptp(A)


@pytest.mark.parametrize("seed", range(3))
def test_rows_and_columns_of_wildly_different_sizes_need_no_repair(seed):
    draw = np.random.default_rng(seed)
    rows, columns = 10 ** draw.integers(30, size=(2, 40)).astype(object)
    A = draw.integers(-100, 101, (40, 40)).astype(object) * np.outer(rows, columns)
    solution = mg.solve(A)
    assert "repaired" not in solution.method
    assert guarantees(A, solution) == (solution.value, solution.value)


@pytest.mark.parametrize("exact", [True, False])
def test_a_wrong_shortcut_falls_back_on_the_plain_program(monkeypatch, exact):
    wrong = Point(np.ones(40), np.ones(40), Basis([0], [0]))
    monkeypatch.setattr(matrix_program, "column_generation", lambda *_: wrong)
    A = workloads.dense(np.random.default_rng(0), 40, 40)
    assert mg.solve(A, exact=exact).value == pytest.approx(mg.solve(A, method="lp").value, abs=1e-7)


@pytest.mark.parametrize("case", cases("hard-matrices"), ids=lambda case: case["name"])
def test_hard_matrices_when_too_large_for_integer_pivoting(case):
    A, value = np.tile(np.array(case["A"], dtype=object), (1 + 32 // len(case["A"]),) * 2), F(case["value"])
    assert mg.solve(A).value == value
    rough = mg.solve(A, exact=False)
    assert rough.lower <= value <= rough.upper


@pytest.mark.parametrize("seed", range(60))
def test_repair_reaches_the_optimum_from_any_basis(seed):
    draw = random.Random(seed)
    if seed % 2:
        game = matrix_game([[draw.randint(0, 2) for _ in range(7)] for _ in range(6)])
    else:
        game = random_tree(draw)
    formulation = MatrixProgram(game) if seed % 2 else TreeProgram(game)
    program = formulation.program()
    size = draw.randint(1, min(len(program.b), len(program.c), 3))
    start = Basis(draw.sample(range(len(program.b)), size), draw.sample(range(len(program.c)), size))
    weights = exact_simplex.weights(program, exact_simplex.optimal_basis(program, start))
    assert certify(game, formulation.profile(*weights)).is_equilibrium


def test_lifting_solves_exactly_or_declines():
    K = np.random.default_rng(0).integers(1, 200, (40, 40))
    K[0], K[1] = 6 * K[0], 10 * K[1]
    numerators, denominator = linear_systems.solve_by_lifting(K.T, [1] * 40)
    assert list(K.T.astype(object) @ numerators) == [denominator] * 40
    K[2] = K[3]
    assert linear_systems.solve_by_lifting(K, list(range(40))) is None
