"""The peers that solve a zero-sum game's linear program, each called as its documentation suggests."""

from dataclasses import dataclass
from typing import Any

import gambit_peers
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


def _highs_simplex(A):
    from scipy.sparse import csc_array

    def call():
        m, n = A.shape
        matrix = csc_array(np.block([[-A.T, np.ones((n, 1))], [np.ones((1, m)), np.zeros((1, 1))]]))
        columns = np.r_[np.zeros(m), -1], np.r_[np.zeros(m), -np.inf]
        rows = np.r_[np.full(n, -np.inf), 1], np.r_[np.zeros(n), 1]
        solution = run_highs(Program(*columns, matrix, *rows), "simplex").getSolution()
        return solution.col_value[:m], np.abs(solution.row_dual[:n])

    return call


def _positive(A):
    """For the program "maximise the sum of y, with Ay <= 1", on which interior point methods are faster."""
    return (A - A.min()) / np.ptp(A) + 1


def _highs_ipx(A):
    from scipy.sparse import csc_array

    def call():
        m, n = A.shape
        program = Program(-np.ones(n), np.zeros(n), csc_array(_positive(A)), np.full(m, -np.inf), np.ones(m))
        solution = run_highs(program, "ipx").getSolution()
        return np.abs(solution.row_dual), solution.col_value

    return call


def _piqp(A):
    import piqp

    def call():
        # Its work is cubic in the variables, so the player with fewer strategies gets them.
        is_wide = A.shape[0] < A.shape[1]
        limits = np.asfortranarray(_positive(-A.T if is_wide else A))
        m, n = limits.shape
        solver = piqp.DenseSolver()
        solver.setup(np.zeros((n, n), order="F"), -np.ones(n), G=limits, h_u=np.ones(m), x_l=np.zeros(n))
        solver.solve()
        strategies = solver.result.z_u.copy(), solver.result.x.copy()
        return strategies[::-1] if is_wide else strategies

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
    "pygambit": gambit_peers.zero_sum,
    "PIQP": _piqp,
    "HiGHS IPX": _highs_ipx,
    "HiGHS simplex": _highs_simplex,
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
