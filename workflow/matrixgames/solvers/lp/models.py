"""The games' linear programs, stated in Pyomo. Each has variables `z` and constraints `limit`."""

from typing import Any

import numpy as np
from pyomo.core import ConcreteModel, Constraint, NonNegativeReals, Objective, Var, maximize, quicksum
from pyomo.core.expr import LinearExpression, MonomialTermExpression

from matrixgames.solvers.lp.programs import Program

HUGE = 10**15  # HiGHS takes larger bounds for infinite ones


def maximin(A: np.ndarray) -> Any:
    """The row player's program: the mix z that secures the largest v against every column."""
    m, n = A.shape
    model = ConcreteModel("maximin")
    model.z = Var(range(m), within=NonNegativeReals)
    model.v = Var()
    z, columns = list(model.z.values()), A.T.tolist()
    model.limit = Constraint(
        range(n), rule=lambda _, j: model.v - quicksum(a * x for a, x in zip(columns[j], z) if a) <= 0
    )
    model.mix = Constraint(expr=quicksum(z) == 1)
    model.objective = Objective(expr=model.v, sense=maximize)
    return model


def sequence_form(program: Program) -> Any:
    """The program that `programs.sequence_program` describes."""
    model = ConcreteModel("sequence form")
    model.z = Var(range(len(program.c)), within=NonNegativeReals)
    z, rows = model.z, program.M.dual.columns
    model.limit = Constraint(
        range(len(rows)),
        rule=lambda _, i: quicksum(-float(a) * z[j] for j, a in rows[i].items()) <= program.b[i],
    )
    model.objective = Objective(expr=quicksum(c * z[j] for j, c in enumerate(program.c) if c), sense=maximize)
    return model


def standard_form(program: Program) -> Any:
    """The limits of any program, each divided by its largest entry. The objective is left to `WarmStart`."""
    model = ConcreteModel("linear program")
    model.z = Var(range(len(program.c)), within=NonNegativeReals)
    z, rows = list(model.z.values()), program.M.dual.columns

    def limit(_: Any, i: int) -> Any:
        row = rows[i] or {0: 0}
        largest = max(map(abs, row.values())) or 1
        terms = [MonomialTermExpression((-entry / largest, z[j])) for j, entry in row.items()]
        return LinearExpression(terms) <= float(min(max(program.b[i] / largest, -HUGE), HUGE))

    model.limit = Constraint(range(len(rows)), rule=limit)
    model.objective = Objective(expr=-quicksum(z), sense=maximize)
    return model
