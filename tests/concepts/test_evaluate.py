import json
import random
from fractions import Fraction as F

import numpy as np
import pandas
import pytest
from hypothesis import given

import matrixgames as mg
from helpers import matrices, random_tree
from matrixgames.families.poker import poker
from matrixgames.games.trees.normal_form import normal_form, pure_strategies
from matrixgames.games.trees.structure import unfold

RPS = ",Rock,Paper,Scissors\nRock,0,-1,1\nPaper,1,0,-1\nScissors,-1,1,0\n"
GAME = mg.game([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], rows=["Rock", "Paper", "Scissors"])
KUHN = poker(3, F(1), F(1))


def some_mix(size, seed):
    weights = [1 + seed % 2, *(random.Random(seed + k).randint(0, 2) for k in range(size - 1))]
    return [F(weight, sum(weights)) for weight in weights]


@given(matrices(count=2))
def test_a_matrix_against_the_definition(tables):
    A, B = (np.array(table, dtype=object) for table in tables)
    x, y = (np.array(some_mix(size, int(A.sum()))) for size in A.shape)
    found = mg.evaluate((A, B), x, y)
    assert found.payoffs == (x @ A @ y, x @ B @ y)
    assert found.regrets == (max(A @ y) - x @ A @ y, max(x @ B) - x @ B @ y)
    assert found.secured == (min(x @ A), min(B @ y))
    for replies, gains in zip(found.best_replies, (A @ y, x @ B)):
        assert replies == tuple(str(k + 1) for k in np.flatnonzero(gains == max(gains)))
    bounded = mg.evaluate(A, x, y)
    assert (bounded.lower, bounded.upper) == (min(x @ A), max(A @ y))


@pytest.mark.parametrize("seed", range(20))
def test_behaviour_against_the_mixed_strategy_that_it_amounts_to(seed):
    tree = random_tree(random.Random(seed), zero_sum=seed % 2)
    mixes = [some_mix(2, seed + k) for k in range(len(tree.infosets[0]))]
    mixed = [np.prod([F(1), *(mixes[k][action] for k, action in plan)]) for plan in pure_strategies(tree, 0)]
    found = mg.evaluate(tree, {infoset.name: mix for infoset, mix in zip(tree.infosets[0], mixes)})
    plain = mg.evaluate(tree, mixed)
    assert (found.secured, found.best_payoffs) == (plain.secured, plain.best_payoffs)
    best = found.best_replies[1]
    for label, plan in zip(normal_form(tree).columns, pure_strategies(tree, 1)):
        moves = [(tree.infosets[1][k].name, "lr"[action]) for k, action in plan]
        assert all(move in best.get(name, "lr") for name, move in moves) == (label in plain.best_replies[1])


def test_a_tree_that_shares_its_positions():
    tree = mg.read("nim")
    assert tree.shares_nodes
    replies = []
    for game in (tree, unfold(tree)):
        found = mg.evaluate(game, {infoset.name: {infoset.actions[0]: 1} for infoset in game.infosets[0]})
        replies.append({(name.split(": ", 1)[-1], best) for name, best in found.best_replies[1].items()})
    assert replies[0] == replies[1] != set()


def test_one_side_alone():
    found = mg.evaluate(GAME, row=[0.5, 0.3, 0.2])
    assert (found.lower, found.upper, found.payoffs, found.regrets) == (F(-3, 10), None, None, None)
    assert found.best_replies == (None, ("2",))


@pytest.mark.parametrize(
    "row",
    [
        [0.5, 0.5, 0],
        np.array([0.5, 0.5, 0], dtype=np.float32),
        {"Paper": "1/2", "Rock": 0.5},
        pandas.Series({"Paper": 0.5, "Rock": 0.5}),
        pandas.Series([0.5, 0.5, 0]),
        "1/2, 1/2, 0",
        "[.5 .5 0]",
        "0,5; 0,5; 0",
        "50%,50%,0%",
        "Paper=1/2, Rock = 0.5",
    ],
)
@pytest.mark.filterwarnings("error")
def test_ways_to_write_a_strategy(row):
    assert mg.evaluate(GAME, row).row == (F(1, 2), F(1, 2), 0)


