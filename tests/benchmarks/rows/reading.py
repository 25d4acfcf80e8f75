"""Reading a long log of plays, and a large table of long numbers."""

from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
from row import Row, stored

import matrixgames as mg

DECKS = np.array([f"Deck {number:02}" for number in range(14)])


def _write(plays, file):
    random = np.random.default_rng(0)
    home, away = DECKS[random.integers(len(DECKS), size=(2, plays))]
    winner = np.where(random.random(plays) < 0.55, home, away)
    pd.DataFrame({"id": range(plays), "home": home, "away": away, "winner": winner}).to_csv(file, index=False)


def log(plays):
    return lambda _: stored(f"log-{plays}.csv", partial(_write, plays))


def ours(path):
    def shares():
        game = mg.read(path, records=True)
        return pd.DataFrame(game.A.tolist(), game.rows, game.columns).astype(float)

    return shares


def pandas(path):
    """`read_csv` with a count: in floats, and with no check that a winner played."""

    def shares():
        counts = pd.read_csv(path).groupby(["home", "away", "winner"]).size().rename("plays").reset_index()
        share = (counts.winner == counts.home).astype(float).where(counts.home != counts.away, 0.5)
        totals = counts.assign(won=share * counts.plays).groupby(["home", "away"])[["won", "plays"]].sum()
        return (totals.won / totals.plays).unstack()

    return shares


def same_shares(path, shares):
    """A sum with uneven weights, so that errors do not cancel."""
    return float(np.random.default_rng(0).random(shares.size) @ shares.loc[DECKS, DECKS].to_numpy().ravel())


def table(size):
    def write(file):
        np.savetxt(file, np.random.default_rng(0).normal(size=(size, size)), fmt="%.17g", delimiter=",")

    return lambda _: stored(f"table-{size}.csv", write)


def last_payoff(path, game):
    """It is exactly the file's last number."""
    assert game.A[-1, -1] == Fraction(path.read_text().rpartition(",")[2])
    return game.A[-1, -1]


ROWS = [
    Row(
        "reading a 1000 x 1000 CSV of 17-digit numbers",
        table(1000),
        table(30),
        lambda path: partial(mg.read, path),
        last_payoff,
        seeds=(0,),
        time_out=60,
    ),
    Row(
        "reading a log of 1,000,000 plays",
        log(1_000_000),
        log(20_000),
        ours,
        same_shares,
        {"pandas": pandas},
        seeds=(0,),
    ),
]
