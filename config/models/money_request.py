"""Each player asks for 11 to 20 and gets it, with a bonus for asking exactly one less than the other."""

import matrixgames as mg


def money_request(bonus=20):
    requests = range(11, 21)
    payoffs = [[asked + bonus * (asked == rival - 1) for rival in requests] for asked in requests]
    return mg.game(payoffs, rows=requests, columns=requests)
