"""Gambit's own files. They are GPL, so they are not in this repository: set GAMBIT_GAMES to their folder."""

import json
import os
from fractions import Fraction
from pathlib import Path

import pytest

import matrixgames as mg
from helpers import ROOT
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.games.trees.sequence_form import has_perfect_recall

FOLDER = Path(os.environ.get("GAMBIT_GAMES", ROOT.parent / "shared" / "gambit-games"))
LISTING = FOLDER / "expected.jsonl"
EXPECTED = [json.loads(line) for line in LISTING.read_text().splitlines()] if LISTING.exists() else []
pytestmark = pytest.mark.filterwarnings("ignore::matrixgames.Notice")


def contents(game):
    matrix = normal_form(game)
    return matrix.rows, matrix.columns, matrix.players, [own.tolist() for own in matrix.payoffs]


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_file(expected, tmp_path):
    path = FOLDER / expected["file"]
    if expected["players"] != 2:
        with pytest.raises(mg.InputError, match=f"has {expected['players']} player"):
            mg.read(path)
        return
    game = mg.read(path)
    assert list(normal_form(game).shape) == expected["shape"]
    if "perfect_recall" in expected:
        assert has_perfect_recall(game) == expected["perfect_recall"]
    assert game.total is None or "value" in expected
    solution = mg.solve(game)
    if "value" in expected:
        assert solution.value == Fraction(expected["value"])
    if "n_extreme_equilibria" in expected:
        found = mg.equilibria(game)
        assert len(found) == expected["n_extreme_equilibria"]
        assert {one.payoffs for one in found} == {
            tuple(map(Fraction, pair)) for pair in expected["payoff_pairs"]
        }
    for suffix in (".efg", ".nfg", ".csv"):
        mg.write(game, tmp_path / f"copy{suffix}")
        assert contents(mg.read(tmp_path / f"copy{suffix}")) == contents(game)
