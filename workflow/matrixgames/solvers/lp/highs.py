"""The one door to HiGHS. Its answers are not yet believed, whatever status it reports.

A model that is stated in Pyomo is loaded by Pyomo, and a large matrix is loaded in bulk. Either way it is run
here, by `run`. Callers bring the entries to a moderate size first.
"""

import math
import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import highspy
import numpy as np

from matrixgames.runtime import progress
from matrixgames.solvers.lp import options
from matrixgames.solvers.lp.options import Settings
from matrixgames.solvers.lp.programs import Basis, Dense, Point, Program, Sparse

if TYPE_CHECKING:
    from pyomo.contrib.solver.solvers.highs import Highs as PyomoInterface
    from pyomo.core import ConcreteModel

BULK = 4_000  # from this many entries on, Pyomo would take longer than HiGHS

# Pyomo reads expressions with objects that all threads share. A forked child gets a new lock, since the
# thread that holds its parent's does not exist there.
_pyomo_lock_by_process: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)


def solve_linear(model: "ConcreteModel") -> Point:
    """Solve a model from `models`."""
    highs, rows, columns = _loaded_model(model, {})
    run(highs)
    return vertex(highs, rows, columns)


def solve_integer(model: "ConcreteModel", seconds: float = math.inf) -> tuple[bool, float | None]:
    """Write the best solution found into the model. Return whether there is one, and the solver's bound."""
    interface = _through_pyomo(model, {"time_limit": float(seconds)})
    highs = interface._solver_model
    highs.HandleKeyboardInterrupt = True  # Ctrl-C ends the search, as the time limit does
    run(highs)
    info, values = highs.getInfo(), highs.getSolution().col_value
    is_found = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
    if is_found:
        for key, column in interface._pyomo_var_to_solver_var_map.items():
            interface._vars[key][0].set_value(values[column], skip_validation=True)
    has_begun = info.mip_node_count >= 0
    return is_found, info.mip_dual_bound if has_begun else None


class WarmStart:
    """A program in floats that stays in HiGHS, so that each objective starts from the last basis.

    Its last rows are the opposites of its `equations`. HiGHS is much quicker with one row for each pair.
    """

    def __init__(self, program: Program, equations: range, settings: Settings) -> None:
        M, count = program.M.sparse, equations.stop
        kept = M.rows < count
        matrix = Sparse((count, M.shape[1]), M.rows[kept], M.columns[kept], M.entries[kept])
        stated, self._equations = Program(matrix, program.b[:count], program.c), equations
        if len(matrix.entries) < BULK:
            from matrixgames.solvers.lp import models

            self._highs, self._rows, self._columns = _loaded_model(models.standard_form(stated), settings)
        else:
            self._highs = _loaded_program(stated, settings)
            self._rows, self._columns = [*range(count)], [*range(M.shape[1])]
        for i in equations:
            self._highs.changeRowBounds(self._rows[i], program.b[i], program.b[i])

    def basis(self, costs: np.ndarray) -> Basis:
        """The basis at which HiGHS ends with these costs, among all the rows of the program."""
        self._highs.changeColsCost(len(costs), np.array(self._columns, dtype=np.int32), costs)
        run(self._highs)
        rows, columns = vertex(self._highs, self._rows, self._columns).basis or Basis([], [])
        duals, equations = self._highs.getSolution().row_dual, self._equations
        opposed = {i for i in rows if i in equations and duals[self._rows[i]] < 0}
        return Basis([i + len(equations) if i in opposed else i for i in rows], columns)


def bulk_maximin(
    A: np.ndarray, pivots: int, units: Sequence[np.ndarray] = (), start: Basis | None = None
) -> Point | None:
    """Solve the program of `models.maximin(A)`, or return None if that takes more than so many pivots.

    HiGHS sees each row and column divided by its unit. It may `start` from an earlier answer's basis.
    """
    m, n = A.shape
    rows, columns = units or (np.ones(m), np.ones(n))
    M = np.zeros((m + 1, n + 1))  # a row for each variable
    M[:m, :n], M[:m, n], M[m, :n] = -A / rows[:, None] / columns, rows.min() / rows, columns.min() / columns
    highs = loaded(
        Dense(M.T).sparse,
        costs=np.r_[np.zeros(m), 1],
        floors=np.r_[np.zeros(m), -np.inf],
        sides=(np.r_[np.full(n, -np.inf), 1], np.r_[np.zeros(n), 1]),
        settings=options.WARM_MATRIX if start else options.BULK_MATRIX,
    )
    if start:  # the equation is always tight, and the value always in use
        highs.setBasis(_statuses(Basis([*start.rows, n], [*start.columns, m]), (n + 1, m + 1)))
    if not run(highs, pivots):
        return None
    end = vertex(highs, range(n), range(m))
    return Point(end.row * M[m, :n], end.column * M[:m, n], end.basis)


