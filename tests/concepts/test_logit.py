import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import matrixgames as mg
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request

OCHS = [[1.1141, 0], [0, 0.2785]], [[0, 1.1141], [1.1141, 0]]
COUNTS = [67.456, 60.544], [46.848, 81.152]
DILEMMA = [[3, 0], [5, 1]], [[3, 5], [0, 1]]


def logit(game, **options):
    return mg.solve(*game, concept="logit", **options)


@pytest.mark.parametrize(
    ("rationality", "row", "column"),
    [(0, 0.5, 0.5), (1, 0.586784, 0.451807), (2, 0.617522, 0.371982), (3, 0.616897, 0.314016)],
)
def test_the_equilibria_of_ochs(rationality, row, column):
    answer = logit(OCHS, rationality=rationality)
    assert (answer.row[0], answer.column[0]) == pytest.approx((row, column), abs=5e-7)
    assert answer.payoffs == pytest.approx([answer.row @ table @ answer.column for table in np.array(OCHS)])
    assert answer.status == "approximate" and answer.bounds is None and answer.log_likelihood is None


def test_the_fit_of_ochs():
    for answer in (logit(OCHS, observed=COUNTS), *mg.fit_logit([OCHS], [COUNTS])):
        figures = answer.rationality, answer.row[0], answer.column[0], answer.log_likelihood
        assert figures == pytest.approx((1.845610, 0.615651, 0.383291, -174.764532), abs=5e-7)
        assert answer.fit == "interior"


def test_counts_with_labels_are_matched_by_label():
    game = mg.game(*OCHS, rows=["Up", "Down"], columns=["Left", "Right"])
    rows = pd.Series(["Up"] * 2 + ["Down"] * 3).value_counts()
    assert logit([game], observed=(rows, {"Right": 4})).observed == [[2, 3], [0, 4]]


def test_one_rationality_for_the_games_of_selten_and_chmura():
    table = np.loadtxt(Path(__file__).parents[1] / "data/selten_chmura.csv", delimiter=",", skiprows=1)
    games = [(row[1:9:2].reshape(2, 2), row[2:9:2].reshape(2, 2)) for row in table]
    observed = [([up, 1 - up], [left, 1 - left]) for up, left in table[:, 9:11]]
    assert [round(answer.rationality, 4) for answer in mg.fit_logit(games, observed, "squares")] == [
        1.0469
    ] * 12


@pytest.mark.parametrize("seed", range(20))
def test_against_gambit(seed):
    gambit = pytest.importorskip("pygambit")
    rng = np.random.default_rng(seed)
    A, B = rng.integers(0, 1000, (2, *rng.integers(2, 13, 2)))
    game = gambit.StrategicGame.from_arrays(A, B)
    (theirs,) = gambit.qre.logit_solve_lambda(game, [0.1])
    expected = [
        theirs.profile[player][name] for player in game.players for name in game.get_strategies(player)
    ]
    answer = logit((A, B), rationality=0.1)
    assert [*answer.row, *answer.column] == pytest.approx(expected, abs=1e-6)


def test_the_first_crossing_counts_where_the_branch_turns_back():
    """The branch rises to 1.71, falls back to 1, and rises again. So the answer leaps at 1.71, not at 1."""
    game, grid = np.random.default_rng(25).integers(0, 10, (2, 4, 4)), np.arange(1.48, 1.8, 0.04)
    answers = [logit(game, rationality=rationality) for rationality in grid]
    changes = abs(np.diff([answer.row for answer in answers], axis=0)).max(axis=1)
    assert grid[1:][changes > 0.25] == pytest.approx([1.72])
    answer = answers[-1]
    rationalities = answer.figure().axes[0].lines[0].get_xdata()
    assert (np.diff(rationalities) < 0).any()


@pytest.mark.parametrize("size", [2, 3])
def test_a_slight_asymmetry_decides_the_branch(size):
    even, uneven = np.eye(size), np.diag([1] * (size - 1) + [1.0001])
    for rationality in (size, 50):  # at the bifurcation, and past it
        assert logit((even, even), rationality=rationality).row == pytest.approx([1 / size] * size)
    assert logit((uneven, uneven), rationality=50).row[-1] > 0.999


@pytest.mark.parametrize("seed", range(10))
def test_the_greatest_rationality_gives_nearly_a_nash_equilibrium(seed):
    A, B = np.random.default_rng(seed).integers(0, 3, (2, 4, 5))
    answer = logit((A, B), rationality=5e5)
    regrets = (A @ answer.column).max() - answer.payoffs[0], (answer.row @ B).max() - answer.payoffs[1]
    assert max(regrets) < 1e-5


