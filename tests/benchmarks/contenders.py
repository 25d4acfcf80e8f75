"""Each solver, called as its documentation suggests. A contender prepares a call; only the call is timed."""

import subprocess
import tempfile
import warnings
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

import matrixgames as mg


def _ours(exact):
    def prepare(A, _):
        def call():
            solution = mg.solve(A, exact=exact)
            return solution.row, solution.column

        return call

    return prepare


def _highspy(A, _):
    import highspy
    from scipy.sparse import csc_array

    def call():
        m, n = A.shape
        M = csc_array(np.block([[-A.T, np.ones((n, 1))], [np.ones((1, m)), np.zeros((1, 1))]]))
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 1)
        columns = np.r_[np.zeros(m), -1], np.r_[np.zeros(m), -np.inf], np.full(m + 1, np.inf)
        rows = np.r_[np.full(n, -np.inf), 1], np.r_[np.zeros(n), 1]
        matrix = M.indptr, M.indices, M.data
        highs.passModel(m + 1, n + 1, M.nnz, 1, 1, 0.0, *columns, *rows, *matrix, np.zeros(m + 1, np.int32))
        highs.run()
        solution = highs.getSolution()
        return solution.col_value[:m], np.abs(solution.row_dual[:n])

    return call


def _scipy(A, _):
    from scipy.optimize import linprog

    def call():
        m, n = A.shape
        limits, bounds = np.c_[-A.T, np.ones(n)], [(0, None)] * m + [(None, None)]
        result = linprog(np.r_[np.zeros(m), -1], limits, np.zeros(n), [np.r_[np.ones(m), 0]], [1], bounds)
        return result.x[:m], -result.ineqlin.marginals

    return call


def _nashpy(A, _):
    import nashpy

    return lambda: nashpy.Game(A).linear_program()


def _quantecon(A, _):
    from quantecon.optimize import minmax

    return lambda: minmax(A)[1:]


def _openspiel(A, _):
    import pyspiel
    from open_spiel.python.algorithms.lp_solver import solve_zero_sum_matrix_game

    game = pyspiel.create_matrix_game(A, -A)
    return lambda: [np.ravel(mix) for mix in solve_zero_sum_matrix_game(game)[:2]]


def _our_play(A, plays):
    def call():
        trace = mg.play(A, iterations=plays)
        return trace.weights[0][-1], trace.weights[1][-1], trace.lower

    return call


def _nashpy_play(A, plays):
    from collections import deque

    import nashpy

    return lambda: deque(nashpy.Game(A).fictitious_play(plays), maxlen=1)[0]


def _quantecon_play(A, plays):
    from quantecon.game_theory import FictitiousPlay, NormalFormGame, Player

    return lambda: FictitiousPlay(NormalFormGame([Player(A), Player(-A.T)])).play(num_reps=plays)


def _plain_loop(A, plays):
    import numba

    @numba.njit
    def loop(A, AT, plays):
        x, y = np.zeros(len(A), np.int64), np.zeros(len(AT), np.int64)
        gains, losses = x.copy(), y.copy()
        for _ in range(plays):
            i, j = gains.argmax(), losses.argmin()
            x[i] += 1
            y[j] += 1
            gains += AT[j]
            losses += A[i]
        return x, y

    whole = A.astype(np.int64)
    loop(whole, whole.T.copy(), 1)
    return lambda: loop(whole, whole.T.copy(), plays)


def _our_tree(exact):
    def prepare(game, _):
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            (path := Path(folder, "game.efg")).write_text(game[1])
            tree = mg.read(path)
        # A copy each time, so that nothing derived from the tree is remembered between calls.
        return lambda: float(mg.solve(replace(tree), exact=exact).value)

    return prepare


def _openspiel_tree(game, _):
    from open_spiel.python.algorithms.sequence_form_lp import solve_zero_sum_game

    return lambda: float(solve_zero_sum_game(game[0])[0])


def _our_list(game, _):
    return lambda: [(one.row, one.column) for one in mg.equilibria(*game)]


def _lrsnash(game, _):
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


OURS, EXACT = "matrixgames", "matrixgames, exact"
CONTENDERS = {
    "solve": {OURS: _ours(False), EXACT: _ours(True), "QuantEcon": _quantecon, "highspy": _highspy}
    | {"SciPy": _scipy, "Nashpy": _nashpy, "OpenSpiel": _openspiel},
    "play": {
        OURS: _our_play,
        "QuantEcon": _quantecon_play,
        "Nashpy": _nashpy_play,
        "plain loop": _plain_loop,
    },
    "tree": {OURS: _our_tree(False), EXACT: _our_tree(True), "OpenSpiel": _openspiel_tree},
    "list": {EXACT: _our_list, "lrsnash": _lrsnash},
}
