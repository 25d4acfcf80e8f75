import random
from fractions import Fraction as F
from operator import mul

import pytest

from matrixgames.solvers.lp.polyhedron import Infeasible, Polyhedron, Unbounded


def dot(first, second):
    return sum(map(mul, first, second))


def assert_optimal(best, objective, at_most, equal, free):
    """By duality, with nothing but Fractions."""
    limits = [*at_most, *equal]
    assert all(dot(row, best.point) <= bound for row, bound in at_most)
    assert all(dot(row, best.point) == bound for row, bound in equal)
    assert all(dual >= 0 for dual in best.duals[: len(at_most)])
    for j, cost in enumerate(objective):
        price = dot([row[j] for row, _ in limits], best.duals)
        assert price == cost if j in free else price >= cost and best.point[j] >= 0
    assert best.value == dot(objective, best.point) == dot([bound for _, bound in limits], best.duals)


@pytest.mark.parametrize("seed", range(45))
def test_each_objective_comes_with_its_proof(seed):
    draw = random.Random(seed)
    size, density, reach = draw.randint(1, 9), (0.1, 0.6, 1)[seed % 3], 400 * (seed % 5 == 0)

    def linear():
        scale = F(10) ** draw.randint(-reach, reach) / draw.randint(1, 3)
        return [draw.randint(-2, 2) * scale * (draw.random() < density) for _ in range(size)]

    inside = [F(draw.randint(0, 2), 3) for _ in range(size)]
    box = [([sign * (k == j) for k in range(size)], 5) for j in range(size) for sign in (1, -1)]
    at_most = [(row, dot(row, inside) + draw.randint(0, 1)) for row in (linear() for _ in range(5))] + box
    equal = [(row, dot(row, inside)) for row in (linear() for _ in range(seed % 4))]
    free = set(draw.sample(range(size), size // 3))
    polyhedron = Polyhedron(size, at_most, equal, free)
    for objective in (linear(), linear(), linear()):
        assert_optimal(polyhedron.maximise(objective), objective, at_most, equal, free)


def test_limits_may_name_only_the_variables_that_they_use():
    best = Polyhedron(4, [({0: 2, 2: 1}, 1), ({}, 0)], [({2: 3}, 1)]).maximise({0: 1})
    assert (best.value, best.point, best.duals) == (F(1, 3), (F(1, 3), 0, F(1, 3), 0), (F(1, 2), 0, F(-1, 6)))


@pytest.mark.parametrize(
    ("at_most", "objective", "outcome"),
    [
        ([([1, 0], 1), ([-1, 0], -1 - F(1, 10**30))], [1, 0], Infeasible),
        ([([1, 0], -1)], [0, 1], Infeasible),
        ([({}, -1)], [0, 0], Infeasible),
        ([([1, -1], -1)], [1, 0], Unbounded),
        ([([1, 0], 1)], [1, F(1, 10**30)], Unbounded),
        ([], [1, 0], Unbounded),
    ],
)
def test_programs_without_an_optimum_are_told_apart(at_most, objective, outcome):
    with pytest.raises(outcome):
        Polyhedron(2, at_most).maximise(objective)
