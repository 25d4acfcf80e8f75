"""The one door to HiGHS. Its answers are not yet believed, whatever status it reports.

Models go in through Pyomo. highspy is used directly for what Pyomo cannot do: to read a basis, to start
from a point, and to load a large matrix in bulk. Callers bring the entries to a moderate size first.
"""

from collections.abc import Sequence
from typing import Any

import highspy
import numpy as np

from matrixgames.runtime import progress
from matrixgames.solvers.lp import options
from matrixgames.solvers.lp.matrices import Dense, Sparse
from matrixgames.solvers.lp.programs import Program
from matrixgames.solvers.lp.vertex import Basis, Point

BULK = 4_000  # from this many entries on, Pyomo would take longer than HiGHS


def solve_linear(model: Any, settings: dict[str, Any] | None = None) -> Point:
    """Solve a model from `models`."""
    return _vertex(*_solved(model, settings or {}))


class WarmStart:
    """A program in floats that stays in HiGHS, so that each objective starts from the last basis.

    Its last rows are the opposites of its `equations`. HiGHS is much quicker with one row for each pair.
    """

    def __init__(self, program: Program, equations: range, settings: dict[str, Any]) -> None:
        M, count = program.M.sparse, equations.stop
        kept = M.rows < count
        matrix = Sparse((count, M.shape[1]), M.rows[kept], M.columns[kept], M.entries[kept])
        stated, self._equations = Program(matrix, program.b[:count], program.c), equations
        if len(matrix.entries) < BULK:
            from matrixgames.solvers.lp import models

            self._highs, self._rows, self._columns = _solved(models.standard_form(stated), settings)
        else:
            self._highs = _loaded_program(stated, settings)
            self._rows, self._columns = [*range(count)], [*range(M.shape[1])]
        for i in equations:
            self._highs.changeRowBounds(self._rows[i], program.b[i], program.b[i])

    def basis(self, costs: np.ndarray) -> Basis:
        self._highs.changeColsCost(len(costs), np.array(self._columns, dtype=np.int32), costs)
        _run(self._highs, highspy.kHighsIInf)
        rows, columns = _vertex(self._highs, self._rows, self._columns).basis or Basis([], [])
        duals, equations = self._highs.getSolution().row_dual, self._equations
        opposed = {i for i in rows if i in equations and duals[self._rows[i]] < 0}
        return Basis([i + len(equations) if i in opposed else i for i in rows], columns)


def _solved(model: Any, settings: dict[str, Any]) -> tuple[Any, list[int], list[int]]:
    """HiGHS after its run, and where it keeps the model's limits and variables."""
    solver, _ = _through_pyomo(model, settings)
    rows = [solver._pyomo_con_to_solver_con_map[limit] for limit in model.limit.values()]
    columns = [solver._pyomo_var_to_solver_var_map[id(z)] for z in model.z.values()]
    return solver._solver_model, rows, columns


def solve_integer(model: Any, seconds: float | None = None) -> tuple[bool, float | None]:
    """Load the best solution found into the model. Returns whether there is one, and the solver's bound."""
    _, results = _through_pyomo(model, {} if seconds is None else {"time_limit": float(seconds)})
    found = results.incumbent_objective is not None
    if found:
        results.solution_loader.load_vars()
    return found, results.objective_bound


def bulk_maximin(A: np.ndarray, pivots: int, units: Sequence[np.ndarray] = ()) -> Point | None:
    """As `solve_linear(models.maximin(A))`, or None if that takes more pivots.

    HiGHS sees each row and column divided by its unit.
    """
    m, n = A.shape
    rows, columns = units or (np.ones(m), np.ones(n))
    M = np.zeros((m + 1, n + 1))  # a row for each variable
    M[:m, :n], M[:m, n], M[m, :n] = -A / rows[:, None] / columns, rows.min() / rows, columns.min() / columns
    highs = _loaded(
        Dense(M.T).sparse,
        costs=np.r_[np.zeros(m), 1],
        floors=np.r_[np.zeros(m), -np.inf],
        sides=(np.r_[np.full(n, -np.inf), 1], np.r_[np.zeros(n), 1]),
        settings=options.BULK_MATRIX,
    )
    if not _run(highs, pivots):
        return None
    vertex = _vertex(highs, range(n), range(m))
    return Point(vertex.row * M[m, :n], vertex.column * M[:m, n], vertex.basis)


