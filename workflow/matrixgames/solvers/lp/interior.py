"""Solve a linear program with PIQP, an interior point method, and then move to a vertex with HiGHS.

PIQP factors its linear systems directly, which suits a game tree: the subgames share few sequences, so the
factors stay sparse. It is also untroubled by the nearly singular bases on which the simplex method stalls.

Reference: Schwan, Jiang, Kuhn and Jones (2023), "PIQP: A Proximal Interior-Point Quadratic Programming
Solver".
"""

from collections.abc import Iterator

import numpy as np
import piqp

from matrixgames.runtime import progress
from matrixgames.solvers.lp import highs, options
from matrixgames.solvers.lp.programs import Dense, Point, Program


def point_then_vertex(program: Program) -> Iterator[Point]:
    """Yield a nearly optimal point, which is enough for bounds, and then a vertex, which has a basis."""
    point = _interior_point(program)
    yield point
    yield highs.crossover(program, point)


def _interior_point(program: Program) -> Point:
    n = len(program.c)
    progress.report(f"interior point method on {len(program.b):,} x {n:,}")
    if isinstance(program.M, Dense):
        solver, quadratic = piqp.DenseSolver(), np.zeros((n, n), order="F")
        constraints = np.asfortranarray(program.M.entries)
    else:
        from scipy.sparse import csc_matrix

        solver, quadratic = piqp.SparseSolver(), csc_matrix((n, n))
        constraints = csc_matrix(program.M.compressed()[::-1], shape=program.M.shape).sorted_indices()
    for name, value in options.PIQP.items():
        setattr(solver.settings, name, value)
    b, c = np.array(program.b, dtype=float), np.array(program.c, dtype=float)
    solver.setup(quadratic, -c, G=constraints, h_u=b, x_l=np.zeros(n))
    solver.solve()
    result = solver.result
    return Point(_complementary(result.z_u, result.s_u), _complementary(result.x, result.z_bl))


def _complementary(weights: np.ndarray, slacks: np.ndarray) -> np.ndarray:
    """Set to 0 each weight that is less than its slack, since at the optimum one of the two is 0."""
    return np.where((weights > slacks) & np.isfinite(weights), weights, 0)
