"""Dresher's guessing game. The seeker pays 1 for each guess, and is told "too high" or "too low"."""

from itertools import accumulate

import matrixgames as mg


def guessing(n: int):
    """The hider picks one of 1 to n. A search is the number of guesses that it takes to find each."""
    numbers = range(1, n + 1)

    def best_search(hidden):
        """Find an optimal binary search tree, by Knuth's dynamic program."""
        up_to = [0, *accumulate(hidden.get(number, 0) for number in numbers)]
        # For a search from low to high: its least expected cost, and its first guess.
        cost = [[0] * (n + 1) for _ in range(n + 2)]
        first = [[low] * (n + 1) for low in range(n + 2)]
        for low in reversed(numbers):
            for high in range(low, n + 1):
                left, right = first[low][high - 1], min(first[low + 1][high], high)
                least = None
                for guess in range(left, max(left, right) + 1):
                    rest = cost[low][guess - 1] + cost[guess + 1][high]
                    if least is None or rest < least:
                        least, first[low][high] = rest, guess
                cost[low][high] = up_to[high] - up_to[low - 1] + least

        def search(low, high, guesses):
            if low > high:
                return ()
            guess = first[low][high]
            return *search(low, guess - 1, guesses + 1), guesses, *search(guess + 1, high, guesses + 1)

        return search(1, n, 1)

    return mg.implicit(lambda k, search: search[k - 1], numbers, best_search, players=("Hider", "Seeker"))
