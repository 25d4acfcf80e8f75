import json
from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import numpy as np
import pandas as pd
import pytest

import matrixgames as mg
from matrixgames import diagrams
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request

HAWK_DOVE = [[-1, 2], [0, 1]]
HALF = F(1, 2)
ZEEMAN = [[0, 6, -4], [-3, 0, 5], [-1, 3, 0]]
# Horn's matrix is copositive, but no sum of a positive semidefinite matrix and one without negative entries.
HORN = np.array([np.roll([1, -1, 1, 1, -1], k) for k in range(5)])


def listed(A):
    return mg.equilibria(A, concept="symmetric")


def with_ties(C):
    """A game in which every strategy ties against the first, which is an ESS if C is strictly copositive."""
    return np.pad(-np.array(C), (1, 0))


def test_hawks_and_doves_settle_on_a_mixture():
    (equilibrium,) = listed(HAWK_DOVE)
    assert equilibrium.row == equilibrium.column == (HALF, HALF) and equilibrium.payoffs == (HALF, HALF)
    assert equilibrium.ess and equilibrium.invader is None and equilibrium.status == "exact"
    assert mg.solve(HAWK_DOVE, np.transpose(HAWK_DOVE), concept="symmetric").row == equilibrium.row


def test_the_11_20_game():
    asked = np.arange(11, 21)[:, None]
    (equilibrium,) = listed(asked + 20 * (asked == asked.T - 1))
    assert [100 * p for p in equilibrium.row] == [0, 0, 0, 0, 25, 25, 20, 15, 10, 5]
    assert equilibrium.payoffs == (20, 20)


def test_solve_prefers_a_stable_equilibrium():
    assert mg.solve([[1, 0], [1, 2]], concept="symmetric").row == (0, 1)


def test_a_continuum_is_given_by_its_ends():
    ends = listed([[1, 1, 0], [1, 1, 0], [0, 0, -1]])
    assert [(end.row, end.continuum, end.ess) for end in ends] == [
        ((1, 0, 0), True, False),
        ((0, 1, 0), True, False),
    ]


@pytest.mark.parametrize(("shift", "ess"), [(F(1, 1000), True), (0, False), (F(-1, 1000), False)])
def test_stability_on_a_cone_that_definiteness_cannot_decide(shift, ess):
    first = next(one for one in listed(with_ties(HORN + shift * np.eye(5, dtype=int))) if one.row[0] == 1)
    assert first.ess == ess


@pytest.mark.parametrize("seed", range(60))
def test_against_the_definition_in_games_with_ties(seed):
    rng = np.random.default_rng(seed)
    size = 2 + seed % 3
    A = (
        with_ties(rng.integers(-2, 4, (size - 1,) * 2) + np.eye(size - 1, dtype=int))
        if seed % 2
        else rng.integers(0, 3, (size, size))
    )
    equilibria = listed(A)
    assert {one.row for one in equilibria} == {
        one.row for one in mg.equilibria(A, A.T) if one.row == one.column
    }
    grid = np.array([y for y in product(range(9), repeat=size) if sum(y) == 8]) * F(1, 8)
    for equilibrium in equilibria:
        x = np.array(equilibrium.row)
        mutants = grid if equilibrium.ess else np.array([equilibrium.invader])
        invaders = [
            y for y in mutants if (y != x).any() and y @ A @ x >= x @ A @ x and y @ A @ y >= x @ A @ y
        ]
        assert equilibrium.ess == (not invaders)


def test_columns_are_matched_with_rows_by_their_labels():
    table = pd.DataFrame([[2, -2], [1, 0]], ["Hawk", "Dove"], ["Dove", "Hawk"])
    assert mg.solve(table, concept="symmetric").row == (F(1, 3), F(2, 3))
    with pytest.raises(mg.InputError, match="'Hawk' is row 1 but column 2"):
        mg.solve(table.rename(columns={"Dove": "Crow"}), concept="symmetric")


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (([[1, 2, 3], [4, 5, 6]],), "square, and this one is 2 x 3"),
        ((HAWK_DOVE, HAWK_DOVE), r"not symmetric: Row gets 2 in \(1, 2\)"),
        ((np.zeros((101, 101)),), "limit is 100"),
    ],
)
def test_a_game_that_does_not_fit(game, cause):
    with pytest.raises(mg.InputError, match=cause):
        mg.solve(*game, concept="symmetric")


