"""Every extreme equilibrium of a small game."""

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
        {"lrsnash": lrsnash},
        quick=True,
    )
]
