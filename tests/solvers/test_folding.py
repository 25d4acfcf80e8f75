import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

import matrixgames as mg
from helpers import random_tree
from matrixgames.families.poker import poker
from matrixgames.games.choices import Infoset
from matrixgames.games.sequence_form import sequence_form
from matrixgames.games.tree import Chance, Decision, GameTree, Leaf
from matrixgames.solvers.lp import folding, programs


def after_a_public_draw(*trees):
    """Both players see which of the games is played, so the value is the mean of the games' values."""
    nodes, roots, infosets = [None], [], ([], [])
    for number, tree in enumerate(trees):
        roots.append(len(nodes))
        for node in tree.nodes:
            if isinstance(node, Decision):
                node = replace(node, infoset=node.infoset + len(infosets[node.player]))
            nodes.append(replace(node, children=tuple(child + roots[-1] for child in node.children)))
        for joined, own in zip(infosets, tree.infosets):
            joined.extend(Infoset(f"{number} {infoset.name}", infoset.actions) for infoset in own)
    nodes[0] = Chance("", tuple(map(str, roots)), (F(1, len(trees)),) * len(trees), tuple(roots))
    return GameTree(tuple(nodes), tuple(map(tuple, infosets)))


@pytest.mark.parametrize("seed", range(30))
def test_folding_equals_the_plain_program(seed):
    one, other = poker(3 + seed % 3, F(1), F(1 + seed)), random_tree(random.Random(seed), depth=5)
    game = after_a_public_draw(one, other, one, other, one)
    value = (3 * mg.solve(one, method="lp").value + 2 * mg.solve(other, method="lp").value) / 5
    solution, rough = mg.solve(game), mg.solve(game, exact=False)
    assert solution.value == value and rough.lower <= value <= rough.upper
    assert solution.method == rough.method == "folded sequence-form simplex"


def test_a_game_without_symmetry_is_left_whole():
    assert folding.fold(programs.sequence_program(sequence_form(poker(6, F(1), F(1))))) is None


def test_a_symmetry_that_only_floats_see_is_caught():
    tree, tiny = poker(3, F(1), F(1)), F(1, 10**30)
    nudged = [
        Leaf("", (node.payoffs[0] + tiny, node.payoffs[1] - tiny))
        if isinstance(node, Leaf) and node.payoffs[0] == 1
        else node
        for node in tree.nodes
    ]
    twin = replace(tree, nodes=tuple(nudged))
    game = after_a_public_draw(tree, twin)
    assert folding.fold(programs.sequence_program(sequence_form(game)))
    solution = mg.solve(game)
    assert solution.value == (mg.solve(tree).value + mg.solve(twin).value) / 2
    assert solution.method.startswith("sequence-form simplex")
