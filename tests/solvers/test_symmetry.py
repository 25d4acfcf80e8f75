import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

import matrixgames as mg
from helpers import random_tree
from matrixgames.families.poker import poker
from matrixgames.games.inputs.nested import Draw, Move, build
from matrixgames.games.trees.structure import Chance, Leaf
from matrixgames.solvers.lp.symmetry import find_symmetry
from matrixgames.solvers.zero_sum.tree_program import TreeProgram


def after_a_public_draw(*trees):
    """Both players see which of the games is played, so the value is the mean of the games' values."""

    def copied(tree, number, index=0):
        node = tree.nodes[index]
        if isinstance(node, Leaf):
            return node.payoffs
        below = [copied(tree, number, child) for child in node.children]
        if isinstance(node, Chance):
            return Draw(dict(zip(node.actions, zip(node.probabilities, below))))
        return Move("AB"[node.player], dict(zip(tree.actions(index), below)), (number, node.infoset))

    root = Draw({number: (F(1, len(trees)), copied(tree, number)) for number, tree in enumerate(trees)})
    return build(root, ("A", "B"), "")


@pytest.mark.parametrize("seed", range(30))
def test_the_reduced_program_equals_the_plain_program(seed):
    one, other = poker(3 + seed % 3, F(1), F(1 + seed)), random_tree(random.Random(seed), depth=5)
    game = after_a_public_draw(one, other, one, other, one)
    value = (3 * mg.solve(one, method="lp").value + 2 * mg.solve(other, method="lp").value) / 5
    solution, rough = mg.solve(game), mg.solve(game, exact=False)
    assert solution.value == value and rough.lower <= value <= rough.upper
    assert solution.method == rough.method == "folded sequence-form simplex"


def test_a_game_without_symmetry_is_left_as_it_is():
    assert find_symmetry(TreeProgram(poker(6, F(1), F(1))).float_program()) is None


def test_a_symmetry_that_only_floats_see_is_caught():
    tree, tiny = poker(3, F(1), F(1)), F(1, 10**30)
    twin = replace(tree, outcomes=tuple((a + tiny, b - tiny) if a == 1 else (a, b) for a, b in tree.outcomes))
    game = after_a_public_draw(tree, twin)
    assert find_symmetry(TreeProgram(game).float_program())
    solution = mg.solve(game)
    assert solution.value == (mg.solve(tree).value + mg.solve(twin).value) / 2
    assert solution.method.startswith("sequence-form simplex")
