"""The game that one month of a log of matches gives."""

from pathlib import Path

import pandas

import matrixgames as mg

LOG = Path(__file__).parents[1] / "simulated-season.csv"


def month_of_play(month):
    matches = pandas.read_csv(LOG)
    return mg.game(matches[matches.month == month].drop(columns="month"), records=True, symmetric=True)