def test_neither_an_offset_nor_the_unit_of_the_payoffs_matters():
    A, B = (np.array(table, dtype=object) * 10**30 + 10**60 for table in DILEMMA)
    assert logit((A, B), rationality=1e-30).row == pytest.approx(logit(DILEMMA, rationality=1).row)


@pytest.mark.parametrize(
    ("game", "counts", "fit", "rationality", "words"),
    [
        (DILEMMA, ([9, 1], [8, 2]), "zero", 0, "best at rationality 0"),
        (DILEMMA, ([0, 10], [0, 10]), "unbounded", math.inf, "without end"),
        (([[9, 0], [0, 1]], [[0, 1], [1, 0]]), ([50, 50], [10, 90]), "unbounded", math.inf, "without end"),
        (([[1, -1], [-1, 1]],), ([6, 4], [3, 7]), "flat", 0, "equally well"),
    ],
)
def test_a_fit_at_a_boundary_says_so(game, counts, fit, rationality, words):
    answer = logit(game, observed=counts)
    assert (answer.fit, answer.rationality) == (fit, rationality) and words in str(answer)
    assert "<img" in answer._repr_html_() or "<svg" in answer._repr_html_()


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        (OCHS, {}, "one of"),
        (OCHS, {"rationality": 1, "observed": COUNTS}, "one of"),
        (OCHS, {"rationality": -1}, "from 0 up"),
        (OCHS, {"rationality": "1e400"}, "limit"),
        (OCHS, {"observed": ({"Up": 1}, [1, 2])}, "unknown strategy 'Up'"),
        (([[10**400, 0], [0, 1]],), {"observed": COUNTS}, "1e100"),
        (OCHS, {"observed": [1, 2]}, "two lists"),
        (OCHS, {"observed": ([1, 2, 3], [1, 2])}, "rows need a count each, which makes 2, but there are 3"),
        (OCHS, {"observed": ([0, 0], [0, 0])}, "every count is 0"),
        (OCHS, {"observed": ([1, float("nan")], [1, 2])}, "nan"),
        (([[1], [0], [-(10**12)]],), {"observed": ([7, 3, 0], [10])}, "may lie past"),
    ],
)
def test_what_is_refused(game, options, cause):
    with pytest.raises(mg.InputError, match=cause):
        logit(game, **options)


def test_fit_logit_names_the_game_whose_counts_are_wrong():
    with pytest.raises(mg.InputError, match="game 2: observed: the rows need"):
        mg.fit_logit([OCHS, DILEMMA], [COUNTS, ([1], [2, 3])])
    with pytest.raises(mg.InputError, match="2 and 1"):
        mg.fit_logit([OCHS, DILEMMA], [COUNTS])


def test_a_tampered_answer_fails():
    result = solving.solve(mg.game(*OCHS), Request("logit", {"observed": COUNTS}))
    candidate, ((x, y),) = result.candidate, result.candidate.profiles
    elsewhere = solving.solve(result.game, Request("logit", {"observed": ([70, 58], [45, 83])})).candidate
    for tampered, cause in [
        (replace(candidate, profiles=(((x[0] + 1e-8, x[1] - 1e-8), y),)), "logit responses"),
        (replace(candidate, evidence={**candidate.evidence, "fit": "unbounded"}), "described"),
        (replace(candidate, evidence={**candidate.evidence, "neighbours": []}), "neighbours"),
        (elsewhere, "fits worse"),
    ]:
        with pytest.raises(mg.CheckError, match=cause):
            solving.check(result.game, result.request, tampered)


def test_at_the_prompt(cli, saved):
    path = saved("L;R\n(3, 3);(0, 5)\n(5, 0);(1, 1)\n")
    status, text, _ = cli("solve", path, "--concept", "logit", "--observed", "2,8", "2,8", "--json")
    assert status == 0 and json.loads(text)["equilibria"][0]["row"] == pytest.approx([0.2, 0.8])
    text = cli("solve", path, "--concept", "logit", "--observed", "0,8", "0,7", "--json")[1]
    assert json.loads(text)["rationality"] is None


def test_counts_by_label_at_the_prompt(cli, saved):
    solve = "solve", saved(",Left,Right\nUp,9,0\nDown,0,1\n"), "--concept", "logit", "--observed"
    in_order = cli(*solve, "38,62", "0,70")
    assert in_order[0] == 0 and cli(*solve, "Down=62,Up=38", "Right=70") == in_order
    assert "repeated" in cli(*solve, "Up=62,Up=38", "30,70")[2]
