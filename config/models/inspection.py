"""Dresher's inspection game: a few checks for many periods, against an operator who may violate once."""

import matrixgames as mg


def inspection(periods, checks):
    def rule(state):
        n, m = state
        if m == 0 or m >= n:
            return -1 if n > m else 0
        return mg.simultaneous(
            {
                "inspect": {"comply": mg.goto((n - 1, m - 1)), "violate": 1},
                "wait": {"comply": mg.goto((n - 1, m)), "violate": -1},
            }
        )

    return mg.states((periods, checks), rule, players=("Inspector", "Operator"), title="Inspection")
