"""What the concepts have in common, and what the text of an equilibrium points to."""

import json
from fractions import Fraction as F

import numpy as np
import pytest

import matrixgames as mg
from helpers import DATA
from matrixgames.families.poker import poker

FILES = DATA / "cases" / "files"


@pytest.mark.parametrize("concept", ["ranges", "max-entropy", "correlated", "stackelberg", "undominated"])
def test_a_matrix_past_the_limit_is_refused(concept):
    with pytest.raises(mg.InputError, match=f"too many .* for {concept}"):
        mg.solve(np.zeros((600, 600), dtype=int), concept=concept)


@pytest.mark.parametrize("concept", ["max-entropy", "correlated", "stackelberg"])
def test_a_concept_for_matrices_refuses_a_tree(concept):
    with pytest.raises(mg.InputError, match="is for a game in normal form"):
        mg.solve(poker(3, F(1), F(1)), concept=concept)


def test_floats_on_request():
    assert mg.solve([[0], [0]], concept="ranges", exact=False).ranges[0] == {"1": (0.0, 1.0), "2": (0.0, 1.0)}


def test_a_set_that_is_not_reached_is_marked(cli):
    text = cli("solve", FILES / "off_path.efg")[1]
    assert [line.split()[1] for line in text.splitlines() if line.endswith("(not reached)")] == ["claim"]
    assert "--concept sequential" in text
    assert json.loads(cli("solve", FILES / "off_path.efg", "--json")[1])["unreached"] == [[], ["claim"]]
    assert "large  (not reached)" in cli("solve", FILES / "off_path.efg", "--concept", "sequential")[1]


def test_an_answer_in_normal_form_says_what_it_does_not_reach_and_how_to_get_the_others(cli, tmp_path):
    reply = mg.move("Incumbent", {"Fight": (-1, -1), "Share": (1, 1)}, "entered")
    root = mg.move("Entrant", {"Out": (0, 2), "Early": reply, "Late": reply})
    mg.write(mg.tree(root, players=("Entrant", "Incumbent")), path := tmp_path / "entry.efg")
    text = cli("solve", path)[1]
    assert "Incumbent never gets to move\n  at entered" in text
    assert "--concept sequential" in text and "--all" in text
    assert "at entered  Share" in cli("solve", path, "--concept", "sequential")[1]


@pytest.mark.parametrize(
    ("table", "favours"),
    [
        ("0.5,0.4\n0.6,0.5\n", False),
        (",a,b\na,0.5,0.333\nb,0.668,0.5\n", False),
        (",a,b\na,0.5,0.2\nb,0.6,0.5\n", False),
        ("0,1\n", False),
        ("1,2\n-1,0\n", True),
        ('"(70, 30)","(60, 40)"\n', True),
    ],
)
def test_nobody_is_favoured_unless_a_negative_payoff_or_a_total_sets_a_baseline(table, favours, cli, saved):
    assert ("favours" in cli("solve", saved(table))[1]) == favours


def test_a_constant_sum_matrix_gets_no_hint(cli):
    assert "--" not in cli("solve", "rock-paper-scissors")[1]


def test_an_unnamed_set_shows_the_name_of_a_node_and_keeps_its_key(cli):
    assert "at 2 (node 0 1 pb)" in cli("solve", FILES / "openspiel_kuhn.efg")[1]
    (entry,) = json.loads(cli("solve", FILES / "openspiel_kuhn.efg", "--json")[1])["equilibria"]
    assert list(entry["behaviour"][0]) == list("123456")
