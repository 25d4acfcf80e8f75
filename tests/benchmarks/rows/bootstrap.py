"""The bootstrap of a chart of wins and losses, beside the loops that people write."""

from dataclasses import dataclass

import numpy as np
from row import Row, stored

import matrixgames as mg

PLAYS = 60  # of each pair


@dataclass(frozen=True)
class Chart:
    wins: np.ndarray
    draws: int


def chart(size, draws):
    return lambda rng: Chart(rng.binomial(PLAYS, rng.uniform(0.3, 0.7, (size, size))), draws)


def ours(chart):
    lines = ["," + ",".join(f"c{j}" for j in range(len(chart.wins)))]
    lines += [f"r{i}," + ",".join(f"{won}-{PLAYS - won}" for won in row) for i, row in enumerate(chart.wins)]
    path = stored(
        f"chart-{hash(tuple(chart.wins.ravel().tolist()))}.csv",
        lambda path: path.write_text("\n".join(lines)),
    )
    options = {"draws": chart.draws}
    return lambda: mg.solve(mg.read(path, records=True), concept="bootstrap", options=options).value_interval


def loop(value_of):
    def contender(chart):
        def interval():
            rng = np.random.default_rng(0)
            drawn = (rng.binomial(PLAYS, chart.wins / PLAYS) / PLAYS for _ in range(chart.draws))
            return np.percentile(list(map(value_of, drawn)), [2.5, 97.5])

        return interval

    return contender


def by_scipy(A):
    from scipy.optimize import linprog

    return -1 / linprog(-np.ones(A.shape[1]), A, np.ones(len(A))).fun


def by_quantecon(A):
    from quantecon.optimize import minmax

    return minmax(A)[0]


def is_near_the_value(chart, interval):
    """Each contender makes its own draws, so their intervals agree only roughly."""
    value = float(mg.solve(chart.wins).value) / PLAYS
    assert interval[0] < value < interval[1] < interval[0] + 0.2


ROWS = [
    Row(
        "bootstrap, 10,000 draws of 14 x 14",
        chart(14, 10_000),
        chart(3, 100),
        ours,
        is_near_the_value,
        {"SciPy": loop(by_scipy), "QuantEcon": loop(by_quantecon)},
        seeds=(0,),
        time_out=120,
    )
]
