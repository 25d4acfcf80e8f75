"""Solve linear and integer programs in floating point with HiGHS. No other module calls it.

A program arrives as a Pyomo model from `models`, or in bulk as a matrix. The answer is only a suggestion,
whatever status HiGHS reports: callers check it exactly. They also bring the entries to a moderate size first,
since HiGHS drops those up to 1e-9 and rejects those from 1e15.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import highspy
import numpy as np

from matrixgames.runtime import progress
from matrixgames.solvers.lp import options
from matrixgames.solvers.lp.options import Settings
from matrixgames.solvers.lp.programs import Basis, Dense, Point, Program, Sparse

if TYPE_CHECKING:
    from pyomo.core import ConcreteModel
    from pyomo.core.base.var import VarData

Bounds = tuple[np.ndarray, np.ndarray]  # the lower and the upper ones


def solve_linear(model: "ConcreteModel", constraints: int, variables: int) -> Point:
    """Solve a linear Pyomo model. Return the vertex on so many of its first constraints and variables."""
    highs, _ = _load_model(model, {})
    _run(highs)
    return _vertex(highs, constraints, variables)


def solve_integer(model: "ConcreteModel", seconds: float = math.inf) -> tuple[bool, float | None]:
    """Maximise a Pyomo model with integer variables, and write the best solution found into them.

    Return whether there is a solution, and the upper bound that HiGHS claims, if it has one.
    """
    highs, variables = _load_model(model, {"time_limit": float(seconds)})
    highs.HandleUserInterrupt = True  # lets Ctrl-C cancel the search
    _run(highs)
    info = highs.getInfo()
    has_solution = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
    if has_solution:
        for variable, value in zip(variables, highs.getSolution().col_value):
            variable.set_value(value, skip_validation=True)
    has_bound = info.mip_node_count >= 0 and math.isfinite(info.mip_dual_bound)
    return has_solution, info.mip_dual_bound if has_bound else None


def simplex(
    program: Program, pivots: int = highspy.kHighsIInf, settings: Settings = options.HIGHS
) -> Point | None:
    """Solve a program in floats, or return None if that takes more than so many pivots."""
    highs = _load_program(program, settings)
    return _vertex(highs, len(program.b), len(program.c)) if _run(highs, pivots) else None


def bulk_maximin(
    A: np.ndarray, pivots: int, units: Sequence[np.ndarray] = (), start: Basis | None = None
) -> Point | None:
    """Solve the program of `models.maximin(A)` without Pyomo, or return None after so many pivots.

    The point's rows are the program's constraints, which are the game's columns. HiGHS sees each row and
    column of A divided by its entry in `units`. It may `start` from the basis of an earlier answer.
    """
    m, n = A.shape
    row_units, column_units = units or (np.ones(m), np.ones(n))
    # M[i, j] is the coefficient of variable i in constraint j. Variable m is v, and constraint n is the sum.
    M = np.zeros((m + 1, n + 1))
    M[:m, :n] = -A / row_units[:, None] / column_units
    M[:m, n] = row_units.min() / row_units
    M[m, :n] = column_units.min() / column_units
    highs = _load(
        Dense(M.T).sparse,
        costs=np.r_[np.zeros(m), 1],
        column_bounds=(np.r_[np.zeros(m), -np.inf], np.full(m + 1, np.inf)),
        row_bounds=(np.r_[np.full(n, -np.inf), 1], np.r_[np.zeros(n), 1]),
        settings=options.DENSE_MATRIX | (options.PRIMAL_SIMPLEX if start else {}),
    )
    if start:  # the sum is always tight, and v is always basic
        _set_basis(highs, Basis([*start.rows, n], [*start.columns, m]))
    if not _run(highs, pivots):
        return None
    scaled = _vertex(highs, n, m)
    return Point(scaled.row * M[m, :n], scaled.column * M[:m, n], scaled.basis)


def crossover(program: Program, point: Point) -> Point:
    """Move from a nearly optimal interior point to an optimal vertex."""
    M, m, n = program.M.sparse, len(program.b), len(program.c)
    progress.report("moving from an interior point to a vertex")
    Mz = np.bincount(M.rows, M.entries * point.column[M.columns], m)
    yM = np.bincount(M.columns, M.entries * point.row[M.rows], n)
    # Crossover needs exact complementary slackness, and it takes every program for a minimisation.
    start = highspy.HighsSolution()
    start.col_value = point.column
    start.row_value = np.where(point.row > 0, program.b, Mz)
    start.col_dual = np.where(point.column > 0, 0, np.maximum(yM - program.c, 0))
    start.row_dual = -point.row
    start.value_valid = start.dual_valid = True
    highs = _load_program(program, {})
    highs.changeObjectiveSense(highspy.ObjSense.kMinimize)
    highs.changeColsCost(n, np.arange(n, dtype=np.int32), -np.array(program.c, dtype=float))

    def cross_over() -> None:
        _new_highs({}).run()  # only a run starts the pool of workers, without which crossover may crash
        highs.crossover(start)

    _with_new_pool(highs, cross_over)
    if (basis := highs.getBasis()).valid:
        highs.setBasis(basis)
    _run(highs)
    return _vertex(highs, m, n)


class WarmStart:
    """Constraints M z <= b that stay loaded in HiGHS, so that each objective starts from the last basis.

    The program states each of its `equations` twice: in that row, and negated in one of its last rows.
    HiGHS is much quicker with a single row for each.
    """

    def __init__(self, M: Sparse, b: list[float], equations: range, settings: Settings) -> None:
        self._equations = equations
        m, n = equations.stop, M.shape[1]
        self._highs = _load_program(Program(M.block([*range(m)], [*range(n)]), b[:m], [0] * n), settings)
        for i in equations:
            self._highs.changeRowBounds(i, b[i], b[i])

    def optimal_basis(self, costs: np.ndarray) -> Basis:
        """Maximise with these costs, and return the basis at which HiGHS ends."""
        highs, equations = self._highs, self._equations
        highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)
        _run(highs)
        rows, columns = _vertex(highs, equations.stop, len(costs)).basis or Basis([], [])
        # Where an equation has a negative dual, its negated copy is the row that binds.
        duals = highs.getSolution().row_dual
        return Basis([i + len(equations) if i in equations and duals[i] < 0 else i for i in rows], columns)


def _new_highs(settings: Settings) -> highspy.Highs:
    highs = highspy.Highs()
    for name, value in {**options.HIGHS, "threads": options.THREADS, **settings}.items():
        highs.setOptionValue(name, value)
    return highs


def _load(
    M: Sparse, costs: np.ndarray, column_bounds: Bounds, row_bounds: Bounds, settings: Settings
) -> highspy.Highs:
    """Load the program: maximise `costs` z, with z within `column_bounds` and M z within `row_bounds`."""
    highs, (m, n) = _new_highs(settings), M.shape
    header = n, m, len(M.entries), int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMaximize)
    offset, integrality = 0.0, np.zeros(n, dtype=np.int32)
    highs.passModel(*header, offset, costs, *column_bounds, *row_bounds, *M.compressed(), integrality)
    return highs


def _load_program(program: Program, settings: Settings) -> highspy.Highs:
    b, c = np.array(program.b, dtype=float), np.array(program.c, dtype=float)
    column_bounds = np.zeros(len(c)), np.full(len(c), np.inf)
    return _load(program.M.sparse, c, column_bounds, (np.full(len(b), -np.inf), b), settings)


def _load_model(model: "ConcreteModel", settings: Settings) -> tuple[highspy.Highs, list["VarData"]]:
    """Load a Pyomo model. Also return its variables, in the order of HiGHS's columns."""
    from matrixgames.solvers.lp.models import general_form

    form = general_form(model)
    n, b = len(form.variables), np.array(form.bounds, dtype=float)
    lower = np.array([z.lb if z.has_lb() else -np.inf for z in form.variables], dtype=float)
    upper = np.array([z.ub if z.has_ub() else np.inf for z in form.variables], dtype=float)
    costs = np.array([form.costs.get(j, 0) for j in range(n)], dtype=float)
    row_bounds = np.where(form.is_equation, b, -np.inf), b
    highs = _load(Sparse.of_rows(form.rows, n, float), costs, (lower, upper), row_bounds, settings)
    for j, variable in enumerate(form.variables):
        if variable.is_integer():
            highs.changeColIntegrality(j, highspy.HighsVarType.kInteger)
    return highs, form.variables


