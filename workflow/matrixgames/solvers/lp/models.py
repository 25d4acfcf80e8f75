"""The textbook programs of game theory, stated in Pyomo.

A[i][j] is the row player's payoff when row i meets column j, and B[i][j] is the column player's. Strategies
are numbered from 0. `general_form` reads a model's coefficients, which `highs` solves in floats and
`polyhedron` exactly. docs/methods.md says when each model is used.

Example:
    >>> from matrixgames.solvers.lp import polyhedron
    >>> model = maximin([[3, -1], [-2, 1]])
    >>> print(model.against_column[0].expr)
    v  <=  3*x[0] - 2*x[1]
    >>> polyhedron.solve_model(model).point  # x[0], x[1] and v
    (Fraction(3, 7), Fraction(4, 7), Fraction(1, 7))
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from pyomo.core import (
    Binary,
    ConcreteModel,
    Constraint,
    NonNegativeIntegers,
    NonNegativeReals,
    Objective,
    Set,
    Var,
    maximize,
    minimize,
    quicksum,
)
from pyomo.core.base.var import VarData
from pyomo.repn import generate_standard_repn

from matrixgames.games.trees.sequence_form import DecisionPoint

Matrix = Sequence[Sequence[float]]


def maximin(A: Matrix) -> ConcreteModel:
    """The row player's program: the mixed strategy x that secures the largest v against every column."""
    model = _matrix_game("maximin", A)
    model.x = Var(model.rows, within=NonNegativeReals)
    model.v = Var()
    model.against_column = Constraint(
        model.columns, rule=lambda m, j: quicksum(A[i][j] * m.x[i] for i in m.rows) >= m.v
    )
    model.distribution = Constraint(expr=quicksum(model.x.values()) == 1)
    model.secured = Objective(expr=model.v, sense=maximize)
    return model


def minimax(A: Matrix) -> ConcreteModel:
    """The column player's program: the mixed strategy y that concedes the smallest w to every row.

    It is the dual of `maximin`, so v = w at the optimum. That is von Neumann's minimax theorem.
    """
    model = _matrix_game("minimax", A)
    model.y = Var(model.columns, within=NonNegativeReals)
    model.w = Var()
    model.against_row = Constraint(
        model.rows, rule=lambda m, i: quicksum(A[i][j] * m.y[j] for j in m.columns) <= m.w
    )
    model.distribution = Constraint(expr=quicksum(model.y.values()) == 1)
    model.conceded = Objective(expr=model.w, sense=minimize)
    return model


def sequence_form(
    first: Sequence[DecisionPoint], second: Sequence[DecisionPoint], A: Sequence[Mapping[int, float]]
) -> ConcreteModel:
    """The first player's program in a zero-sum tree with perfect recall (von Stengel, 1996).

    `first` and `second` are the players' information sets. `A[t][s]` is what the first player gets, weighted
    by chance, from the leaves that follow the first player's sequence s and the second's sequence t.

    x is a realisation plan: x[s] is the probability of making all the moves of s. It secures v in the whole
    game, and q[h] from the second player's information set h on.
    """
    model = ConcreteModel("sequence form")
    model.first_sequences = Set(initialize=[0, *(s for infoset in first for s in infoset.sequences)])
    model.second_sequences = Set(initialize=range(len(A)))
    model.first_infosets = Set(initialize=range(len(first)))
    model.second_infosets = Set(initialize=range(len(second)))
    model.x = Var(model.first_sequences, within=NonNegativeReals)
    model.v = Var()
    model.q = Var(model.second_infosets)

    secured_at = {0: model.v}  # for each sequence t, the variable of the place where its last move is made
    following = defaultdict(list)  # the variables of the information sets that come next after t
    for h, infoset in enumerate(second):
        secured_at |= dict.fromkeys(infoset.sequences, model.q[h])
        following[infoset.parent].append(model.q[h])

    model.against_sequence = Constraint(
        model.second_sequences,
        rule=lambda m, t: quicksum(a * m.x[s] for s, a in A[t].items()) + sum(following[t]) >= secured_at[t],
    )
    model.empty_sequence = Constraint(expr=model.x[0] == 1)
    model.flow = Constraint(
        model.first_infosets,
        rule=lambda m, h: quicksum(m.x[s] for s in first[h].sequences) == m.x[first[h].parent],
    )
    model.secured = Objective(expr=model.v, sense=maximize)
    return model


