"""The peers for general-sum games, and the checks of their answers. A game here is (A, B)."""

import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np

import matrixgames as mg


def our_list(game):
    return lambda: [(one.row, one.column) for one in mg.equilibria(*game)]


def lrsnash(game):
    blocks = ("\n".join(" ".join(str(int(a)) for a in row) for row in own) for own in game)
    text = "{} {}\n\n{}\n\n{}\n".format(*game[0].shape, *blocks)

    def call():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "game").write_text(text)
            output = subprocess.run(["lrsnash", "game"], cwd=folder, capture_output=True, text=True).stdout
        found, columns = [], []
        for words in map(str.split, output.splitlines()):
            if words[:1] == ["2"]:
                columns.append(tuple(map(Fraction, words[1:-1])))
            elif words[:1] == ["1"]:
                found += [(tuple(map(Fraction, words[1:-1])), column) for column in columns]
                columns = []
        return found

    return call


def same_list(_, profiles):
    return sorted({(tuple(x), tuple(y)) for x, y in profiles})


def our_equilibrium(game):
    def call():
        solution = mg.solve(*game)
        return solution.row, solution.column

    return call


def quantecon_lemke_howson(game):
    """With capping, which leaves a long path for another one."""
    from quantecon.game_theory import NormalFormGame, Player, lemke_howson

    A, B = game
    return lambda: lemke_howson(NormalFormGame([Player(A), Player(B.T)]), capping=10, max_iter=10**9)


def in_equilibrium(game, profile):
    (A, B), (x, y) = game, (np.array(mix, dtype=float) for mix in profile)
    assert all(mix.min() > -1e-9 and abs(mix.sum() - 1) < 1e-9 for mix in (x, y))
    assert (A @ y).max() - x @ A @ y < 1e-6 * np.ptp(A)
    assert (x @ B).max() - x @ B @ y < 1e-6 * np.ptp(B)
