"""Reading a long log of plays."""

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
        game = mg.read(path, records=True, usecols=["home", "away", "winner"])
        return pd.DataFrame(game.A.tolist(), game.rows, game.columns).astype(float)

    return shares


def pandas(path):
    """In floats, and with no check that a winner played."""

    def shares():
        plays = pd.read_csv(path)
        won = (plays.winner == plays.home).astype(float).where(plays.home != plays.away, 0.5)
        return won.groupby([plays.home, plays.away]).mean().unstack()

    return shares


def same_shares(path, shares):
    """A sum with uneven weights, so that errors do not cancel."""
    return float(np.random.default_rng(0).random(shares.size) @ shares.loc[DECKS, DECKS].to_numpy().ravel())


ROWS = [
    Row(
        "reading a log of 1,000,000 plays",
        log(1_000_000),
        log(5_000),
        ours,
        same_shares,
        {"pandas": pandas},
        seeds=(0,),
    )
]
