import pytest

import matrixgames as mg
from helpers import ROOT


@pytest.fixture
def model():
    def make(name, **parameters):
        return mg.read(f"{ROOT}/config/models/{name}.py:{name}", parameters)

    return make


@pytest.fixture(params=["floats", "rationals"])
def either_arithmetic(request, monkeypatch):
    """Bounds are sought in floats for a large game and in rationals for a small one. This tries both."""
    from matrixgames.solvers.states import search

    monkeypatch.setattr(search, "FEW_BRANCHES", 0 if request.param == "floats" else 10**9)
