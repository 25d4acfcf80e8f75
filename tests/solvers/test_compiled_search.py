"""The compiled search for all equilibria, held against the plain one."""

from fractions import Fraction as F

import numpy as np
import pytest

from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.solvers.bimatrix import compiled_search, enumeration, reverse_search
from matrixgames.solvers.bimatrix.enumeration import equilibria_with


def drawn(random, top, shape):
    return random.integers(-top, top + 1, shape).astype(object)


def near_ties(size):
    return lambda random, m, n: drawn(random, 1, (m, n)) * size + drawn(random, 1, (m, n))


KINDS = {
    "random": lambda random, m, n: drawn(random, 100, (m, n)),
    "floats": lambda random, m, n: random.normal(size=(m, n)),
    "degenerate": lambda random, m, n: drawn(random, 1, (m, n)),
    "repeated": lambda random, m, n: drawn(random, 10**4, (3, 4))[random.integers(3, size=m)][
        :, np.arange(n) % 4
    ],
    "low rank": lambda random, m, n: drawn(random, 99, (m, 2)) @ drawn(random, 99, (2, n)),
    "ill-scaled": lambda random, m, n: drawn(random, 9, (m, n)) * 100 ** abs(drawn(random, 9, (m, n))),
    "Hilbert": lambda random, m, n: 1 / (np.indices((m, n)).sum(axis=0) + F(int(random.integers(1, 9)))),
    **{f"ties within 1e-{k}": near_ties(10**k) for k in (3, 7, 12, 15, 17, 60)},
}


def games(kind, count, most):
    random = np.random.default_rng(0)
    for _ in range(count):
        shape = random.integers(1, most + 1, (2, 2)).max(axis=0)
        yield matrix_game(*(KINDS[kind](random, *shape) for _ in range(2)))


def outcome(A, B, search):
    """The number of bases visited, and the equilibria."""
    steps = list(search)
    found = {
        profile
        for vertex in {step.vertex for step in steps}
        if vertex
        for profile in equilibria_with(vertex, A, B)
    }
    return sum(step.visits for step in steps), found


@pytest.mark.parametrize(("count", "most"), [(12, 7), pytest.param(30, 9, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
def test_the_same_bases_and_equilibria_are_found(kind, count, most, monkeypatch):
    monkeypatch.setattr(compiled_search, "CELLS_PER_CALL", 200)
    monkeypatch.setattr(compiled_search, "TOLERATED_DOUBTS", 10)
    for game in games(kind, count, most):
        A, B = (payoffs.positive() for payoffs in game.payoffs)
        plain = reverse_search.vertices_below(reverse_search.origin(B.T))
        assert outcome(A, B, compiled_search.promising_vertices(A, B)) == outcome(A, B, plain)


@pytest.mark.parametrize("kind", KINDS)
def test_the_true_tableau_lies_within_the_bound(kind):
    bounded = 0
    for game in games(kind, 6, 6):
        B, (m, n) = game.payoffs[1].positive(), game.shape
        unit, origin = 2 ** int(B.max()).bit_length(), compiled_search._at_origin(compiled_search._scaled(B))
        T, labels, radius = np.empty((m + 1, n + 1)), (np.empty(n, int), np.empty(m, int)), np.empty(m + 1)
        for true in reverse_search.descendants(reverse_search.origin(B.T)):
            rebuilt = compiled_search.rebuild(
                T, *labels, origin, compiled_search._flags([true.nonbasic], m + n)[0], False
            )
            if not (rebuilt and compiled_search.bound_errors(T, *labels, origin, radius)):
                continue
            bounded += 1
            rows = [*map(true.basic.index, labels[0]), n]
            columns = [*map(true.nonbasic.index, labels[1]), m]
            for c, r in np.ndindex(T.shape):
                # Dividing the payoffs by the unit multiplies the variables and the objective by it.
                scale = F(
                    unit if r == n or labels[0][r] < m else 1, unit if c < m and labels[1][c] < m else 1
                )
                entry = scale * F(true.rows[rows[r]][columns[c]], true.determinant)
                assert abs(F(T[c, r]) - entry) <= F(radius[c])
    assert bounded > 6


@pytest.mark.parametrize("kind", ["random", "floats", "degenerate"])
def test_compiled_code_settles_most_vertices(kind):
    random = np.random.default_rng(0)
    A, B = (own.positive() for own in matrix_game(*(KINDS[kind](random, 12, 12) for _ in range(2))).payoffs)
    steps = list(compiled_search.promising_vertices(A, B))
    assert len({step.vertex for step in steps}) < sum(step.visits for step in steps) / 10


@pytest.mark.parametrize("shape", [(5, 8), (8, 5)])
@pytest.mark.parametrize("size", [1, 10**400])
def test_the_list_is_the_same_whichever_search_makes_it(shape, size, monkeypatch):
    random = np.random.default_rng(0)
    game = matrix_game(*(near_ties(size)(random, *shape) for _ in range(2)))
    monkeypatch.setattr("matrixgames.runtime.compiled.LOADING_SECONDS", float("inf"))
    plain = enumeration.extreme_equilibria(game)
    monkeypatch.setattr("matrixgames.runtime.compiled.LOADING_SECONDS", 0)
    assert enumeration.extreme_equilibria(game) == plain


def test_a_time_limit_ends_the_compiled_search():
    A, B = np.random.default_rng(0).integers(99, size=(2, 40, 40))
    enumeration._load_compiled_search()
    assert not enumeration.extreme_equilibria(matrix_game(A, B), time_limit=0.1).complete
