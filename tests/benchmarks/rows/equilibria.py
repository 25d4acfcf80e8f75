"""Every extreme equilibrium of a small game."""

import gambit_peers
from bimatrix_peers import lrsnash, our_list, same_list
from row import Row
from workloads import bimatrix, sized


def row(size, peers):
    game = sized(bimatrix, size)
    return Row(f"all equilibria {size} x {size}", game, game, our_list, same_list, peers, quick=True)


# pygambit takes more than half a minute for the larger game.
ROWS = [row(8, {"lrsnash": lrsnash, "pygambit": gambit_peers.all_equilibria}), row(12, {"lrsnash": lrsnash})]
