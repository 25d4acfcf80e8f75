import random
from fractions import Fraction as F

import pytest
from hypothesis import given, settings

import matrixgames as mg
from helpers import cases, fractions, matrices, random_tree
from matrixgames.families.poker import poker
from matrixgames.games.trees.normal_form import pure_strategies
from matrixgames.games.trees.sequence_form import sequence_form

KUHN = poker(3, F(1), F(1))
WITH_A_MIX = [[0, -2, 2], [1, -1, 0], [2, 0, -2], [-2, 2, 0]]  # the second row is half rock, half paper


def extremes(game):
    found = mg.equilibria(game)
    return {one.row for one in found}, {one.column for one in found}


def spans_of_vertices(A):
    return [[(min(own), max(own)) for own in zip(*vertices)] for vertices in extremes(A)]


def test_the_slides_poker():
    first, second = mg.solve(KUHN, concept="ranges").ranges
    assert first["card 0"]["bet"] == (0, F(1, 3))
    assert first["card 2"]["bet"] == (0, 1)
    assert first["card 1, pass, bet"]["bet"] == (F(1, 3), F(2, 3))
    assert second["card 0, pass"]["bet"] == (F(1, 3), F(1, 3))


@settings(max_examples=25)
@given(matrices())
def test_a_matrix_has_the_ranges_of_its_extreme_optima(A):
    assert [list(own.values()) for own in mg.solve(A, concept="ranges").ranges] == spans_of_vertices(A)


@pytest.mark.parametrize("seed", range(15))
def test_copies_of_strategies_share_their_weight_in_any_way(seed):
    draw = random.Random(seed)
    table = [[draw.randint(-2, 2) for _ in range(4)] for _ in range(4)]
    rows, columns = (draw.choices(range(4), k=5) for _ in range(2))
    A = [[table[i][j] for j in columns] for i in rows]
    found = mg.solve(A, [[7 - a for a in row] for row in A], concept="ranges")
    assert [list(own.values()) for own in found.ranges] == spans_of_vertices(A)


@pytest.mark.slow
@pytest.mark.parametrize("case", cases("hard-matrices"))
def test_extreme_scales_with_a_repeated_row_and_column(case):
    rows = [[*row, row[0]] for row in fractions(case["A"])[:6]]
    A = [row[-6:] for row in (*rows, rows[0])]
    assert [list(own.values()) for own in mg.solve(A, concept="ranges").ranges] == spans_of_vertices(A)


@pytest.mark.parametrize("seed", range(12))
def test_a_tree_has_the_ranges_of_the_extreme_optima_that_reach_each_set(seed):
    tree = random_tree(random.Random(seed), depth=3 + seed % 2)
    for player, (found, vertices) in enumerate(zip(mg.solve(tree, concept="ranges").ranges, extremes(tree))):
        plans, expected = [dict(plan) for plan in pure_strategies(tree, player)], {}
        for decision in sequence_form(tree).decision_points[player]:
            infoset = tree.infosets[player][decision.infoset]
            splits = [
                [sum(p for p, plan in zip(mix, plans) if plan.get(decision.infoset) == k) for k in (0, 1)]
                for mix in vertices
            ]
            if shares := [[p / sum(split) for p in split] for split in splits if any(split)]:
                expected[infoset.name] = {a: (min(p), max(p)) for a, p in zip(infoset.actions, zip(*shares))}
        assert found == expected


def test_a_set_that_no_optimal_strategy_reaches_is_left_out():
    later = mg.move("Player 1", {"x": -1, "y": -2}, "later")
    assert mg.solve(mg.move("Player 1", {"stop": 0, "go": later}, "now"), concept="ranges").ranges == (
        {"now": {"stop": (1, 1), "go": (0, 0)}},
        {},
    )


@pytest.mark.parametrize("game", [WITH_A_MIX, KUHN])
def test_tampering_is_rejected(game, answer, rejects):
    result = answer(game, "ranges")
    (own, other), (duals, others) = (result.candidate.evidence[key] for key in ("strategies", "duals"))
    rejects(result, "may be wider", strategies=[[], other])
    rejects(result, "may be wider", duals=[[], others])
    rejects(result, "may be wider", duals=[[(s, sign, F(0), y) for s, sign, _, y in duals], others])
    rejects(result, "may be wider", duals=[[(s, sign, -price, y) for s, sign, price, y in duals], others])
    doubled = [(s, sign, price, [2 * p for p in y]) for s, sign, price, y in duals]
    rejects(result, "not a probability distribution", duals=[doubled, others])
    rejects(result, "not an equilibrium", strategies=[[*own, foolish(result.game)], other])


def foolish(game):
    return [F(k == 0) for infoset in game.infosets[0] for k in range(len(infoset.actions))]


def test_a_general_sum_game_is_refused():
    with pytest.raises(mg.InputError, match="ranges is for a constant-sum game"):
        mg.solve([[1, 0]], [[1, 0]], concept="ranges")
    with pytest.raises(mg.InputError, match="ranges is for a constant-sum game"):
        mg.solve(mg.move("Player 1", {"a": (1, 1), "b": (0, 0)}), concept="ranges")
