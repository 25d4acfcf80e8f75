"""Seeded random games, held against exact solves at points. Small whole numbers make most degenerate."""

import random
from fractions import Fraction
from itertools import pairwise, product

import pytest

import matrixgames as mg
from matrixgames.core.roots import between

SEEDS = [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 24))]
SHAPES = [
    lambda a, b, x: a,
    lambda a, b, x: a + b * x,
    lambda a, b, x: a + b * x,
    lambda a, b, x: a * x * x + b,
    lambda a, b, x: abs(x - a) * b,
    lambda a, b, x: a / (x + Fraction(b, 2)),
]


def entry(draws, **parameters):
    """The draws do not depend on the parameters, so a generator makes the same game each time."""
    shape, value = draws.choice(SHAPES), draws.choice(list(parameters.values()))
    return shape(draws.randint(-2, 2), draws.randint(-2, 2), value)


def matrix(seed, tables, most=4):
    def game(**parameters):
        draws = random.Random(seed)
        m, n = draws.randint(2, most), draws.randint(2, most)
        made = [[[entry(draws, **parameters) for _ in range(n)] for _ in range(m)] for _ in range(tables)]
        for table, value in product(made, parameters.values()):
            table[0][0] += value
        return mg.game(*made)

    return game


def tree(seed, constant_sum):
    """Chance deals a card that the first player sees. The second sees only the first's move."""

    def game(x, **others):
        draws = random.Random(seed)

        def leaf():
            payoffs = [entry(draws, x=x, **others) for _ in range(1 if constant_sum else 2)]
            return payoffs[0] if constant_sum else payoffs

        def reply(move):
            later = mg.move("Player 1", {"e": leaf(), "f": leaf()}) if constant_sum or others else leaf()
            return mg.move("Player 2", {"c": leaf(), "d": later}, infoset=move)

        def deal():
            return mg.move("Player 1", {"a": reply("a"), "b": reply("b") if constant_sum else leaf()})

        return mg.chance({"high": ((x + 2) / 4, deal()), "low": ((2 - x) / 4, deal())})

    return game


def points(found, seed):
    """Inside each piece, however narrow, and at random."""
    draws = random.Random(seed)
    ends = sorted({end for piece in found.pieces for end in (piece.start, piece.end)})
    inner = [between(start, end, 3) for start, end in pairwise(ends)]
    return inner + [Fraction(draws.randrange(-(10**6), 10**6), 500_009) for _ in range(4)]


def assert_solves(found, game, seed):
    assert [found.pieces[0].start, found.pieces[-1].end] == [-2, 2]
    for first, second in pairwise(found.pieces):
        assert first.end == second.start and second.changes
        same = all(
            getattr(first, key) == getattr(second, key) for key in ("value", "row", "column", "behaviour")
        )
        assert not same or first.end in found.undefined_at
    ends = [piece.start for piece in found.pieces if isinstance(piece.start, Fraction)]
    for x in points(found, seed) + [end for end in ends if end not in found.undefined_at]:
        assert found.at(x=x).value == mg.solve(game(x=x)).value


@pytest.mark.parametrize("seed", SEEDS)
def test_constant_sum_matrices(seed):
    game = matrix(seed, 1, most=6)
    assert_solves(mg.formulas(game, {"x": (-2, 2)}), game, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_constant_sum_trees(seed):
    game = tree(seed, constant_sum=True)
    assert_solves(mg.formulas(game, {"x": (-2, 2)}), game, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_branches_are_all_extreme_equilibria_and_no_others(seed):
    game = matrix(seed, 2)
    found = mg.formulas(game, {"x": (-2, 2)})
    for x in points(found, seed):
        expected = {(one.row, one.column, one.payoffs) for one in mg.equilibria(game(x=x))}
        assert {(one.row, one.column, one.payoffs) for one in found.at(x=x)} == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_general_sum_trees(seed):
    game = tree(seed, constant_sum=False)
    found = mg.formulas(game, {"x": (-2, 2)})
    for x in points(found, seed):
        assert {one.payoffs for one in found.at(x=x)} == {one.payoffs for one in mg.equilibria(game(x=x))}


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [matrix(0, 1, 3), matrix(7, 1, 3), matrix(0, 2, 2), matrix(8, 2, 3), tree(1, True), tree(2, False)],
)
def test_each_point_of_the_grid_lies_in_a_region_that_solves_it(game):
    found = mg.formulas(game, {"x": (-2, 2), "y": (-1, 3)})
    for x, y in product(map(Fraction, range(-2, 3)), map(Fraction, range(-1, 4))):
        if {"x": x, "y": y} in found.undefined_at:
            with pytest.raises(ZeroDivisionError):
                game(x=x, y=y)
        elif found.constant_sum:
            assert found.at(x=x, y=y).value == mg.solve(game(x=x, y=y)).value
        else:
            listed = {one.payoffs for one in mg.equilibria(game(x=x, y=y))}
            assert listed & {one.payoffs for one in found.at(x=x, y=y)}


def linear(seed):
    """Payoffs in hundredths make strips that a grid misses. Half of them are 0 or 1, which makes ties."""

    def game(x, y):
        draws = random.Random(seed)
        m, n = draws.randint(2, 3), draws.randint(2, 3)

        def payoff():
            offset = Fraction(draws.randint(-40, 40), 100)
            return draws.choice([0, 1, 0, offset + x, offset - x, offset + y])

        A, B = ([[payoff() for _ in range(n)] for _ in range(m)] for _ in range(2))
        A[0][0], B[0][0] = A[0][0] + x, B[0][0] + y
        return mg.game(A, B)

    return game


def strip(seed):
    """Two more equilibria exist between two neighbouring tenths of x, and touch no other's boundary."""

    def game(x, y):
        draws = random.Random(seed)
        start = Fraction(draws.randint(-9, 8), 10) + Fraction(1, 200)
        end = start + Fraction(9, 100)
        return mg.game([[1, x - end], [0, 0], [draws.randint(3, 9) + y, start - x]], [[1, 0], [0, 1], [1, 0]])

    return game


@pytest.mark.parametrize(
    "game",
    [
        *map(strip, range(3)),
        *map(linear, range(3)),
        *(pytest.param(linear(seed), marks=pytest.mark.slow) for seed in range(3, 15)),
        *(pytest.param(matrix(seed, 2, 3), marks=pytest.mark.slow) for seed in range(4)),
        pytest.param(tree(2, False), marks=pytest.mark.slow),
    ],
)
def test_complete_regions_have_all_extreme_equilibria_and_no_others(game):
    found, draws = mg.formulas(game, {"x": (-1, 1), "y": (-1, 1)}), random.Random(0)
    for _ in range(40):
        x, y = (Fraction(draws.randrange(-(10**6), 10**6), 1_000_003) for _ in range(2))
        listed, expected = found.at(x=x, y=y), mg.equilibria(game(x=x, y=y))
        assert {e.payoffs for e in listed} == {e.payoffs for e in expected}
        if found.form.is_matrix:
            assert {(e.row, e.column) for e in listed} == {(e.row, e.column) for e in expected}
    assert found.complete