def _set_basis(highs: highspy.Highs, basis: Basis) -> None:
    status, tight, basic = highspy.HighsBasisStatus, set(basis.rows), set(basis.columns)
    statuses = highspy.HighsBasis()
    statuses.row_status = [status.kUpper if i in tight else status.kBasic for i in range(highs.getNumRow())]
    statuses.col_status = [status.kBasic if j in basic else status.kLower for j in range(highs.getNumCol())]
    statuses.valid, statuses.alien = True, False
    highs.setBasis(statuses)


def _run(highs: highspy.Highs, pivots: int = highspy.kHighsIInf) -> bool:
    """Solve the loaded program, and return whether the simplex method came to an end in so many pivots."""
    highs.setOptionValue("simplex_iteration_limit", pivots)
    _with_new_pool(highs, highs.run)
    return highs.getModelStatus() != highspy.HighsModelStatus.kIterationLimit


def _with_new_pool(highs: highspy.Highs, work: Callable[[], object]) -> None:
    """Run HiGHS with a pool of workers of its own, and leave none behind.

    HiGHS keeps a pool for each thread that calls it. The calling thread may have one from the user's own
    models. Its size cannot be changed, and in a forked child its workers are gone, so that an integer
    program would wait for them for ever. The work then moves to a new thread. So does work that Ctrl-C is
    to cancel.
    """
    if not (highs.getThreadSchedulerNumThreads() or highs.HandleUserInterrupt):
        work()
        highs.resetThreadScheduler(True)
        return
    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(work).result()
        except BaseException:
            highs.cancelSolve()
            raise


def _vertex(highs: highspy.Highs, m: int, n: int) -> Point:
    """Read where HiGHS ended, on its first m rows and n columns.

    If HiGHS has no usable basis, the point has the empty one, from which exact pivoting can always start.
    """
    solution, basis = highs.getSolution(), highs.getBasis()
    if not (basis.valid and solution.value_valid and solution.dual_valid):
        return Point(np.zeros(m), np.zeros(n), Basis([], []))
    # getBasicVariables would be quicker, but it crashes on a program with no entries.
    tight = np.flatnonzero([status != highspy.HighsBasisStatus.kBasic for status in basis.row_status[:m]])
    basic = np.flatnonzero([status == highspy.HighsBasisStatus.kBasic for status in basis.col_status[:n]])
    duals, values = np.abs(solution.row_dual)[:m], np.array(solution.col_value)[:n]
    # At a degenerate optimum of a maximin program, v may be nonbasic or the sum not tight. The block that
    # is left without them is then made square, by dropping the row or column of least weight.
    size = min(len(tight), len(basic))
    tight = tight[np.argsort(-duals[tight], kind="stable")[:size]]
    basic = basic[np.argsort(-values[basic], kind="stable")[:size]]
    return Point(duals, values, Basis(tight.tolist(), basic.tolist()))
