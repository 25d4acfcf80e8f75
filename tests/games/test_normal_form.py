import random
from fractions import Fraction as F
from itertools import product

import pytest

import matrixgames as mg
from helpers import random_tree
from matrixgames.families.poker import poker
from matrixgames.games.trees.normal_form import normal_form, pure_strategies
from matrixgames.games.trees.structure import Chance, Leaf


def played(tree, moves, index=0):
    node = tree.nodes[index]
    if isinstance(node, Leaf):
        return node.payoffs[1]
    if isinstance(node, Chance):
        return sum(p * played(tree, moves, child) for p, child in zip(node.probabilities, node.children))
    return played(tree, moves, node.children[moves[node.player][node.infoset]])


@pytest.mark.parametrize("seed", range(40))
def test_cells_are_what_playing_the_tree_gives(seed):
    tree = random_tree(random.Random(seed), zero_sum=False, forgetful=seed % 2)
    rows, columns = pure_strategies(tree, 0), pure_strategies(tree, 1)
    assert normal_form(tree).payoffs[1].tolist() == [
        [played(tree, (dict(a), dict(b))) for b in columns] for a in rows
    ]
    # Each complete choice of actions is covered by exactly one reduced strategy.
    for choices in product((0, 1), repeat=len(tree.infosets[0])):
        assert sum(all(choices[infoset] == action for infoset, action in plan) for plan in rows) == 1


@pytest.mark.parametrize("seed", range(60))
def test_normal_and_sequence_form_agree(seed):
    tree = random_tree(random.Random(seed), depth=5)
    value = mg.solve(normal_form(tree)).value
    assert mg.solve(tree).value == mg.solve(tree, method="lp").value == value
    rough = mg.solve(tree, exact=False)
    assert rough.lower <= value <= rough.upper < rough.lower + 1e-8


@pytest.mark.parametrize("seed", range(20))
def test_security_levels_of_a_general_sum_tree(seed):
    tree = random_tree(random.Random(seed), zero_sum=False)
    assert mg.solve(tree).security == mg.solve(normal_form(tree)).security


def test_imperfect_recall_is_solved_in_mixed_strategies_with_a_notice(saved):
    driver = 'EFG 2 R "" {"A" "B"} p "" 1 1 "" {"exit" "on"} 0 t "" 0 p "" 1 1 0 t "" 1 {4 -4} t "" 2 {1 -1}'
    with pytest.warns(mg.Notice, match="imperfect recall"):
        assert mg.solve(mg.read(saved(driver, "driver.efg"))).value == 1


def test_a_huge_normal_form_is_refused_by_counting():
    with pytest.raises(mg.InputError, match="67,108,864, where the limit"):
        mg.equilibria(poker(13, F(1), F(1)))


def test_a_stored_tree_without_its_nodes_fails_the_check():
    tree = mg.tree(mg.move("Player 1", {"left": 1, "right": 0}))
    with pytest.raises(mg.CheckError, match="nodes are not stored"):
        type(tree).restored(tree.stored() | {"nodes": None})
