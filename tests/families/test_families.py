from functools import reduce
from itertools import combinations_with_replacement
from operator import xor

import pytest

import matrixgames as mg
from helpers import cases
from matrixgames.families import registry
from matrixgames.games.trees.structure import unfolded_size


def make(name, **given):
    chosen = registry.family(name)
    return chosen.make(
        **{key: one.read(str(given.get(key, one.default))) for key, one in chosen.parameters.items()}
    )


@pytest.mark.parametrize("case", cases("poker-values"), ids=str)
def test_poker(case):
    assert str(mg.solve(make("poker", **case)).value) == case["value"]


@pytest.mark.parametrize("misere", [False, True])
def test_nim_follows_boutons_rule(misere):
    for piles in list(combinations_with_replacement(range(6), 3))[1:]:
        wins = bool(reduce(xor, piles)) != (misere and max(piles) == 1)
        assert mg.solve(make("nim", piles="-".join(map(str, piles)), misere=misere)).value == (
            1 if wins else -1
        )


def test_nim_shares_positions():
    tree = make("nim", piles="3-4-5")
    assert len(tree.nodes) < 100 and unfolded_size(tree) > 100_000
    with pytest.raises(mg.InputError, match="state 2 is not an end"):
        make("nim", terminals="2: 0, 0")


def test_blotto():
    game = make("blotto", fields=2, row_troops=2, column_troops=1)
    assert (game.rows, game.columns) == (("0-2", "1-1", "2-0"), ("0-1", "1-0"))
    assert game.A.tolist() == [[1, 0], [1, 1], [0, 1]]


def test_a_random_game_depends_on_its_seed_alone():
    first, again, other = (make("random", rows=2, columns=3, seed=seed).A.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_a_released_seed_keeps_its_game():
    assert make("random", rows=2, columns=3, seed=1).A.tolist() == [[21, 41, -66], [15, 88, 81]]


@pytest.mark.parametrize("seed", range(12))
def test_a_mixed_exercise_has_small_payoffs_and_one_optimum_that_is_no_saddle_point(seed):
    game = make("random", rows=2 + seed % 2, columns=4, largest=2, mixed=True, seed=seed)
    (only,) = mg.equilibria(game)
    assert max(only.row) < 1 and max(only.column) < 1
    assert abs(game.A.numerators).max() <= 2


@pytest.mark.parametrize(
    ("size", "message"),
    [
        ({"rows": 1}, "needs two rows"),
        ({"rows": 13, "columns": 13}, "limit is 144"),
        ({"rows": 2, "columns": 72}, "raise largest"),
    ],
)
def test_a_mixed_exercise_that_cannot_be_drawn_is_refused(cli, size, message):
    settings = (word for key, value in size.items() for word in ("--set", f"{key}={value}"))
    status, _, errors = cli("solve", "random", "--set", "mixed=true", "--set", "largest=1", *settings)
    assert status == 2 and message in errors
