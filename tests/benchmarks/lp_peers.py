"""The peers that solve a zero-sum game's linear program, each called as its documentation suggests."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Program:
    """Minimise cost . z, with z >= least and lower <= matrix z <= upper. The matrix is a csc_array."""

    cost: np.ndarray
    least: np.ndarray
    matrix: Any
    lower: np.ndarray
    upper: np.ndarray


def run_highs(program, method):
    """`method` is "simplex" or "ipx", the interior point method."""
    import highspy

    highs, matrix = highspy.Highs(), program.matrix
    for option, value in {"output_flag": False, "threads": 1, "solver": method}.items():
        highs.setOptionValue(option, value)
    height, width = matrix.shape
    columns = program.cost, program.least, np.full(width, np.inf)
    entries = matrix.indptr, matrix.indices, matrix.data
    continuous = np.zeros(width, np.int32)
    highs.passModel(
        width, height, matrix.nnz, 1, 1, 0.0, *columns, program.lower, program.upper, *entries, continuous
    )
    highs.run()
    return highs


def _highs(A, method):
    from scipy.sparse import csc_array

    def call():
        m, n = A.shape
        matrix = csc_array(np.block([[-A.T, np.ones((n, 1))], [np.ones((1, m)), np.zeros((1, 1))]]))
        columns = np.r_[np.zeros(m), -1], np.r_[np.zeros(m), -np.inf]
        rows = np.r_[np.full(n, -np.inf), 1], np.r_[np.zeros(n), 1]
        solution = run_highs(Program(*columns, matrix, *rows), method).getSolution()
        return solution.col_value[:m], np.abs(solution.row_dual[:n])

    return call


def _piqp(A):
    import piqp

    def call():
        m, n = A.shape
        solver = piqp.DenseSolver()
        solver.setup(
            np.zeros((m + 1, m + 1), order="F"),
            np.r_[np.zeros(m), -1.0],
            A=np.r_[np.ones(m), 0.0][None],
            b=np.ones(1),
            G=np.asfortranarray(np.c_[-A.T, np.ones(n)]),
            h_u=np.zeros(n),
            x_l=np.r_[np.zeros(m), -np.inf],
        )
        solver.solve()
        return solver.result.x[:m].copy(), solver.result.z_u.copy()

    return call


def _scipy(A):
    from scipy.optimize import linprog

    def call():
        m, n = A.shape
        limits, bounds = np.c_[-A.T, np.ones(n)], [(0, None)] * m + [(None, None)]
        result = linprog(np.r_[np.zeros(m), -1], limits, np.zeros(n), [np.r_[np.ones(m), 0]], [1], bounds)
        return result.x[:m], -result.ineqlin.marginals

    return call


def _nashpy(A):
    import nashpy

    return lambda: nashpy.Game(A).linear_program()


def _quantecon(A):
    from quantecon.optimize import minmax

    return lambda: minmax(A)[1:]


def _openspiel(A):
    import pyspiel
    from open_spiel.python.algorithms.lp_solver import solve_zero_sum_matrix_game

    game = pyspiel.create_matrix_game(A, -A)
    return lambda: [np.ravel(mix) for mix in solve_zero_sum_matrix_game(game)[:2]]


PEERS = {
    "PIQP": _piqp,
    "HiGHS IPX": partial(_highs, method="ipx"),
    "HiGHS simplex": partial(_highs, method="simplex"),
    "QuantEcon": _quantecon,
    "SciPy": _scipy,
    "Nashpy": _nashpy,
    "OpenSpiel": _openspiel,
}


def named(*names):
    return {name: PEERS[name] for name in names}


def gap(A, strategies):
    """Between the bounds that the two strategies give on the whole matrix, as a share of the payoff range."""
    x, y = (np.maximum(np.array(mix, dtype=float), 0) for mix in strategies[:2])
    return float((A @ y).max() / y.sum() - (x @ A).min() / x.sum()) / np.ptp(A)


def optimal(A, strategies):
    assert gap(A, strategies) < 1e-6
