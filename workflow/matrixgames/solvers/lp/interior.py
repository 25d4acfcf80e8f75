"""Nearly optimal points from PIQP, an interior point method.

It factors its linear systems directly, which suits a game tree: the subgames share few sequences, so the
factors stay sparse. It is also untroubled by the nearly singular bases on which the simplex method stalls.
"""

import numpy as np
import piqp

from matrixgames.runtime import progress
from matrixgames.solvers.lp import options
from matrixgames.solvers.lp.programs import Dense, Point, Program


def solve(program: Program) -> Point:
    """Return the point where the method ended, whatever its status."""
    size = len(program.c)
    progress.report(f"interior point method on {len(program.b):,} x {size:,}")
    if isinstance(program.M, Dense):
        solver, quadratic = piqp.DenseSolver(), np.zeros((size, size), order="F")
        constraints = np.asfortranarray(program.M.entries)
    else:
        from scipy.sparse import csc_matrix

        solver, quadratic = piqp.SparseSolver(), csc_matrix((size, size))
        constraints = csc_matrix(program.M.compressed()[::-1], shape=program.M.shape).sorted_indices()
    for name, value in options.PIQP.items():
        setattr(solver.settings, name, value)
    b, c = np.array(program.b, dtype=float), np.array(program.c, dtype=float)
    solver.setup(quadratic, -c, G=constraints, h_u=b, x_l=np.zeros(size))
    solver.solve()
    end = solver.result
    return Point(_settled(end.z_u, end.s_u), _settled(end.x, end.z_bl))


def _settled(weights: np.ndarray, slacks: np.ndarray) -> np.ndarray:
    """Set to 0 each weight that is less than its slack, since at the optimum one of the two is 0."""
    return np.where((weights > slacks) & np.isfinite(weights), weights, 0)
