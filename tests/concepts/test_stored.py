"""Every concept in a sweep, and through `verify`."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

import matrixgames as mg
from helpers import run, table
from matrixgames.concepts import solving
from matrixgames.pipeline.store import answers

CONFIG = """
experiments:
  chicken:
    file: chicken.csv
    parameters: {x: [7, 8]}
    concept: [correlated, stackelberg]
    evaluate: {row: [1/2, 1/2]}
  rocks:
    file: rocks.csv
    concept: [max-entropy, ranges]
    undominated: weak
  cards:
    game: poker
    concept: [sequential, ranges]
"""


@pytest.mark.parametrize("concept", ["ranges", "max-entropy", "correlated", "stackelberg", "undominated"])
def test_a_stored_candidate_gives_the_same_answer(concept, answer):
    result = answer([[0, -1, 1], [0, -1, 1], [1, 0, -1], [-1, 1, 0], [-1, -1, -1]], concept)
    again = solving.check(result.game, result.request, answers.from_text(answers.to_text(result.candidate)))
    assert answers.rows(again, concept, is_first=True) == answers.rows(result, concept, is_first=True)


@pytest.mark.slow
def test_each_concept_has_its_table_and_is_verified(tmp_path, saved, cli, monkeypatch):
    saved(',Swerve,Dare\nSwerve,"6, 6","2, x"\nDare,"x, 2","0, 0"\n', "chicken.csv")
    saved("0,-1,1\n0,-1,1\n1,0,-1\n-1,1,0\n-1,-1,-1\n", "rocks.csv")
    run(tmp_path, config=CONFIG)

    def column(name, key):
        return table(tmp_path, name)[key].tolist()

    assert set(column("chicken/correlated", "row_payoff")) == {"21/4", "16/3"}
    assert column("chicken/stackelberg", "payoff") == ["7", "2", "8", "2"]
    assert column("chicken/evaluate", "secured")[::2] == ["1", "1"]
    assert column("rocks/max-entropy", "probability")[:2] == ["1/6", "1/6"]
    assert column("rocks/ranges", "greatest")[:5] == ["1/3"] * 4 + ["0"]
    assert column("rocks/undominated", "survives").count(False) == 1
    assert F(column("cards/summary", "value_exact")[0]) == F(-1, 18)
    assert set(column("cards/sequential", "player")) == {"A", "B"}
    monkeypatch.chdir(tmp_path)
    assert cli("verify")[0] == 0


BATTLE = [[(2, 1), (0, 0)], [(0, 0), (1, 2)]]


@pytest.mark.parametrize(
    ("concept", "options", "change", "reason"),
    [
        ("nash", {}, lambda profiles: (), "no equilibrium is given"),
        ("nash", {"all": True}, lambda profiles: (), "no equilibrium is given"),
        ("nash", {}, lambda profiles: profiles * 2, "several are given"),
        ("nash", {"all": True}, lambda profiles: profiles + profiles[:1], "listed twice"),
        ("stackelberg", {}, lambda profiles: profiles * 2, "expected one pair of strategies"),
    ],
)
def test_too_few_or_too_many_equilibria_are_rejected(answer, concept, options, change, reason):
    result = answer(BATTLE, concept, **options)
    tampered = replace(result.candidate, profiles=change(result.candidate.profiles))
    with pytest.raises(mg.CheckError, match=reason):
        solving.check(result.game, result.request, tampered)


@pytest.mark.parametrize("colouring", [[0, 1, 0], [0, 1, 0, 2]])
def test_what_is_no_colouring_of_the_cube_is_rejected(answer, rejects, colouring):
    result = answer(mg.read("find-the-square", {"n": 2}), "nash")
    rejects(result, "each of 4 vertices one of 2 colours", colouring=colouring)
