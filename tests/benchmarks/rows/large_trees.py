"""Large constant-sum trees, and a matrix on which the simplex method stalls."""

from functools import partial

import numpy as np
from lp_peers import named, optimal
from row import Row, stored
from tree_peers import IPX, SIMPLEX, from_file, same_value

import matrixgames as mg


def _write_liars_dice(sides, file):
    """One die each. A bid names a count and a face, and the highest face is wild."""
    bids = [(count, face) for count in (1, 2) for face in range(sides)]
    faces = " ".join(f'"{face + 1}" 1/{sides}' for face in range(sides))
    infosets, lines = ({}, {}), ['EFG 2 R "Liar\'s dice" { "First" "Second" }', f'c "" 1 "" {{ {faces} }} 0']

    def turn(dice, made):
        player, higher = len(made) % 2, range(made[-1] + 1 if made else 0, len(bids))
        number = infosets[player].setdefault((dice[player], made), len(infosets[player]) + 1)
        actions = [f'"{bids[bid][0]}-{bids[bid][1] + 1}"' for bid in higher] + ['"liar"'] * bool(made)
        lines.append(f'p "" {player + 1} {number} "" {{ {" ".join(actions)} }} 0')
        for bid in higher:
            turn(dice, (*made, bid))
        if made:
            count, face = bids[made[-1]]
            first_wins = (sum(die in (face, sides - 1) for die in dice) >= count) == (player == 1)
            lines.append('t "" 1 "" { 1 -1 }' if first_wins else 't "" 2 "" { -1 1 }')

    for first in range(sides):
        lines.append(f'c "" {first + 2} "" {{ {faces} }} 0')
        for second in range(sides):
            turn((first, second), ())
    file.write_text("\n".join(lines) + "\n")


def liars_dice(sides):
    return lambda _: stored(f"liars-dice-{sides}.efg", partial(_write_liars_dice, sides))


def leduc(ranks):
    def write(file):
        mg.write(mg.read("leduc", {"ranks": ranks}), file)

    return lambda _: stored(f"leduc-{ranks}.efg", write)


def once_read(path):
    """As the peers are timed on the ready program."""
    game = mg.read(path)
    return lambda: mg.solve(game).value


def poker(cards):
    return lambda: mg.solve(mg.read("poker", {"cards": cards, "ante": 1, "bet": 1})).value


def search(points):
    """One player hides on a line, and is found less often the further off the other looks."""
    places = np.linspace(0, 1, points)
    return lambda _: np.exp(-((places[:, None] - places) ** 2) / 0.002)


def strategies(A, exact):
    def call():
        solution = mg.solve(A, exact=exact)
        return solution.row, solution.column

    return call


SEARCH, ONCE = search(101), {"seeds": (0,)}
ROWS = [
    Row(
        "liar's dice, six sides, from the file, exact",
        liars_dice(6),
        liars_dice(3),
        from_file,
        same_value,
        IPX | SIMPLEX,
        quick=True,
        **ONCE,
    ),
    Row(
        "Leduc poker, 13 ranks, exact",
        leduc(13),
        leduc(6),
        once_read,
        same_value,
        IPX | SIMPLEX,
        quick=True,
        **ONCE,
    ),
    Row("Leduc poker, 22 ranks, exact", leduc(22), leduc(6), once_read, same_value, IPX, time_out=60, **ONCE),
    Row("poker, 400 cards, exact", lambda _: 400, lambda _: 5, poker, same_value, **ONCE),
    *(
        Row(
            name,
            SEARCH,
            search(11),
            partial(strategies, exact=exact),
            optimal,
            named("PIQP", "HiGHS IPX"),
            time_out=10,
            **ONCE,
        )
        for name, exact in (("Search, 101 points", False), ("Search, 101 points, exact", True))
    ),
]
