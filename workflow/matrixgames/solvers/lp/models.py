"""Linear programs stated in Pyomo. Each has variables `z` and constraints `constraint`."""

import numpy as np
from pyomo.core import (
    Binary,
    ConcreteModel,
    Constraint,
    NonNegativeIntegers,
    NonNegativeReals,
    Objective,
    Var,
    maximize,
    quicksum,
)
from pyomo.core.base.var import VarData
from pyomo.core.expr import LinearExpression, MonomialTermExpression

from matrixgames.solvers.lp.programs import Program


def maximin(A: np.ndarray) -> ConcreteModel:
    """The row player's program: the mix z that secures the largest v against every column."""
    m, n = A.shape
    model = ConcreteModel("maximin")
    model.z = Var(range(m), within=NonNegativeReals)
    model.v = Var()
    z, columns = list(model.z.values()), A.T.tolist()
    model.constraint = Constraint(
        range(n), rule=lambda _, j: model.v - quicksum(a * x for a, x in zip(columns[j], z) if a) <= 0
    )
    model.mix = Constraint(expr=quicksum(z) == 1)
    model.objective = Objective(expr=model.v, sense=maximize)
    return model


def standard_form(program: Program) -> ConcreteModel:
    """State any program in floats, such as a tree's sequence form."""
    model = ConcreteModel("standard form")
    model.z = Var(range(len(program.c)), within=NonNegativeReals)
    z = list(model.z.values())
    starts, columns, negated = (part.tolist() for part in program.M.sparse.dual.compressed())

    def linear(terms: list[tuple[float, VarData]]) -> LinearExpression:
        # Unlike a sum, this keeps terms that are zero, so HiGHS gets every row and every variable.
        return LinearExpression([MonomialTermExpression(term) for term in terms or [(0.0, z[0])]])

    def row(i: int) -> LinearExpression:
        return linear([(-negated[k], z[columns[k]]) for k in range(starts[i], starts[i + 1])])

    model.constraint = Constraint(range(len(program.b)), rule=lambda _, i: row(i) <= program.b[i])
    model.objective = Objective(expr=linear(list(zip(program.c, z))), sense=maximize)
    return model


# The slides' integer program for the colouring problem, stated in Pyomo.


def slides(n: int) -> ConcreteModel:
    """Nguyen Huu Hoan's program: p is a vertex's colour, q counts a colour around it, and r says q >= 1."""
    model = ConcreteModel("colouring")
    cells = range(1 << n), range(n)
    model.p, model.r = Var(*cells, within=Binary), Var(*cells, within=Binary)
    model.q = Var(*cells, within=NonNegativeIntegers)
    p, q, r = model.p, model.q, model.r
    model.one_colour = Constraint(cells[0], rule=lambda _, i: quicksum(p[i, j] for j in range(n)) == 1)
    model.count = Constraint(
        *cells, rule=lambda _, i, j: q[i, j] == quicksum(p[i ^ 1 << coin, j] for coin in range(n))
    )
    model.seen_only_if = Constraint(*cells, rule=lambda _, i, j: r[i, j] - q[i, j] <= 0)
    # As printed. It also forbids n equal neighbours, which the rules allow.
    model.seen_if = Constraint(*cells, rule=lambda _, i, j: (n - 1) * r[i, j] - q[i, j] >= 0)
    model.score = Objective(expr=quicksum(r.values()), sense=maximize)
    return model
