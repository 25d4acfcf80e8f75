import math
import subprocess
import sys
from fractions import Fraction as F
from itertools import combinations, combinations_with_replacement, product

import numba
import numpy as np
import pyomo.core as pyomo
import pytest

import matrixgames as mg
from matrixgames.checks import find_the_square
from matrixgames.games.square import SquareGame, score
from matrixgames.solvers.colouring import anneal_quotients, heat_bath, integer_program, prove
from matrixgames.solvers.lp import highs

OPTIMA = {2: 8, 3: 20, 4: 64, 5: 136, 6: 336, 7: 808, 8: 2048, 16: 16 << 16}


def covered(members, n):
    return len({vertex ^ step for vertex in members for step in find_the_square.generators(n)})


def test_the_score_follows_the_rules():
    colouring = np.random.default_rng(0).integers(4, size=16).tolist()
    wins = sum(
        any(colouring[v ^ 1 << coin] == square for coin in range(4))
        for v, square in product(range(16), range(4))
    )
    assert score(colouring, 4) == wins


@pytest.mark.parametrize("n", OPTIMA)
def test_the_table_is_proved(n):
    found = score(prove(n, 3_000_000, 0, print).colouring, n)
    evidence, _ = find_the_square.examine(n, found)
    assert found == evidence.upper_bound == OPTIMA[n]
    assert evidence.outcome == ("nothing better" if n == 7 else "not needed")


def test_the_evidence_for_seven():
    evidence, _ = find_the_square.examine(7, 808)
    assert (evidence.maxima[8:], evidence.size_bound) == ((56, 57, 58, 60, 64), 816)
    counts = {(one.size, one.covered, one.loss): (one.labelled, one.orbits) for one in evidence.class_counts}
    assert counts == {(8, 56, 0): (240, 1), (12, 64, 0): (2240, 2), (9, 57, 1): (13440, 2)}


