"""A tampered value or strategy fails the check."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

import matrixgames as mg
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.states import Proof, check
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.solvers.states.search import search


@pytest.fixture(params=["exact", "floats"])
def proved(request, model):
    game = model("inspection", periods=16, checks=8)
    proof = Proof.of_evidence(search(game, request.param == "exact").evidence)
    assert proof.is_in_floats == (request.param == "floats")
    check(game, proof)
    return game, proof, 1e-10 if proof.is_in_floats else fmpq(1, 10**100)


def changed(arrays, player, changes):
    copies = [array.copy() for array in arrays]
    for index, change in changes.items():
        copies[player][index] += change
    return tuple(copies)


@pytest.mark.parametrize("player", [0, 1])
def test_no_states_bound_can_be_moved_inwards(proved, player):
    game, proof, step = proved
    for state in range(len(game.states)):
        bounds = changed(proof.bounds, player, {state: -step if player else step})
        with pytest.raises(mg.CheckError, match="does not secure"):
            check(game, replace(proof, bounds=bounds))


@pytest.mark.parametrize("player", [0, 1])
def test_no_strategy_can_be_changed(proved, player):
    game, proof, step = proved
    for state in np.flatnonzero(game.graph.shapes[:, player] == 2):
        first = game.graph.actions(player, state).start
        for changes in ({first: step, first + 1: -step}, {first: step}, {first: 2, first + 1: -2}):
            with pytest.raises(mg.CheckError, match="strategy of"):
                check(game, replace(proof, mixes=changed(proof.mixes, player, changes)))


def test_a_finished_answer_may_not_have_wide_bounds(proved):
    game, proof, _ = proved
    wide = replace(proof, bounds=changed(proof.bounds, 0, {0: -1}))
    request = solving.completed(Request(), game.outline)
    with pytest.raises(mg.CheckError, match="further apart"):
        solving.check(game, request, Candidate("", (), wide.as_evidence()))
    assert not solving.cut_short(game, request, Candidate("", (), wide.as_evidence())).solutions[0].exact


def test_each_states_bounds_are_held_to_its_own_size_but_not_in_earlier_formats():
    game = mg.states(0, {0: mg.move("Player 1", {"a": 1, "b": mg.goto(1)}), 1: -(10**12)}.get)
    proof = Proof.of_evidence(search(game, False).evidence)
    evidence = replace(proof, bounds=changed(proof.bounds, 0, {0: -0.01})).as_evidence()
    request = solving.completed(Request(), game.outline)
    with pytest.raises(mg.CheckError, match="further apart"):
        solving.check(game, request, Candidate("", (), evidence))
    del evidence["scaled_by_state"]
    assert solving.check(game, request, Candidate("", (), evidence)).solution.lower < 0.991


def test_arrays_of_the_wrong_length_fail(proved):
    game, proof, _ = proved
    for wrong in ({"bounds": [array[1:] for array in proof.bounds]}, {"ranks": (np.zeros(1), np.zeros(1))}):
        with pytest.raises(mg.CheckError, match="do not fit"):
            check(game, replace(proof, **wrong))


def test_a_fault_is_found_in_any_block_of_a_large_game(proved, monkeypatch):
    game, proof, step = proved
    monkeypatch.setattr("matrixgames.games.states.graph.BLOCK", 20)
    check(game, proof)
    for state in range(0, len(game.states), 7):
        with pytest.raises(mg.CheckError, match=re.escape(f"state {game.states[state]}: ")):
            check(game, replace(proof, bounds=changed(proof.bounds, 0, {state: step})))


def test_a_stored_game_whose_branch_leads_nowhere_fails(model):
    game = model("inspection", periods=3, checks=1)
    broken = replace(game, targets=np.where(game.targets == 1, 99, game.targets))
    with pytest.raises(mg.CheckError, match="do not fit each other"):
        type(game).restored(broken.stored() | {"players": game.players, "title": ""})


@pytest.mark.parametrize("ranks", [None, (np.array([0]), np.array([0]))])
def test_a_fixed_point_proves_nothing_until_play_is_sharray_to_end(ranks):
    game = mg.states(0, lambda _: mg.move("Player 1", {"stay": mg.goto(0), "stop": -1}))
    seven, mixes = np.array([fmpq(7)]), (np.array([fmpq(1), fmpq(0)]), np.array([fmpq(1)]))
    with pytest.raises(mg.CheckError, match=r"ends? the game"):
        check(game, Proof((seven, seven), mixes, ranks))


@pytest.mark.parametrize("bound", [1 / 3, np.nan, np.inf])
def test_floats_that_are_right_only_by_rounding_fail(bound):
    game = mg.states(0, lambda _: Fraction(1, 3), discount=0.5)
    with pytest.raises(mg.CheckError):
        check(game, Proof((np.array([0.0]), np.array([bound])), (np.ones(1), np.ones(1)), None))
