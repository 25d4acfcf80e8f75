"""An equilibrium from a tree's normal form is tabulated as behaviour."""

import pytest

import matrixgames as mg
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request

SECOND = mg.move("Player 2", {"share": (1, 1), "fight": (-1, -1)}, infoset="entered")
LATER = mg.move("Player 1", {"big": SECOND, "small": SECOND}, infoset="size")
ENTRY = mg.tree(mg.move("Player 1", {"in": LATER, "out": (0, 2)}, infoset="start"))


@pytest.mark.parametrize("options", [{}, {"all": True}])
def test_each_equilibrium_is_the_same_in_behaviour(options):
    result = solving.solve(ENTRY, Request(options=options))
    restated = result.in_behaviour(ENTRY)
    assert result.game.kind == "matrix" and len(restated.solutions) == len(result.solutions)
    for before, after in zip(result.solutions, restated.solutions):
        evaluation = mg.evaluate(ENTRY, *after.behaviour)
        assert (evaluation.payoffs, evaluation.regrets) == (before.payoffs, (0, 0))
    played = [row for row in restated.strategies() if row["role"] == "equilibrium"]
    assert {row["infoset"] for row in restated.strategies()} == {"start", "size", "entered"}
    tabulated = [row for row in restated.presentation.records.rows(restated) if row["probability"]]
    key = ("number", "infoset", "strategy")
    assert [[row[name] for name in key] for row in played] == [
        [row[name] for name in key] for row in tabulated
    ]


def test_a_concepts_table_has_the_strategies_that_are_played(answer):
    result = answer([[1, 2], [0, 0]], "nash")
    assert [row["probability"] for row in result.presentation.records.rows(result)] == [1, 1]
    assert result.in_behaviour(result.game) is result
