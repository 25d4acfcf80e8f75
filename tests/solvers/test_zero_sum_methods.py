"""The methods for large and hard games, made to run on small ones, and what long solves tell their caller."""

import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

import matrixgames as mg
from benchmarks import workloads
from helpers import random_tree
from matrixgames.checks.nash import certify, certify_equilibrium
from matrixgames.families.leduc import leduc
from matrixgames.families.poker import poker
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.games.trees.tree import TreeBuilder
from matrixgames.runtime import progress
from matrixgames.solvers.lp import exact_simplex, highs, self_dual
from matrixgames.solvers.lp.programs import Basis, Dense, Point
from matrixgames.solvers.zero_sum import matrix_program, optimum, recovery, tree_program
from matrixgames.solvers.zero_sum.matrix_program import MatrixProgram


def value(game, candidate):
    return certify_equilibrium(game, candidate.profiles[0]).payoffs[0]


def gap(game, candidate):
    return sum(certify(game, candidate.profiles[0]).regrets)


def awkward_tree(seed):
    """Degenerate, and for every third seed with payoffs of very different sizes."""
    draw = random.Random(seed)
    tree = random_tree(draw, depth=6)
    scaled = [a * F(10) ** (draw.randint(-12, 12) * (seed % 3 == 0)) for a, _ in tree.outcomes]
    return replace(tree, outcomes=tuple((a, -a) for a in scaled))


def useless(m, n):
    return Point(np.ones(m), np.ones(n), Basis([], []))


def likely_basis(program, start, bits):
    return exact_simplex.likely_basis(program.M.entries, program.b, program.c, start, bits)


def hilbert(size):
    return matrix_game([[F((-1) ** (i + j), i + j + 1) for j in range(size)] for i in range(size)])


@pytest.mark.parametrize("seed", range(24))
def test_the_interior_point_method_equals_the_pyomo_program_on_trees(monkeypatch, seed):
    tree = awkward_tree(seed)
    expected = value(tree, optimum.solve(tree, pyomo=True))
    monkeypatch.setattr(highs, "simplex", lambda *_: None)
    found, rough = optimum.solve(tree), optimum.solve_roughly(tree)
    assert "interior point" in found.method and value(tree, found) == expected
    lower, upper = certify(tree, rough.profiles[0]).bounds
    assert lower <= expected <= upper


@pytest.mark.parametrize("shape", [(21, 30), (35, 25)])
@pytest.mark.parametrize("name", ["dense", "low_rank", "distance", "duel", "zero_one", "scaled"])
def test_the_interior_point_method_equals_the_pyomo_program_on_matrices(monkeypatch, name, shape):
    game = matrix_game(getattr(workloads, name)(np.random.default_rng(0), *shape))
    expected = value(game, optimum.solve(game, pyomo=True))
    monkeypatch.setattr(matrix_program, "_on_a_working_set", lambda _: None)
    monkeypatch.setattr(matrix_program, "HUGE", 0)
    found = optimum.solve(game)
    assert (found.method, value(game, found)) == ("interior point", expected)
    assert gap(game, optimum.solve_roughly(game)) < 1e-9 * game.A.range


@pytest.mark.parametrize("seed", range(3))
def test_trees_with_dense_programs_equal_the_pyomo_program(monkeypatch, seed):
    monkeypatch.setattr(tree_program, "DENSE_ROW", 0)
    tree = poker(9, F(1), F(1 + seed, 2))
    assert value(tree, optimum.solve(tree)) == value(tree, optimum.solve(tree, pyomo=True))


@pytest.mark.slow
def test_a_larger_tree_in_which_much_is_played_goes_straight_to_the_interior_point_method(monkeypatch):
    monkeypatch.delattr(highs, "simplex")
    tree = leduc(7)
    found = optimum.solve(tree)
    assert found.method == "sequence-form interior point" and gap(tree, found) == 0


def bidding(sides):
    """Each player knows one of two hidden numbers, and raises the bid on their sum or challenges it."""
    tree = TreeBuilder()

    def turn(numbers, bids):
        player, higher = len(bids) % 2, range(bids[-1] + 1 if bids else 0, 2 * sides - 1)
        name, actions = f"{numbers[player]} {bids}", [*map(str, higher), *(["challenge"] if bids else [])]
        node = tree.decision(player, tree.infoset(player, name, name, tuple(actions)))
        for bid in higher:
            tree.attach(node, turn(numbers, (*bids, bid)))
        if bids:
            won = F(1 if (sum(numbers) >= bids[-1]) == (player == 1) else -1)
            tree.attach(node, tree.leaf((won, -won)))
        return node

    deals = [(first, second) for first in range(sides) for second in range(sides)]
    root = tree.chance(tuple(map(str, deals)), (F(1, len(deals)),) * len(deals))
    for numbers in deals:
        tree.attach(root, turn(numbers, ()))
    return tree.finish()


