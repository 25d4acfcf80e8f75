from dataclasses import replace

import pytest

import matrixgames as mg
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.games.inputs.convert import as_game


@pytest.fixture
def answer():
    """The whole result of a question, with its candidate."""
    return lambda game, concept, **options: solving.solve(as_game(game), Request(concept, options))


@pytest.fixture
def rejects():
    """Assert that a result fails its check, for this reason, with other profiles or other evidence."""

    def tampered(result, reason, profiles=None, **evidence):
        candidate = result.candidate
        changed = replace(
            candidate, profiles=profiles or candidate.profiles, evidence={**candidate.evidence, **evidence}
        )
        with pytest.raises(mg.CheckError, match=reason):
            solving.check(result.game, result.request, changed)

    return tampered
