"""One solution of a zero-sum matrix game."""

from functools import partial

import workloads
from lp_peers import PEERS, named, optimal
from row import Row
from workloads import dense, sized

import matrixgames as mg

STRUCTURED = ("low_rank", "colonel_blotto", "distance", "duel", "zero_one", "scaled")


def ours(A, exact):
    def call():
        solution = mg.solve(A, exact=exact)
        return solution.row, solution.column

    return call


def row(name, game, peers, exact, warm_up=None, **options):
    name += ", exact" * exact
    return Row(
        name, game, warm_up or sized(dense, 100), partial(ours, exact=exact), optimal, peers, **options
    )


def both(name, game, peers, **options):
    return [row(name, game, peers, exact, **options) for exact in (False, True)]


def structured(name):
    make, peers = getattr(workloads, name), named("PIQP", "HiGHS IPX", "HiGHS simplex", "QuantEcon")
    title = f"structured: {name.replace('_', ' ')}"
    return both(title, sized(make, 500), peers, warm_up=sized(make, 100), seeds=(0,), time_out=2)


ROWS = [
    *both("dense 1000 x 1000", sized(dense, 1000), named("PIQP", "HiGHS IPX"), quick=True),
    *both("dense 300 x 300", sized(dense, 300), PEERS, quick=True),
    *both("wide 50 x 100,000", sized(dense, 50, 100_000), named("PIQP", "QuantEcon"), seeds=(0,)),
    row("dense 3000 x 3000", sized(dense, 3000), named("PIQP"), exact=False, seeds=(0,)),
    *(one for name in STRUCTURED for one in structured(name)),
    row("small 3 x 3", sized(dense, 3), named("QuantEcon", "Nashpy"), True, sized(dense, 3), quick=True),
    row("small 10 x 10", sized(dense, 10), PEERS, True, sized(dense, 10), quick=True),
]
