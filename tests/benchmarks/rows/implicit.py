"""Games too large to list, solved exactly from their best responses."""

from itertools import product
from pathlib import Path

import numpy as np
from lp_peers import Program, run_highs
from row import Row

MODEL = Path(__file__).parents[3] / "config" / "models" / "guessing.py"


def flows(weights, own, other):
    """State Blotto as in Behnezhad and others, "Faster and Simpler Algorithm for Optimal Strategies of
    Blotto Game": the first player's mix is a flow, and the second's best reply a shortest path.
    """
    from scipy.sparse import coo_array

    fields, variables, constraints = range(len(weights)), {}, []

    def constrain(terms, lower, upper):
        constraints.append(([(variables.setdefault(v, len(variables)), c) for v, c in terms], lower, upper))

    def arcs(field, troops):
        """Give the troops spent before this field and on it. The last field takes all that are left."""
        before = range(troops + 1) if field else [0]
        least = troops if field == fields[-1] else 0
        return [(spent, k) for spent in before for k in range(max(least - spent, 0), troops - spent + 1)]

    for field in fields:
        for count in range(own + 1):
            using = [(("flow", field, *arc), 1) for arc in arcs(field, own) if arc[1] == count]
            constrain([*using, (("share", field, count), -1)], 0, 0)
            leaving = [(("flow", field, *arc), 1) for arc in arcs(field, own) if arc[0] == count]
            if field:
                arriving = [(("flow", field - 1, *a), -1) for a in arcs(field - 1, own) if sum(a) == count]
                constrain(leaving + arriving, 0, 0)
            elif not count:
                constrain(leaving, 1, 1)
        for spent, k in arcs(field, other):
            earlier = [(("path", field - 1, spent), -1)] if field else []
            constrain([(("path", field, spent + k), 1), (("gain", field, k), -1), *earlier], -np.inf, 0)
    for field, k in product(fields, range(other + 1)):
        won = [(("share", field, count), weights[field] * np.sign(count - k)) for count in range(own + 1)]
        constrain([*won, (("gain", field, k), -1)], 0, 0)
    terms, lower, upper = zip(*constraints)
    rows, columns, entries = zip(*((i, j, c) for i, row in enumerate(terms) for j, c in row if c))
    cost = np.array([-float(name == ("path", fields[-1], other)) for name in variables])
    least = np.array([0 if name[0] in ("flow", "share") else -np.inf for name in variables])
    matrix = coo_array((np.array(entries, float), (rows, columns))).tocsc()
    return Program(cost, least, matrix, np.array(lower, float), np.array(upper, float))


def highs(method):
    def prepare(game):
        program = flows(*game)  # it is not timed
        return lambda: -run_highs(program, method).getObjectiveValue()

    return prepare


def solved(source, parameters):
    import matrixgames as mg

    solution = mg.solve(mg.read(source, parameters))
    assert solution.exact
    return solution.value


def blotto(game):
    weights, own, other = game
    parameters = {"weights": "-".join(map(str, weights)), "row_troops": own, "column_troops": other}
    return lambda: solved("blotto", parameters)


def guessing(n):
    return lambda: solved(f"{MODEL}:guessing", {"n": n})


def row(name, game, small, ours, peers, **settings):
    def value(_, answer):
        return float(answer)

    return Row(name, lambda _: game, lambda _: small, ours, value, peers, seeds=(0,), **settings)


EVEN, GRADED = (1,) * 10, tuple(range(1, 11))
SMALL = EVEN, 10, 8
PEERS = {"HiGHS IPX on flows": highs("ipx"), "HiGHS simplex on flows": highs("simplex")}
ROWS = [
    row("Blotto, 10 fields, 50 against 40, exact", (EVEN, 50, 40), SMALL, blotto, PEERS, quick=True),
    row("Blotto, 10 fields, 100 against 80, exact", (EVEN, 100, 80), SMALL, blotto, PEERS, time_out=120),
    row("Blotto, 10 fields, 300 against 240, exact", (EVEN, 300, 240), SMALL, blotto, {}),
    row(
        "Blotto, fields worth 1 to 10, 100 each, exact",
        (GRADED, 100, 100),
        SMALL,
        blotto,
        PEERS,
        time_out=120,
    ),
    row("guessing game, n = 100, exact", 100, 40, guessing, {}, time_out=60),
    row("guessing game, n = 256, exact", 256, 40, guessing, {}, time_out=600),
]