def correlated(A: Matrix, B: Matrix) -> ConcreteModel:
    """The correlated equilibrium (Aumann, 1974) of greatest total payoff.

    p[i, j] is the probability that a mediator recommends row i and column j. No player may gain by playing
    k in place of the strategy that is recommended.
    """
    model = _matrix_game("correlated equilibrium", A)
    model.row_deviations = Set(initialize=list(permutations(model.rows, 2)), dimen=2)
    model.column_deviations = Set(initialize=list(permutations(model.columns, 2)), dimen=2)
    model.p = Var(model.rows, model.columns, within=NonNegativeReals)
    model.row_obeys = Constraint(
        model.row_deviations,
        rule=lambda m, i, k: quicksum((A[i][j] - A[k][j]) * m.p[i, j] for j in m.columns) >= 0,
    )
    model.column_obeys = Constraint(
        model.column_deviations,
        rule=lambda m, j, k: quicksum((B[i][j] - B[i][k]) * m.p[i, j] for i in m.rows) >= 0,
    )
    model.distribution = Constraint(expr=quicksum(model.p.values()) == 1)
    model.welfare = Objective(
        expr=quicksum((A[i][j] + B[i][j]) * model.p[i, j] for i, j in model.p), sense=maximize
    )
    return model


def stackelberg(A: Matrix, B: Matrix, j: int) -> ConcreteModel:
    """The leader's best commitment x to which column j is a best response (Conitzer and Sandholm, 2006)."""
    model = _matrix_game("Stackelberg commitment", A)
    model.x = Var(model.rows, within=NonNegativeReals)
    model.best_response = Constraint(
        model.columns, rule=lambda m, k: quicksum((B[i][j] - B[i][k]) * m.x[i] for i in m.rows) >= 0
    )
    model.distribution = Constraint(expr=quicksum(model.x.values()) == 1)
    model.leader_payoff = Objective(expr=quicksum(A[i][j] * model.x[i] for i in model.rows), sense=maximize)
    return model


def find_the_square(n: int) -> ConcreteModel:
    """The integer program of Nguyen Huu Hoan's slides, "Matrix games - Optimal Strategies".

    p[i, j] says that vertex i of the n-cube has colour j. q[i, j] counts the neighbours of i that have that
    colour, and r[i, j] says that there is one. Flipping a coin leads from i to the neighbour i XOR 2^coin.
    """
    model = ConcreteModel("find the square")
    model.vertices = Set(initialize=range(2**n))
    model.colours = Set(initialize=range(n))
    model.coins = Set(initialize=range(n))
    model.pairs = model.vertices * model.colours
    model.p = Var(model.pairs, within=Binary)
    model.r = Var(model.pairs, within=Binary)
    model.q = Var(model.pairs, within=NonNegativeIntegers)
    model.one_colour = Constraint(
        model.vertices, rule=lambda m, i: quicksum(m.p[i, j] for j in m.colours) == 1
    )
    model.count = Constraint(
        model.pairs, rule=lambda m, i, j: m.q[i, j] == quicksum(m.p[i ^ 2**coin, j] for coin in m.coins)
    )
    model.seen_only_if = Constraint(model.pairs, rule=lambda m, i, j: m.r[i, j] <= m.q[i, j])
    # As printed. It also forbids n equal neighbours, which the rules allow.
    model.seen_if = Constraint(model.pairs, rule=lambda m, i, j: (n - 1) * m.r[i, j] >= m.q[i, j])
    model.score = Objective(expr=quicksum(model.r.values()), sense=maximize)
    return model


def _matrix_game(name: str, A: Matrix) -> ConcreteModel:
    """Start a model with the two sets of pure strategies."""
    model = ConcreteModel(name)
    model.rows = Set(initialize=range(len(A)))
    model.columns = Set(initialize=range(len(A[0])))
    return model


@dataclass(frozen=True)
class GeneralForm:
    """A model as: maximise `costs` z, where each row times z is at most, or equal to, its bound.

    Variables and rows are in the order of their declaration. A row maps variables' numbers to coefficients.
    """

    variables: list[VarData]
    costs: dict[int, int]
    rows: list[dict[int, int]]
    bounds: list[int]
    is_equation: list[bool]


def general_form(model: ConcreteModel) -> GeneralForm:
    """Read the coefficients of a linear model. Integers of any length stay exact, and floats stay floats.

    Pyomo's solver interfaces are not used: they round to floats, and they redirect the whole process's
    output under a lock, on which threads and forked children would hang.
    """
    variables = list(model.component_data_objects(Var))
    numbers = {id(variable): number for number, variable in enumerate(variables)}

    def read(expression: object) -> tuple[dict[int, int], int]:
        linear = generate_standard_repn(expression, quadratic=False)
        terms = zip(linear.linear_vars, linear.linear_coefs)
        return {numbers[id(variable)]: coefficient for variable, coefficient in terms}, linear.constant

    (objective,) = model.component_data_objects(Objective)
    costs, _ = read(-objective.expr if objective.is_minimizing() else objective.expr)
    form = GeneralForm(variables, costs, [], [], [])
    for constraint in model.component_data_objects(Constraint):
        left, right = constraint.expr.args  # Pyomo keeps a >= b as b <= a
        row, constant = read(left - right)
        form.rows.append(row)
        form.bounds.append(-constant)
        form.is_equation.append(constraint.equality)
    return form