@pytest.mark.parametrize("third", [0.33, 0.3, 0.334, 0.3333333])
def test_rounded_weights_are_rescaled_with_one_notice(third):
    with pytest.warns(mg.Notice, match="rescaled") as notices:
        assert mg.evaluate(GAME, [third] * 3).lower == 0
    assert len(notices) == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (None, "needs a strategy"),
        ([0.5, 0.5], "expected 3 probabilities"),
        ([0.5, 0.6, 0], "add up to 1.1, not 1"),
        ([1, 1, 1], "add up to 3, not 1"),
        ([0, 0, 0], "add up to 0, not 1"),
        ([], "add up to 0, not 1"),
        ([1.5, -0.5, 0], "-0.5 is negative"),
        ([float("nan"), 1, 0], "not a number"),
        ([None, 1, 0], "missing"),
        ([[1, 0, 0]], "not a number"),
        ({"Rok": 1}, "nearest is 'Rock'"),
        ("Rock=1/2,Rock=1/2", "repeated"),
        ({"start": {"Rock": 1}}, "one probability for each strategy"),
        (1, "expected a list"),
    ],
)
def test_a_bad_strategy_is_refused_with_its_cause(row, cause):
    with pytest.raises(mg.InputError, match=cause):
        mg.evaluate(GAME, row)


def test_behaviour_may_leave_out_only_what_its_own_moves_avoid():
    bold = {f"card {card}": "bet" for card in range(3)}
    assert mg.evaluate(KUHN, bold).lower == F(-1, 3)
    with pytest.raises(mg.InputError, match="nothing is given for the information set 'card 0, pass, bet'"):
        mg.evaluate(KUHN, bold | {"card 0": "pass"})
    with pytest.raises(mg.InputError, match="at 'card 0': unknown action 'raise'"):
        mg.evaluate(KUHN, bold | {"card 0": "raise"})


def test_the_command(cli, saved):
    status, text, _ = cli("evaluate", saved(RPS), "--row", "Rock", "--column", "1/2,0,1/2")
    assert status == 0
    assert "Against it Column can get 1, by Paper." in text
    assert "So the value lies between -1 and 1/2 (0.5)." in text
    paying = json.loads(cli("evaluate", saved(RPS), "--row", "Rock", "--row-pays", "--json")[1])
    assert (paying["lower"], paying["upper"], paying["best_replies"]) == (None, "1", [None, ["Scissors"]])
    assert cli("evaluate", saved(RPS))[0] == 2


@pytest.mark.parametrize("game", ["poker", "rock-paper-scissors"])
def test_what_solve_prints_can_be_evaluated(game, cli, saved):
    path = saved(cli("solve", game, "--json")[1], "solution.json")
    assert json.loads(cli("evaluate", game, "--strategies", path, "--json")[1])["regrets"] == ["0", "0"]


def test_behaviour_from_a_file_by_the_name_of_its_player(cli, saved):
    path = saved("behaviour:\n  A:\n    card 0: bet\n    card 1: [0, 1]\n    card 2: {bet: 1}\n", "bold.yaml")
    assert "The strategy of A secures -1/3" in cli("evaluate", "poker", "--strategies", path)[1]


ENTRY = mg.tree(
    mg.move(
        "Player 1",
        {"out": 0, "in": mg.move("Player 2", {"a": 1, "b": mg.move("Player 1", {"x": -1, "y": -2})})},
    )
)


@pytest.mark.parametrize(
    "tree",
    [KUHN, ENTRY, mg.tree(mg.move("Player 1", {"a": 1, "b": 2})), mg.read("nim")],
    ids=["poker", "one information set", "a player who never moves", "shared nodes"],
)
def test_a_trees_own_trace(tree):
    trace = mg.play(tree, method="cfr", iterations=7)
    for evaluation in (mg.evaluate(tree, trace.row, trace.column), mg.evaluate(tree, trace)):
        assert (evaluation.regrets, evaluation.bounds) == (trace.regrets, (trace.lower, trace.upper))
    assert mg.evaluate(tree, row=trace.row).lower == trace.lower
    assert mg.evaluate(tree, mg.solve(tree)).regrets == (0, 0)


def test_what_play_printed_of_a_tree(cli, saved):
    printed = cli("play", "poker", "--method", "cfr", "--iterations", 9, "--json")[1]
    evaluation = json.loads(cli("evaluate", "poker", "--strategies", saved(printed, "t.json"), "--json")[1])
    assert evaluation["regrets"] == json.loads(printed)["regrets"]


@pytest.mark.parametrize(
    ("game", "row", "message"),
    [
        (GAME, [1, 1, 0], "add up to 2"),
        (KUHN, [1, 1, 0], "add up to 2"),
        (KUHN, [1] * 6 + [0] * 6, "add up to 2"),
    ],
)
def test_a_row_that_is_neither_one_mixture_nor_behaviour(game, row, message):
    with pytest.raises(mg.InputError, match=message):
        mg.evaluate(game, row)
