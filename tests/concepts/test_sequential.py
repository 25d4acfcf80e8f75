import json
import random
from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import pytest

import matrixgames as mg
from helpers import DATA, random_tree
from matrixgames.families.leduc import leduc
from matrixgames.families.poker import poker
from matrixgames.games.choices import by_infoset
from matrixgames.games.trees.structure import Chance, Decision, Leaf
from matrixgames.solvers import quasi_perfect

OFF_PATH = DATA / "cases" / "files" / "off_path.efg"
ONE, ZERO = F(1), F(0)


def beer_quiche(weak=F(1, 10)):
    def breakfast(kind, liked, duel):
        def reply(meal):
            taste = int(meal == liked)
            return mg.move("Player 2", {"duel": (taste, duel), "leave": (taste + 2, 0)}, meal)

        return mg.move("Player 1", {meal: reply(meal) for meal in ("beer", "quiche")}, kind)

    kinds = {
        "strong": (1 - weak, breakfast("strong", "beer", -1)),
        "weak": (weak, breakfast("weak", "quiche", 1)),
    }
    return mg.tree(mg.chance(kinds))


def raked(tree):
    return replace(tree, outcomes=tuple(tuple(min(x, x * F(9, 10)) for x in pair) for pair in tree.outcomes))


def worth(tree, index, behaviour, player):
    node = tree.nodes[index]
    if isinstance(node, Leaf):
        return node.payoffs[player]
    mix = node.probabilities if isinstance(node, Chance) else behaviour[node.player][node.infoset]
    return sum(p * worth(tree, child, behaviour, player) for p, child in zip(mix, node.children) if p)


def assert_sequential(result):
    """By the definition: no pure continuation does better, and Bayes' rule nearly gives the beliefs."""
    tree, (found,), e = result.game, result.solutions, F(1, 10**12)
    behaviour = [[list(mix.values()) for mix in own.values()] for own in found.behaviour]
    trembling = [
        [mix for _, mix in by_infoset(infosets, [weight * e**order for order, weight in own])]
        for infosets, own in zip(tree.infosets, result.candidate.evidence["trembles"])
    ]
    reach, members = {0: ONE}, {}
    for index, node in enumerate(tree.nodes):
        if isinstance(node, Decision):
            members.setdefault((node.player, node.infoset), []).append(index)
            mix = trembling[node.player][node.infoset]
        else:
            mix = [p or e**20 for p in getattr(node, "probabilities", ())]
        reach |= {child: reach[index] * p for child, p in zip(node.children, mix)}
    for (player, infoset), nodes in members.items():
        by_path = found.beliefs[player][tree.infosets[player][infoset].name]
        belief = {node: by_path["/".join(tree.path(node))] for node in nodes}
        assert all(abs(reach[node] / sum(map(reach.get, nodes)) - belief[node]) < 1e-6 for node in nodes)

        def expected(own, player=player, belief=belief):
            both = (behaviour[0], own) if player else (own, behaviour[1])
            return sum(p * worth(tree, node, both, player) for node, p in belief.items() if p)

        if len(behaviour[player]) <= 5:
            plans = product([(1, 0), (0, 1)], repeat=len(behaviour[player]))
            assert expected(behaviour[player]) == max(map(expected, plans))


def test_beer_and_quiche_pool_with_fitting_beliefs():
    found = mg.solve(beer_quiche(), concept="sequential")
    (sender, receiver), beliefs = found.behaviour, found.beliefs[1]
    eaten, other = sorted(sender["weak"], key=sender["weak"].get, reverse=True)
    assert sender["strong"][eaten] == sender["weak"][eaten] == receiver[eaten]["leave"] == 1
    assert beliefs[eaten] == {f"strong/{eaten}": F(9, 10), f"weak/{eaten}": F(1, 10)}
    assert beliefs[other][f"weak/{other}"] >= F(1, 2) and receiver[other]["duel"] >= F(1, 2)
    assert found.unreached == ((), (other,))


@pytest.mark.parametrize("seed", range(40))
def test_random_trees_against_the_definition(seed, answer):
    assert_sequential(answer(random_tree(random.Random(seed), zero_sum=seed % 2), "sequential"))


@pytest.mark.parametrize("seed", range(12))
def test_the_linear_program_and_exact_pivoting_against_the_definition(seed, answer, monkeypatch):
    monkeypatch.setattr(quasi_perfect, "FEW_SEQUENCES", 0)
    monkeypatch.setattr(
        quasi_perfect, "FLOATS", replace(quasi_perfect.FLOATS, pivots_per_pair=1, tolerance=1e9)
    )
    assert_sequential(answer(random_tree(random.Random(seed), zero_sum=seed % 3), "sequential"))


def test_a_type_that_chance_never_draws_is_rational_too():
    found = mg.solve(beer_quiche(weak=ZERO), concept="sequential")
    assert found.behaviour[0]["weak"]["quiche"] == 1
    assert found.beliefs[0]["weak"] == {"weak": 1}


def test_a_shared_position_of_nim(cli):
    (entry,) = json.loads(cli("solve", "nim", "--concept", "sequential", "--json")[1])["equilibria"]
    assert all(list(belief.values()) == ["1"] for own in entry["beliefs"] for belief in own.values())


def test_tampering_is_rejected(answer, rejects):
    result = answer(mg.read(OFF_PATH), "sequential")
    ((host, _),), (first, second) = result.candidate.profiles, result.candidate.evidence["trembles"]
    rejects(
        result, "Guest does better by large at claim", [(host, (ONE, ZERO))], trembles=[first, [(1, ONE)] * 2]
    )
    rejects(result, "must vanish", trembles=[[(0, ONE)] * 4, second])
    rejects(result, "must be positive", trembles=[[(1, ZERO)] * 4, second])
    rejects(result, "each action", trembles=[first[1:], second])


def test_trembles_that_give_other_beliefs_are_rejected(answer, rejects):
    rejects(answer(beer_quiche(), "sequential"), "does better by leave", trembles=[[(1, ONE)] * 4] * 2)


def test_imperfect_recall_is_refused():
    forgotten = mg.move("Player 1", {"x": 1, "y": 0}, "later")
    with pytest.raises(mg.InputError, match="perfect recall"):
        mg.solve(mg.move("Player 1", {"a": forgotten, "b": forgotten}), concept="sequential")


def test_a_general_sum_tree_need_not_fit_in_normal_form():
    tree = raked(poker(12, ONE, ONE))
    found = mg.solve(tree)
    assert found.method == "Lemke's method"
    assert mg.evaluate(tree, *found.behaviour).regrets == (0, 0)
    assert all(level <= payoff for level, payoff in zip(found.security, found.payoffs))


def test_a_general_sum_tree_that_fits_is_answered_in_normal_form():
    found = mg.solve(beer_quiche())
    assert (len(found.row), len(found.column), found.behaviour) == (4, 4, None)


@pytest.mark.slow
def test_leduc():
    tree = leduc(3)
    assert mg.solve(tree, concept="sequential").value == mg.solve(tree).value
    assert mg.solve(raked(tree), concept="sequential").method == "Lemke's method"