@pytest.mark.parametrize(
    ("n", "weaker"), [(n, d) for n in (2, 3, 4, 5, 6, 7) for d in (1, 2, 3) if 2 * d < n << n]
)
def test_the_proof_can_fail(n, weaker):
    better = find_the_square.beat(n, OPTIMA[n] // 2 - weaker)[0]
    assert OPTIMA[n] - 2 * weaker < score(find_the_square.doubled(better), n) <= OPTIMA[n]


@pytest.mark.parametrize("n", [3, 5, 6, 7])
def test_without_annealing_the_packing_search_finds_the_optimum(n):
    assert score(prove(n, 0, 0, print).colouring, n) == OPTIMA[n]


@pytest.mark.parametrize(("n", "size"), [(3, 2), (4, 2), (4, 4), (5, 2), (5, 3), (5, 4), (5, 6), (6, 4)])
def test_enumeration_against_brute_force(n, size):
    everything = {
        find_the_square.mask(some): covered(some, n)
        for some in combinations(range(find_the_square.vertex_count(n)), size)
    }
    most, maxima = max(everything.values()), find_the_square.coverage_maxima(n)
    assert maxima[min(size, len(maxima) - 1)] == most
    for target in (most, most - 2):
        listed = np.concatenate(find_the_square.class_orbits(n, size, target)).tolist()
        assert sorted(listed) == sorted(mask for mask, count in everything.items() if count >= target)


def variable_types(function, *arguments):
    compiled = numba.njit(function)
    compiled(*arguments)
    (overload,) = compiled.overloads.values()
    return overload.type_annotation.typemap


def test_masks_that_reach_bit_63_are_unsigned():
    (codes,) = find_the_square.class_orbits(7, 8, 56)
    assert sum(mask >> 63 for mask in codes.tolist()) == len(codes) // 8
    masks = find_the_square.neighbourhoods(3)
    types = variable_types(find_the_square._extend, masks, masks, masks[:2], 1, 2, 4, 1)
    names = {"members", "member", "covered", "allowed", "coverable", "unsettled"}
    assert {kind for name, kind in types.items() if name.split(".")[0] in names} == {numba.uint64}


def textbook_annealing(generators, colours, odds, state):
    """One sweep for each stage, in Python's integers, which never overflow."""
    for weights, vertex in product(odds, range(len(colours))):
        others = [{colours[vertex ^ g ^ h] for h in generators if h != g} for g in generators]
        chances = [weights[sum(colour not in own for own in others)] for colour in range(len(generators))]
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        draw = (state >> 11) / 2**53 * sum(chances)
        for colour in sorted(range(len(generators)), key=lambda colour: colour != colours[vertex]):
            draw -= chances[colour]
            if draw < 0:
                colours[vertex] = colour
                break
    return colours


def test_the_annealer_is_unsigned_where_its_counters_and_its_generator_fill_64_bits():
    generators, colours, state = np.arange(15), np.arange(32) % 3, 2**64 - 5
    odds = np.exp(np.arange(16) / np.array([[4], [1], [0.5]]))
    expected = textbook_annealing(generators.tolist(), colours.tolist(), odds, state)
    seen = (1 << 4 * colours[np.arange(32) ^ generators[:, None]].astype(np.uint64)).sum(axis=0)
    types = variable_types(heat_bath, generators, colours, seen, odds, 1, np.uint64(state))
    assert colours.tolist() == expected
    names = {"state", "lacking", "others", "old", "change"}
    assert {kind for name, kind in types.items() if name.split(".")[0] in names} == {numba.uint64}


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_the_bound_by_class_sizes_against_brute_force(n):
    bounds = find_the_square.coverage_maxima(n)
    splits = combinations_with_replacement(range(len(bounds)), n)
    best = max(
        sum(bounds[size] for size in sizes)
        for sizes in splits
        if sum(sizes) <= find_the_square.vertex_count(n)
    )
    assert find_the_square.by_class_sizes(n) == best


def test_a_small_cube_needs_no_compiler_and_no_solver():
    script = (
        "import sys; from matrixgames.solvers.colouring import prove\n"
        "for n in (2, 3, 4, 5, 8): prove(n, 3_000_000, 0, print)\n"
        "assert not {'numba', 'pyomo', 'highspy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("n", [3, 4, 5, 6])
def test_coverage_maxima_against_highs(n):
    vertices = range(find_the_square.vertex_count(n))
    for size, most in enumerate(find_the_square.coverage_maxima(n)):
        model = pyomo.ConcreteModel()
        model.member, model.covered = (
            pyomo.Var(vertices, within=pyomo.Binary),
            pyomo.Var(vertices, bounds=(0, 1)),
        )
        model.size = pyomo.Constraint(expr=sum(model.member.values()) == size)
        model.near = pyomo.Constraint(
            vertices,
            rule=lambda m, v: (
                m.covered[v] <= sum(m.member[v ^ step] for step in find_the_square.generators(n))
            ),
        )
        model.total = pyomo.Objective(expr=sum(model.covered.values()), sense=pyomo.maximize)
        highs.solve_integer(model)
        assert round(model.total()) == most


@pytest.mark.parametrize("n", [3, 5, 6, 7])
def test_the_counting_bounds_lie_above_the_searched_maxima(n):
    counted = find_the_square.counting_bounds(n)
    assert all(ceiling >= most for ceiling, most in zip(counted, find_the_square.coverage_maxima(n)))


def test_beyond_the_table_the_search_repeats_and_the_interval_is_honest():
    messages = []
    first, second = (prove(9, 2_000_000, 1, messages.append) for _ in range(2))
    assert first == second and messages
    found = score(first.colouring, 9)
    assert 4096 < found < find_the_square.examine(9, found)[0].upper_bound == 4352
    quotient = anneal_quotients(11, 10**9, 2_000_000, 0, print)
    assert score(find_the_square.doubled(quotient.lifted()), 11) == 2 * quotient.score


@pytest.mark.parametrize("n", [2, 3, 4])
def test_the_slides_program(n):
    result = integer_program(n, 60)
    assert score(result.colouring, n) == round(result.solver_bound) == OPTIMA[n]


def test_the_slides_program_without_time_still_gives_a_colouring():
    result = integer_program(7, 1e-6)
    assert len(result.colouring) == 128 and set(result.colouring) == set(range(7))
    assert result.solver_bound is None or OPTIMA[7] <= result.solver_bound < math.inf


@pytest.mark.parametrize(("win", "lose"), [(1, 2), (5, F(1, 3)), (-1, 3), (2, -1)])
@pytest.mark.parametrize("n", [2, 3])
def test_the_compact_value_and_strategies_against_the_explicit_matrix(n, win, lose):
    game = SquareGame(n, F(win), F(lose))
    matrix, value = game.explicit(), game.value(OPTIMA[n])
    assert mg.solve(matrix).value == value
    best = prove(n, 10_000, 0, print).colouring
    images = [
        " ".join(str((best[v ^ t] + s) % n) for v in range(1 << n)) for t in range(1 << n) for s in range(n)
    ]
    payoffs = np.array(matrix.A.tolist())
    assert payoffs[:, [matrix.columns.index(image) for image in images]].sum(axis=1).max() == value * len(
        images
    )
    assert payoffs.sum(axis=0).min() == value * len(payoffs)


def test_stakes_for_which_the_argument_fails():
    with pytest.raises(mg.InputError, match=r"win \+ lose must be positive"):
        SquareGame(3, F(1), F(-1))
