from pathlib import Path

import pytest

import matrixgames as mg
from matrixgames.families.leduc import leduc


@pytest.mark.parametrize(("ranks", "nodes"), [(3, 1939), (13, 166_349)])
def test_the_size(ranks, nodes):
    assert len(leduc(ranks).nodes) == nodes


@pytest.mark.filterwarnings("ignore:.*rounded chance")
def test_the_value_is_that_of_openspiels_game_with_suits():
    with_suits = mg.read(Path(__file__).parents[1] / "data/cases/files/openspiel_leduc.efg")
    assert mg.solve(leduc(3)).value == mg.solve(with_suits).value
