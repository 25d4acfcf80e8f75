"""The dice game Pig. The value is the chance that the first player wins.

A player rolls as often as they like and then holds, which banks the turn's total. A 1 loses that total.
"""

from fractions import Fraction

import matrixgames as mg

PLAYERS = ("First", "Second")


def pig(goal=100, sides=6, vectorized=True):
    even = Fraction(1, sides)

    def rule(state):
        mover, score, other_score, total = state
        roll = {1: (even, mg.goto((1 - mover, other_score, score, 0)))}
        for face in range(2, sides + 1):
            wins = score + total + face >= goal
            roll[face] = even, 1 - mover if wins else mg.goto((mover, score, other_score, total + face))
        hold = mg.goto((1 - mover, other_score, score + total, 0))
        return mg.move(PLAYERS[mover], {"roll": mg.chance(roll), "hold": hold})

    return mg.states((0, 0, 0, 0), rule, players=PLAYERS, title=f"Pig to {goal}", vectorized=vectorized)
