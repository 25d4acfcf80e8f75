"""The one door to HiGHS. Its answers are guesses, whatever status it reports.

Models go in through Pyomo. highspy is used directly for the two things that Pyomo cannot do: to read a
basis, and to load a large matrix in bulk. Callers bring the entries to a moderate size first.
"""

from collections.abc import Sequence
from typing import Any

import highspy
import numpy as np

from matrixgames.solvers.lp import options
from matrixgames.solvers.lp.programs import Program
from matrixgames.solvers.lp.vertex import Basis, Vertex


def solve_linear(model: Any) -> Vertex:
    """Solve a model from `models`."""
    return _guess(*_solved(model))


class WarmStart:
    """A model from `models` that stays in HiGHS, so that each objective starts from the last basis."""

    def __init__(self, model: Any) -> None:
        self._highs, self._rows, self._columns = _solved(model)

    def maximise(self, costs: np.ndarray) -> Vertex:
        self._highs.changeColsCost(len(costs), np.array(self._columns, dtype=np.int32), costs)
        self._highs.run()
        return _guess(self._highs, self._rows, self._columns)


def _solved(model: Any) -> tuple[Any, list[int], list[int]]:
    """HiGHS after its run, and where it keeps the model's limits and variables."""
    solver, _ = _through_pyomo(model, {})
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


def bulk_maximin(A: np.ndarray, units: Sequence[np.ndarray] = ()) -> Vertex:
    """The same as `solve_linear(models.maximin(A))`. HiGHS sees each row and column divided by its unit."""
    m, n = A.shape
    rows, columns = units or (np.ones(m), np.ones(n))
    M = np.zeros((m + 1, n + 1))  # a row for each variable
    M[:m, :n], M[:m, n], M[m, :n] = -A / rows[:, None] / columns, rows.min() / rows, columns.min() / columns
    used = M != 0
    highs = _load(
        costs=np.r_[np.zeros(m), 1],
        floors=np.r_[np.zeros(m), -np.inf],
        sides=(np.r_[np.full(n, -np.inf), 1], np.r_[np.zeros(n), 1]),
        columns=(used.sum(axis=1), np.nonzero(used)[1], M[used]),
        settings=options.HIGHS | options.BULK_MATRIX,
    )
    guess = _guess(highs, range(n), range(m))
    return Vertex(guess.row * M[m, :n], guess.column * M[:m, n], guess.basis)


def bulk_sequence_form(program: Program) -> Vertex:
    """The same as `solve_linear(models.sequence_form(program))`."""
    m, n = len(program.b), len(program.c)
    highs = _load(
        costs=np.array(program.c, dtype=float),
        floors=np.zeros(n),
        sides=(np.full(m, -np.inf), np.array(program.b, dtype=float)),
        columns=program.M.floats,
        settings=options.HIGHS,
    )
    return _guess(highs, range(m), range(n))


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


def _load(
    costs: np.ndarray,
    floors: np.ndarray,
    sides: Sequence[np.ndarray],
    columns: Sequence[np.ndarray],
    settings: dict[str, Any],
) -> Any:
    lengths, indices, entries = columns
    n, m = len(costs), len(sides[0])
    highs = highspy.Highs()
    for name, value in settings.items():
        highs.setOptionValue(name, value)
    highs.passModel(
        *(n, m, len(entries), int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMaximize), 0.0),
        *(costs, floors, np.full(n, np.inf), *sides),
        *(np.r_[0, np.cumsum(lengths)].astype(np.int32), indices.astype(np.int32), entries),
        np.zeros(n, dtype=np.int32),
    )
    for threads in (options.THREADS, 0):
        highs.setOptionValue("threads", threads)
        highs.run()
        if _ran(highs):
            break
    return highs


def _ran(highs: Any) -> bool:
    return highs.getModelStatus() != highspy.HighsModelStatus.kNotset


def _guess(highs: Any, rows: Sequence[int], columns: Sequence[int]) -> Vertex:
    """With an empty basis, from which exact pivoting can always start, if HiGHS has no usable one."""
    solution, basis = highs.getSolution(), highs.getBasis()
    if not (basis.valid and solution.value_valid and solution.dual_valid):
        return Vertex(np.zeros(len(rows)), np.zeros(len(columns)), Basis([], []))
    basic, row_status, column_status = highspy.HighsBasisStatus.kBasic, basis.row_status, basis.col_status
    tight = [i for i, row in enumerate(rows) if row_status[row] != basic]
    used = [j for j, column in enumerate(columns) if column_status[column] == basic]
    duals, values = np.array(solution.row_dual)[rows], np.array(solution.col_value)[columns]
    # A degenerate optimum may leave the free value of a maximin program, or its equation, on the other side.
    size = min(len(tight), len(used))
    tight = sorted(tight, key=lambda i: -abs(duals[i]))[:size]
    used = sorted(used, key=lambda j: -values[j])[:size]
    return Vertex(np.abs(duals), values, Basis(tight, used))
