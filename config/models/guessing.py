"""Dresher's guessing game. The seeker pays 1 for each guess, and is told "too high" or "too low"."""

from functools import cache
from itertools import accumulate

import matrixgames as mg


def guessing(n: int):
    """The hider picks one of 1 to n. A search is the number of guesses that it takes to find each."""
    numbers = range(1, n + 1)

    def best_search(hidden):
        up_to = [0, *accumulate(hidden.get(number, 0) for number in numbers)]

        @cache
        def best(low, high):
            """Return the least cost of searching from low to high, and the first guess (Knuth's method)."""
            if low >= high:
                return up_to[high] - up_to[low - 1], low
            left, right = sorted((best(low, high - 1)[1], best(low + 1, high)[1]))
            rest, guess = min((best(low, g - 1)[0] + best(g + 1, high)[0], g) for g in range(left, right + 1))
            return up_to[high] - up_to[low - 1] + rest, guess

        def search(low, high, guesses):
            if low > high:
                return ()
            guess = best(low, high)[1]
            return *search(low, guess - 1, guesses + 1), guesses, *search(guess + 1, high, guesses + 1)

        return search(1, n, 1)

    return mg.implicit(lambda k, search: search[k - 1], numbers, best_search, players=("Hider", "Seeker"))
