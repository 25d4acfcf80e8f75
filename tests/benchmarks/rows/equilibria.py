"""Every extreme equilibrium of a small game."""

import gambit_peers
from bimatrix_peers import lrsnash, our_list, same_list
from row import Row
from workloads import bimatrix, sized

ROWS = [
    Row(
        "all equilibria 12 x 12",
        sized(bimatrix, 12),
        sized(bimatrix, 12),
        our_list,
        same_list,
        {"lrsnash": lrsnash, "pygambit": gambit_peers.all_equilibria},
        quick=True,
    )
]