@pytest.mark.parametrize(
    ("A", "x", "invader", "certificate", "cause"),
    [
        (HAWK_DOVE, (1, 0), None, [], "equilibrium|gain"),
        (np.eye(2), (HALF, HALF), None, [], "within its support"),
        (with_ties([[1, -2], [-2, 1]]), (1, 0, 0), None, [], "certificate"),
        (
            with_ties([[1, -2], [-2, 1]]),
            (1, 0, 0),
            None,
            [((0,), [1]), ((1,), [1]), ((0, 1), [-1, -1])],
            "certificate",
        ),
        (
            with_ties([[1, -1], [-1, 1]]),
            (1, 0, 0),
            None,
            [((0,), [1]), ((1,), [1]), ((0, 1), [1, 1])],
            "certificate",
        ),
        (HAWK_DOVE, (HALF, HALF), (HALF, HALF), [], "no other mixture"),
        (HAWK_DOVE, (HALF, HALF), (1, 0), [], "repels"),
        (np.eye(2), (1, 0), (0, 1), [], "repels"),
    ],
)
def test_a_tampered_verdict_fails(A, x, invader, certificate, cause):
    result = solving.solve(mg.game(A), Request("symmetric"))
    x, evidence = tuple(map(F, x)), {"invaders": [invader], "certificates": [certificate]}
    with pytest.raises(mg.CheckError, match=cause):
        solving.check(
            result.game, result.request, replace(result.candidate, profiles=((x, x),), evidence=evidence)
        )


@pytest.mark.parametrize("profiles", [(), (((F(1), F(0)), (F(0), F(1))),)])
def test_a_tampered_list_fails(profiles):
    result = solving.solve(mg.game(HAWK_DOVE), Request("symmetric"))
    with pytest.raises(mg.CheckError, match="symmetric"):
        solving.check(result.game, result.request, replace(result.candidate, profiles=profiles))


@pytest.mark.parametrize(
    ("A", "filled", "hollow"),
    [
        (HAWK_DOVE, 1, 2),
        (np.eye(3), 3, 4),
        (ZEEMAN, 2, 4),
        ([[0, 0], [0, 1]], 1, 1),
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], 0, 3),
    ],
)
def test_the_phase_portrait_marks_what_the_dynamics_approach(A, filled, hollow):
    """The centre of Zeeman's game attracts, though it is no ESS."""
    equilibria = listed(A)
    scene = diagrams.phase_portrait(equilibria[0].game, [one.row for one in equilibria if one.ess])
    key = max(shape.centre[1] for shape in scene.shapes if hasattr(shape, "centre"))
    dots = [shape for shape in scene.shapes if hasattr(shape, "centre") and shape.centre[1] < key]
    assert sum(dot.hollow for dot in dots) == hollow
    assert sum(dot.colour == "ink" and not dot.hollow for dot in dots) == filled


@pytest.mark.parametrize("A", [[[1]], np.zeros((2, 2)), np.zeros((3, 3)), np.eye(4)], ids=len)
def test_every_game_shows_in_a_notebook(A):
    assert "evolutionarily stable" in listed(A)._repr_html_()


def test_at_the_prompt(cli, saved):
    path = saved(",Hawk,Dove\nHawk,-1,2\nDove,0,1\n")
    status, text, _ = cli("solve", path, "--concept", "symmetric")
    assert status == 0 and "Hawk  1/2" in text and "zero-sum" not in text
    (entry,) = json.loads(cli("solve", path, "--concept", "symmetric", "--json")[1])["equilibria"]
    assert (entry["row"], entry["ess"], entry["invader"]) == (["1/2", "1/2"], True, None)
    status, text, _ = cli("explain", path, "--concept", "symmetric")
    assert status == 0 and "p = 1/2" in text and "2u^2" in text


