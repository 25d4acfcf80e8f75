from fractions import Fraction as F

import pytest

import matrixgames as mg
from matrixgames.core.errors import InputError
from matrixgames.games.choices import Outline
from matrixgames.learning.reading import check_fits, read_run, read_runs
from matrixgames.learning.registry import DYNAMICS
from matrixgames.learning.run import Run


def test_a_config_counts_from_1_and_names_a_run_as_it_is_spelt():
    first, second, third = read_runs([{"start": ["2", "1"], "iterations": "1e4"}, "cfr+", {"method": "cfr"}])
    assert first == Run(start=(1, 0), iterations=10_000, checkpoints=30)
    assert [(run.name, run.method) for run in (second, third)] == [("cfr+", "cfr"), ("cfr", "cfr")]


@pytest.mark.parametrize("seeds", [[3, 4], {"from": 3, "to": 4}])
def test_several_seeds_are_runs_of_one_name(seeds):
    runs = read_runs({"name": "coin", "ties": "random", "seed": seeds})
    assert [(run.name, run.seed) for run in runs] == [("coin", 3), ("coin", 4)]


def test_a_mixed_start_is_exact():
    assert read_run({"start": ([1 / 3, 2 / 3], ["1/4", 0.75])}).start == (
        (F(1, 3), F(2, 3)),
        (F(1, 4), F(3, 4)),
    )


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([], "is empty"),
        ([3], "run 1: expected keys"),
        (["cfr", "cfr"], "run 2: another run is called 'cfr'"),
        ({"iteration": 5}, "the nearest is 'iterations'"),
        ({"method": "replicater"}, "the nearest is 'replicator'"),
        ({"iterations": 10**13}, "iterations: .* past the limit"),
        ({"checkpoints": 2.5}, "checkpoints: must be a whole number"),
        ({"until": -1}, "until: must be a number from 0 up"),
        ({"until": float("nan")}, "until: 'nan' is not a number"),
        ({"method": "replicator", "step": 0}, "step: must be a positive number"),
        ({"method": "cfr", "step": 1}, "cfr takes no `step`"),
        ({"method": "cfr", "ties": "random"}, "belongs to fictitious"),
        ({"method": "replicator", "start": [2, 1]}, "two lists of probabilities"),
        ({"start": [0, 1]}, "start: must be a whole number from 1 up"),
        ({"start": [1, [1, 0]]}, "start: must be a pair"),
        ({"start": [[0.5, 0.4], [1]]}, "add up to 0.9"),
        ({"start": [[2, -1], [1]]}, "-1 is negative"),
        ({"keep": "all"}, "keep: unknown value"),
        ({"alternating": "maybe"}, "true or false"),
        ({"seed": [1, 1]}, "different seeds"),
        ({"seed": {"from": 0, "to": 10**12}}, "different seeds"),
    ],
)
def test_bad_settings_are_refused(entries, message):
    with pytest.raises(InputError, match=message):
        read_runs(entries)


@pytest.mark.parametrize(
    ("keys", "outline", "message"),
    [
        ({"start": (2, 0)}, Outline("matrix", (2, 3)), "outside the 2 x 3"),
        ({"start": ([1, 0], [1, 0])}, Outline("matrix", (2, 3)), "needs 2 and 3 probabilities"),
        ({"start": (1, 0)}, Outline("tree"), "first actions"),
        ({"method": "replicator"}, Outline("tree", (3**20, 4**20)), "cfr plays the tree"),
        ({"iterations": 10**8, "checkpoints": 10**8}, Outline("matrix", (2, 3)), "too many weights"),
    ],
)
def test_a_run_that_does_not_fit_is_refused_before_the_game_is_made(keys, outline, message):
    with pytest.raises(InputError, match=message):
        check_fits(read_run(keys), outline)


@pytest.mark.parametrize("method", [name for name, own in DYNAMICS.items() if "start" in own.settings])
@pytest.mark.parametrize("game", ["random", "poker"])
def test_a_random_start_follows_the_seed(method, game):
    first, again, other = (
        mg.play(mg.read(game), method=method, start="random", seed=seed, iterations=1) for seed in (1, 1, 2)
    )
    assert first.profile() == again.profile() != other.profile()


def test_a_seed_gives_every_dynamic_the_same_start():
    fictitious, replicator = (
        mg.play(mg.read("random"), method=method, start="random", iterations=1)
        for method in ("fictitious", "replicator")
    )
    assert list(map(float, fictitious.row)) == pytest.approx(list(map(float, replicator.row)), abs=2e-6)