def simplex(program: Program, pivots: int, settings: Settings) -> Point | None:
    """Solve a program in floats, or return None if that takes more than so many pivots."""
    highs = _loaded_program(program, settings)
    return vertex(highs, range(len(program.b)), range(len(program.c))) if run(highs, pivots) else None


def crossover(program: Program, point: Point) -> Point:
    """Move from a nearly optimal point to an optimal vertex."""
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
    # It uses the pool of workers that only a run makes, and without one it may crash.
    _empty({"threads": options.THREADS}).run()
    highs.crossover(start)
    if (basis := highs.getBasis()).valid:
        highs.setBasis(basis)
    run(highs)
    return vertex(highs, range(m), range(n))


def loaded(
    M: Sparse, costs: np.ndarray, floors: np.ndarray, sides: Sequence[np.ndarray], settings: Settings
) -> highspy.Highs:
    """HiGHS, ready to maximise `costs` z with z >= `floors` and M z between the two `sides`."""
    m, n = M.shape
    highs = _empty(settings)
    highs.passModel(
        *(n, m, len(M.entries), int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMaximize), 0.0),
        *(costs, floors, np.full(n, np.inf), *sides, *M.compressed(), np.zeros(n, dtype=np.int32)),
    )
    return highs


def run(highs: highspy.Highs, pivots: int = highspy.kHighsIInf) -> bool:
    """Solve the loaded program, and return whether the simplex method came to an end in so many pivots.

    HiGHS keeps a pool of workers for each thread that calls it, and refuses to change the pool's size. So a
    pool of the user's own models is used as it is, and none of ours is left behind.
    """
    highs.setOptionValue("simplex_iteration_limit", pivots)
    highs.setOptionValue("threads", options.THREADS)
    highs.run()
    is_refused = highs.getModelStatus() == highspy.HighsModelStatus.kNotset
    if is_refused:
        highs.setOptionValue("threads", 0)  # this accepts a pool of any size
        highs.run()
    else:
        highs.resetThreadScheduler(True)
    return highs.getModelStatus() != highspy.HighsModelStatus.kIterationLimit


def vertex(highs: highspy.Highs, rows: Sequence[int], columns: Sequence[int]) -> Point:
    """Where HiGHS ended, on these of its rows and columns.

    If it has no usable basis, the point has the empty one, from which exact pivoting can always start.
    """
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


def _statuses(basis: Basis, shape: tuple[int, int]) -> highspy.HighsBasis:
    status, tight, used = highspy.HighsBasisStatus, set(basis.rows), set(basis.columns)
    stated = highspy.HighsBasis()
    stated.row_status = [status.kUpper if i in tight else status.kBasic for i in range(shape[0])]
    stated.col_status = [status.kBasic if j in used else status.kLower for j in range(shape[1])]
    stated.valid, stated.alien = True, False
    return stated


def _empty(settings: Settings) -> highspy.Highs:
    highs = highspy.Highs()
    for name, value in {**options.HIGHS, **settings}.items():
        highs.setOptionValue(name, value)
    return highs


def _loaded_program(program: Program, settings: Settings) -> highspy.Highs:
    b, c = np.array(program.b, dtype=float), np.array(program.c, dtype=float)
    return loaded(program.M.sparse, c, np.zeros(len(c)), (np.full(len(b), -np.inf), b), settings)


def _loaded_model(model: "ConcreteModel", settings: Settings) -> tuple[highspy.Highs, list[int], list[int]]:
    """HiGHS with a model from `models`, and where it keeps the model's constraints and variables."""
    interface = _through_pyomo(model, settings)
    rows = [interface._pyomo_con_to_solver_con_map[row] for row in model.constraint.values()]
    columns = [interface._pyomo_var_to_solver_var_map[id(z)] for z in model.z.values()]
    return interface._solver_model, rows, columns


def _through_pyomo(model: "ConcreteModel", settings: Settings) -> "PyomoInterface":
    """Have Pyomo's interface load a model into HiGHS, and no more.

    Its own `set_instance` and `solve` redirect the whole process's output, under a lock that forked children
    share. Two threads would deadlock there, and a child that timed out could leave the lock held.
    """
    with _pyomo_lock_by_process[os.getpid()]:
        from pyomo.contrib.solver.solvers.highs import Highs as PyomoInterface

        interface = PyomoInterface()
        interface._model, interface._solver_model = model, _empty(settings)
        interface.add_block(model)
    return interface