def simplex(program: Program, pivots: int, settings: dict[str, Any]) -> Point | None:
    """As `solve_linear(models.standard_form(program))`, or None if that takes more pivots."""
    highs = _loaded_program(program, settings)
    return _vertex(highs, range(len(program.b)), range(len(program.c))) if _run(highs, pivots) else None


def crossover(program: Program, point: Point) -> Point:
    """An optimal vertex, from a nearly optimal point."""
    M, m, n = program.M.sparse, len(program.b), len(program.c)
    progress.report("moving from an interior point to a vertex")
    taken = np.bincount(M.rows, M.entries * point.column[M.columns], m)
    prices = np.bincount(M.columns, M.entries * point.row[M.rows], n)
    start = highspy.HighsSolution()
    start.col_value, start.row_value = point.column, np.where(point.row > 0, program.b, taken)
    start.col_dual = np.where(point.column > 0, 0, np.maximum(prices - program.c, 0))
    start.row_dual, start.value_valid, start.dual_valid = -point.row, True, True
    # Crossover takes no account of the objective's sense.
    highs = _loaded_program(program, {})
    highs.changeObjectiveSense(highspy.ObjSense.kMinimize)
    highs.changeColsCost(n, np.arange(n, dtype=np.int32), -np.array(program.c, dtype=float))
    highs.crossover(start)
    if (basis := highs.getBasis()).valid:
        highs.setBasis(basis)
    _run(highs, highspy.kHighsIInf)
    return _vertex(highs, range(m), range(n))


def _through_pyomo(model: Any, extra: dict[str, float]) -> tuple[Any, Any]:
    from pyomo.contrib.solver.solvers.highs import Highs

    # A new solver each time: HiGHS counts its time limit over all runs of one object.
    solver = Highs()
    for threads in (options.THREADS, 0):
        results = solver.solve(
            model,
            threads=threads,
            solver_options=options.HIGHS | extra,
            load_solutions=False,
            raise_exception_on_nonoptimal_result=False,
        )
        if _ran(solver._solver_model):
            break
    return solver, results


def _loaded_program(program: Program, settings: dict[str, Any]) -> Any:
    b, c = np.array(program.b, dtype=float), np.array(program.c, dtype=float)
    return _loaded(program.M.sparse, c, np.zeros(len(c)), (np.full(len(b), -np.inf), b), settings)


def _loaded(
    M: Sparse, costs: np.ndarray, floors: np.ndarray, sides: Sequence[np.ndarray], settings: dict[str, Any]
) -> Any:
    m, n = M.shape
    highs = highspy.Highs()
    for name, value in (options.HIGHS | settings).items():
        highs.setOptionValue(name, value)
    highs.passModel(
        *(n, m, len(M.entries), int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMaximize), 0.0),
        *(costs, floors, np.full(n, np.inf), *sides, *M.compressed(), np.zeros(n, dtype=np.int32)),
    )
    return highs


def _run(highs: Any, pivots: int) -> bool:
    """Whether the simplex method came to an end in so many pivots."""
    highs.setOptionValue("simplex_iteration_limit", pivots)
    for threads in (options.THREADS, 0):
        highs.setOptionValue("threads", threads)
        highs.run()
        if _ran(highs):
            break
    return highs.getModelStatus() != highspy.HighsModelStatus.kIterationLimit


def _ran(highs: Any) -> bool:
    return highs.getModelStatus() != highspy.HighsModelStatus.kNotset


def _vertex(highs: Any, rows: Sequence[int], columns: Sequence[int]) -> Point:
    """With an empty basis, from which exact pivoting can always start, if HiGHS has no usable one."""
    solution, basis = highs.getSolution(), highs.getBasis()
    if not (basis.valid and solution.value_valid and solution.dual_valid):
        return Point(np.zeros(len(rows)), np.zeros(len(columns)), Basis([], []))
    # getBasicVariables would be quicker, but it crashes on a program with no entries.
    basic, row_status, column_status = highspy.HighsBasisStatus.kBasic, basis.row_status, basis.col_status
    tight = np.flatnonzero([row_status[row] != basic for row in rows])
    used = np.flatnonzero([column_status[column] == basic for column in columns])
    duals, values = np.abs(solution.row_dual)[rows], np.array(solution.col_value)[columns]
    # A degenerate optimum may leave the free value of a maximin program, or its equation, on the other side.
    size = min(len(tight), len(used))
    tight = tight[np.argsort(-duals[tight], kind="stable")[:size]]
    used = used[np.argsort(-values[used], kind="stable")[:size]]
    return Point(duals, values, Basis(tight.tolist(), used.tolist()))
