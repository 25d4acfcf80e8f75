"""An all-pay auction: both bidders pay their bids, the higher takes the prize, and a tie shares it."""

from fractions import Fraction

import matrixgames as mg


def auction(bids: int, prize: Fraction):
    """The bids are `bids` equal steps from 0 to 1."""
    levels = [Fraction(k, bids - 1) for k in range(bids)]

    def gain(own, other):
        share = 1 if own > other else Fraction(1, 2) if own == other else 0
        return share * prize - own

    cells = [[(gain(a, b), gain(b, a)) for b in levels] for a in levels]
    return mg.game(cells, rows=levels, columns=levels, players=("Ann", "Bob"), title="All-pay auction")
