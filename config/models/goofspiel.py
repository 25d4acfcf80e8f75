"""Goofspiel. A prize is turned up, both bid a card, and the higher bid gains the prize from the other."""

from fractions import Fraction

import matrixgames as mg


def goofspiel(cards=5):
    def without(card, hand):
        return tuple(other for other in hand if other != card)

    def rule(state):
        prize, deck, first, second = state
        if prize is None:
            draws = {card: mg.goto((card, without(card, deck), first, second)) for card in deck}
            return mg.chance({card: (Fraction(1, len(deck)), draws[card]) for card in deck}) if deck else 0
        rest = [{card: without(card, hand) for card in hand} for hand in (first, second)]

        def outcome(a, b):
            return mg.goto((None, deck, rest[0][a], rest[1][b]), reward=prize * ((a > b) - (a < b)))

        return mg.simultaneous({a: {b: outcome(a, b) for b in second} for a in first})

    suit = tuple(range(1, cards + 1))
    return mg.states((None, suit, suit, suit), rule, title=f"Goofspiel with {cards} cards")


def first_bids(solution, cards=5):
    """The measures: the first player's probability of each bid, for each first prize."""
    return [
        {"prize": prize, "bid": int(bid), "share": share}
        for (prize, _, hand, _), bids in solution.behaviour[0].items()
        if len(hand) == cards
        for bid, share in bids.items()
    ]
