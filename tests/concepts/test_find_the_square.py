"""The check of a colouring takes nothing on trust from the search."""

import pytest

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import find_the_square
from matrixgames.games.square import score

POOR = [vertex % 3 for vertex in range(8)]


@pytest.fixture
def solve(cli, monkeypatch):
    def with_evidence(**evidence):
        candidate = Candidate("a search that lies", evidence={"colouring": POOR, **evidence})
        monkeypatch.setattr(find_the_square, "_colouring", lambda *_, **__: candidate)
        return cli("solve", "find-the-square", "--set", "n=3")

    return with_evidence


def test_a_poor_colouring_is_not_proved_best(solve):
    found = score(POOR, 3)
    output = solve(to_beat=found)[1]
    assert found < 20 and f"in {found} of 24 positions; none finds over 20" in output


def test_a_solvers_bound_is_not_used(solve):
    assert "none finds over 24" in solve(solver_bound=score(POOR, 3))[1]


def test_a_score_that_the_colouring_lacks_fails(solve):
    status, _, errors = solve(to_beat=20)
    assert status == 1 and "and not 20" in errors
