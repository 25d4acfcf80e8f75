import pytest

import matrixgames as mg
from helpers import ROOT


@pytest.fixture
def model():
    def make(name, **parameters):
        return mg.read(f"{ROOT}/config/models/{name}.py:{name}", parameters)

    return make


@pytest.fixture(params=["floats", pytest.param("compiled", marks=pytest.mark.slow), "rationals"])
def each_arithmetic(request, monkeypatch):
    """Let a small game take each way to its bounds: its own, a large game's, and that where floats fail."""
    from matrixgames.solvers.states import floats, search

    if request.param == "compiled":
        monkeypatch.setattr(floats, "COMPILED_BRANCHES", 0)
    elif request.param == "rationals":
        monkeypatch.setattr(search._Search, "_in_floats", None)
