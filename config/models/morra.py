"""Morra. Each player shows some fingers and guesses the other's. Who alone is right wins their sum."""

from itertools import product

import matrixgames as mg


def morra(fingers=3):
    moves = list(product(range(1, fingers + 1), repeat=2))

    def payoff(first, second):
        (show, guess), (other_show, other_guess) = first, second
        return (show + other_show) * ((guess == other_show) - (other_guess == show))

    labels = [f"show {show}, guess {guess}" for show, guess in moves]
    return mg.game(
        [[payoff(first, second) for second in moves] for first in moves], rows=labels, columns=labels
    )
