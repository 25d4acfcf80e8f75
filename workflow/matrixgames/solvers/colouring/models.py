"""The slides' integer program for the colouring problem, stated in Pyomo."""

from pyomo.core import (
    Binary,
    ConcreteModel,
    Constraint,
    NonNegativeIntegers,
    Objective,
    Var,
    maximize,
    quicksum,
)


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