@pytest.mark.slow
def test_a_large_tree_of_which_little_is_played_is_left_to_the_simplex_method():
    tree = bidding(6)
    found = optimum.solve(tree)
    assert found.method == "sequence-form simplex" and gap(tree, found) == 0


@pytest.mark.slow
def test_leduc_poker_with_13_ranks():
    assert float(mg.solve(leduc(13)).value) == pytest.approx(-0.092673901, abs=1e-9)


def test_search_does_not_stall():
    places = np.linspace(0, 1, 101)
    A = np.exp(-((places[:, None] - places) ** 2) / 0.002)
    rough, solution = mg.solve(A, exact=False), mg.solve(A)
    assert rough.method == "interior point"
    assert rough.lower <= solution.value <= rough.upper < rough.lower + 1e-9


@pytest.mark.parametrize("seed", range(20))
def test_long_numbers_reach_an_optimal_basis_from_any_start(seed):
    draw = random.Random(seed)
    reach = 20 * (seed % 2)
    rows = [[draw.randint(-1, 1) * 10 ** draw.randint(0, reach) for _ in range(7)] for _ in range(6)]
    formulation, size = MatrixProgram(matrix_game(rows)), draw.randint(0, 6)
    start = Basis(draw.sample(range(6), size), draw.sample(range(7), size))
    basis = likely_basis(formulation.program(), start, 1024)
    profile = formulation.profile(*exact_simplex.weights(formulation.program(), basis))
    assert certify(formulation.game, profile).is_equilibrium


@pytest.mark.parametrize("block", [1, 3])
def test_pivots_that_are_held_back_lead_to_the_same_basis(monkeypatch, block):
    program = MatrixProgram(matrix_game(workloads.dense(np.random.default_rng(0), 12, 15))).program()
    expected = likely_basis(program, Basis([], []), 256)
    monkeypatch.setattr(self_dual, "DELAYED_UPDATES", block)
    assert likely_basis(program, Basis([], []), 256) == expected


def test_a_game_that_floats_cannot_resolve_needs_no_exact_pivots(monkeypatch):
    monkeypatch.delattr(exact_simplex, "optimal_basis")
    game = hilbert(25)
    found = optimum.solve(game)
    assert found.method.endswith("repaired exactly") and gap(game, found) == 0


@pytest.mark.parametrize("seed", range(60))
def test_sparse_systems_are_solved_as_dense_ones_are(seed):
    draw = np.random.default_rng(seed)
    entries = draw.integers(-2, 3, (7, 7)) * (draw.random((7, 7)) < 0.3) + (seed % 2) * np.eye(7, dtype=int)
    rows, right = draw.permutation(7)[:6].tolist(), (draw.random(6) < 0.3).astype(int).tolist()
    try:
        expected = Dense(entries).solve(rows, sorted(rows), right)
    except ZeroDivisionError:
        with pytest.raises(ZeroDivisionError):
            Dense(entries).sparse.solve(rows, sorted(rows), right)
    else:
        assert Dense(entries).sparse.solve(rows, sorted(rows), right) == expected


@pytest.mark.slow
@pytest.mark.parametrize("game", [leduc(2), matrix_game(workloads.duel(np.random.default_rng(0), 25, 25))])
def test_offers_start_with_self_play_and_never_get_worse(monkeypatch, game):
    monkeypatch.setattr(matrix_program, "SLOW_CELLS", 0)
    monkeypatch.setattr(tree_program, "SLOW_CELLS", 0)
    monkeypatch.setattr(recovery, "SELF_PLAY_WORK", 50_000)
    monkeypatch.setattr(highs, "bulk_maximin", lambda A, *_: useless(*A.shape))
    monkeypatch.setattr(highs, "simplex", lambda program, *_: useless(len(program.b), len(program.c)))
    offers = []
    with progress.listening(None, offers.append):
        assert gap(game, optimum.solve(game)) == 0
    assert [offer.method for offer in offers[:2]] == ["self-play"] * 2
    lower, upper = certify(game, offers[0].profiles[0]).bounds
    assert 0 < upper - lower < recovery._formulate(game).payoff_range / 30


def test_a_notice_comes_before_exact_arithmetic_that_was_not_asked_for(monkeypatch):
    monkeypatch.setattr(matrix_program, "GAP", -1)
    monkeypatch.setattr(recovery, "GAP", -1)
    A = workloads.dense(np.random.default_rng(0), 25, 25)
    with pytest.warns(mg.Notice, match="solved exactly"):
        rough = mg.solve(A, exact=False)
    assert rough.lower <= mg.solve(A).value <= rough.upper


def test_a_small_game_loads_no_heavy_library():
    script = "import sys, matrixgames as mg; mg.solve([[3, -1], [-2, 1]]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"numba", "pyomo", "highspy", "piqp", "scipy"} & set(loaded.split())
