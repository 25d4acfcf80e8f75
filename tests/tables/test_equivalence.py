"""A printed strategy that is not the solver's."""

import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

import matrixgames as mg
from helpers import ROOT, random_tree
from matrixgames.tables import witnesses
from matrixgames.tables.equivalence import Quantity, Witnesses

MORRA = mg.read(f"{ROOT}/config/models/morra.py:morra")


def confirmed(game, printed, concept="nash"):
    return Witnesses(search=witnesses.search).confirm("name", game, concept, printed)


def morra(*figures, player=0):
    moves = ("show 1, guess 3", "show 2, guess 2", "show 3, guess 1")
    return {Quantity(player, "", move): figure for move, figure in zip(moves, figures)}


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(
    ("figures", "is_optimal"),
    [
        (("5/12", "4/12", "3/12"), True),
        (("0.417", "0.333", "0.250"), True),
        (("0.416", "0.333", "0.250"), True),
        (("42%",), True),
        (("0.430", "0.320", "0.250"), False),
        (("1/2", "1/2", "1/2"), False),
        (("-0.1",), False),
        (("1.5",), False),
    ],
)
def test_morra(figures, is_optimal, player):
    assert confirmed(MORRA, morra(*figures, player=player)) == is_optimal


@pytest.mark.parametrize(
    ("bluff", "value_bet", "is_optimal"), [("0.10", "0.30", True), ("0.10", "0.60", False)]
)
def test_in_kuhn_poker_the_highest_card_bets_three_times_as_often_as_the_lowest(bluff, value_bet, is_optimal):
    game = mg.read("poker")
    low, _, high = game.infosets[0][::2]
    printed = {Quantity(0, low.name, "bet"): bluff, Quantity(0, high.name, "bet"): value_bet}
    assert confirmed(game, printed) == is_optimal


@pytest.mark.parametrize("seed", range(8))
def test_just_the_ends_of_a_trees_ranges_are_confirmed(seed):
    game = random_tree(random.Random(seed))
    for infoset, spans in list(mg.solve(game, concept="ranges").ranges[0].items())[:1]:
        least, greatest = spans["l"]
        for p, is_optimal in (
            (least, True),
            (greatest, True),
            (least - F(1, 99), False),
            (greatest + F(1, 99), False),
        ):
            assert confirmed(game, {Quantity(0, infoset, "l"): str(p)}) == is_optimal


@pytest.mark.parametrize(
    ("row", "column", "payoff", "agrees"),
    [("1", "1", "2", True), ("0", "0", "1", True), ("0.67", "0.33", "2/3", True), ("1", "0", "2", False)],
)
def test_a_general_sum_game_needs_one_equilibrium_for_both_players(row, column, payoff, agrees):
    game = mg.game([[2, 0], [0, 1]], [[1, 0], [0, 2]])
    printed = {Quantity(0, "", "1"): row, Quantity(1, "", "1"): column, Quantity(0): payoff}
    assert confirmed(game, printed) == agrees


def test_a_stored_witness_is_checked_and_not_believed():
    found, printed = Witnesses(search=witnesses.search), morra("5/12", "4/12", "3/12")
    assert found.confirm("name", MORRA, "nash", printed)
    assert Witnesses(found.known).confirm("name", MORRA, "nash", printed)
    assert not Witnesses(found.known).confirm("name", MORRA, "nash", morra("0.43"))
    assert not Witnesses().confirm("name", MORRA, "nash", printed)
    ((_, column),) = found.known["name"].profiles
    forged = replace(found.known["name"], profiles=((tuple(F(k == 2) for k in range(9)), column),))
    with pytest.raises(mg.CheckError):
        Witnesses({"name": forged}).confirm("name", MORRA, "nash", morra("1"))