@pytest.mark.parametrize("seed", range(20))
def test_the_worked_solution_ends_with_the_checked_verdicts(seed):
    A = np.random.default_rng(seed).integers(0, 3, (2 + seed % 2,) * 2)
    text, equilibria = " ".join(str(mg.explain(A, concept="symmetric")).split()), listed(A)
    assert text.count("So it is stable.") == sum(one.ess for one in equilibria)
    assert text.count("So the equilibrium is not stable.") == sum(not one.ess for one in equilibria)


def test_a_table_of_single_numbers_gets_no_hint_that_it_is_zero_sum(cli, saved):
    path = saved(",Hawk,Dove\nHawk,-1,2\nDove,0,1\n")
    assert "--symmetric" in cli("solve", path)[2]
    play = "play", path, "--method", "replicator", "--populations", 1, "--start", "0.9,0.1"
    for command in (("solve", path, "--concept", "moran"), ("explain", path, "--concept", "symmetric"), play):
        assert cli(*command)[::2] == (0, "")


@pytest.mark.parametrize(("flags", "verb"), [((), "receives"), (("--row-pays",), "pays")])
def test_the_first_line_says_that_the_table_is_symmetric(cli, saved, tmp_path, flags, verb):
    path = saved(",Hawk,Dove\nHawk,-1,2\nDove,0,1\n")
    for command in (
        ("solve", path, "--concept", "moran"),
        ("solve", path, "--concept", "symmetric"),
        ("explain", path, "--concept", "symmetric", "--output", tmp_path / "sheet.md"),
        ("play", path, "--method", "replicator", "--populations", 1),
    ):
        text = " ".join(" ".join(cli(*command, *flags)[1:]).split())
        assert f"Row {verb} the entries, and Column their transpose." in text and "s them" not in text


def test_the_travellers_dilemma():
    claims = np.arange(2, 101)[:, None]
    (equilibrium,) = listed(np.minimum(claims, claims.T) + 2 * np.sign(claims.T - claims))
    assert equilibrium.row[0] == 1 and equilibrium.ess


def test_a_stable_mixture_of_many_strategies_is_the_only_equilibrium():
    (equilibrium,) = listed(-np.eye(30, dtype=int))
    assert set(equilibrium.row) == {F(1, 30)} and equilibrium.ess


@pytest.mark.parametrize("seed", range(12))
def test_the_list_is_that_of_the_symmetric_nash_equilibria(seed):
    A = np.random.default_rng(seed).integers(0, (3, 100)[seed % 2], (5 + seed % 3,) * 2)
    nash = [equilibrium.row for equilibrium in mg.equilibria(A, A.T) if equilibrium.row == equilibrium.column]
    assert sorted(equilibrium.row for equilibrium in listed(A)) == sorted(nash)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:the time ran out")
def test_a_time_limit_gives_the_equilibria_so_far():
    equilibria = mg.equilibria(np.eye(24, dtype=int), concept="symmetric", time_limit=1)
    assert equilibria and not equilibria.complete
    assert "INCOMPLETE" in str(equilibria._repr_html_())


@pytest.mark.parametrize(
    "A", [[[-2, 4, -2], [0, 2, 2], [-2, 2, 2]], *np.random.default_rng(0).integers(-1, 2, (4, 3, 3))]
)
def test_trajectories_stay_in_the_triangle(A):
    scene = diagrams.phase_portrait(listed(A)[0].game, [])
    x, y = np.array(
        [point for shape in scene.shapes if getattr(shape, "colour", "") == "first" for point in shape.points]
    ).T
    arrowhead = 8
    assert (y < arrowhead).all() and (-y < 3**0.5 * np.minimum(x, diagrams.SIDE - x) + arrowhead).all()
