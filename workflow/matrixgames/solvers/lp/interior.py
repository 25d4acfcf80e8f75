"""Nearly optimal points from PIQP, an interior point method.

It factors its linear systems directly, which suits a game tree: the subgames share few sequences, so the
factors stay sparse. It is also untroubled by the nearly singular bases on which the simplex method stalls.
"""

import numpy as np
import piqp

from matrixgames.runtime import progress
from matrixgames.solvers.lp import options
from matrixgames.solvers.lp.matrices import Dense
from matrixgames.solvers.lp.programs import Program
from matrixgames.solvers.lp.vertex import Point


def solve(program: Program) -> Point:
    """Where the method ended, whatever its status. Weights that it was taking to 0 are 0."""
    size = len(program.c)
    progress.report(f"interior point method on {len(program.b):,} x {size:,}")
    if isinstance(program.M, Dense):
        solver, quadratic = piqp.DenseSolver(), np.zeros((size, size), order="F")
        limits = np.asfortranarray(program.M.entries)
    else:
        from scipy.sparse import csc_matrix

        solver, quadratic = piqp.SparseSolver(), csc_matrix((size, size))
        limits = csc_matrix(program.M.compressed()[::-1], shape=program.M.shape).sorted_indices()
    for name, value in options.PIQP.items():
        setattr(solver.settings, name, value)
    b, c = np.array(program.b, dtype=float), np.array(program.c, dtype=float)
    solver.setup(quadratic, -c, G=limits, h_u=b, x_l=np.zeros(size))
    solver.solve()
    end = solver.result
    return Point(_settled(end.z_u, end.s_u), _settled(end.x, end.z_bl))


def _settled(weights: np.ndarray, slacks: np.ndarray) -> np.ndarray:
    """At the optimum one of each pair is 0."""
    return np.where((weights > slacks) & np.isfinite(weights), weights, 0)
