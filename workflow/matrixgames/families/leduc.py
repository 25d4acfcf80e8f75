"""Leduc poker, with two cards of each rank. Suits never matter, so are left out.

The game is that of Southey and others, "Bayes' Bluff: Opponent Modelling in Poker", 2005, with any number of
ranks. Its tree is laid out in arrays, since it can have two million nodes.

Each player antes 1 and gets one card. After a round of betting a card is turned up on the board, and a second
round follows. A raise is 2 in the first round and 4 in the second, and a round has at most two. A pair with
the board wins, and else the higher card. A check is named `call`.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from matrixgames.core.settings import whole
from matrixgames.families.family import Family, Parameter
from matrixgames.games.choices import Infoset, Outline
from matrixgames.games.trees.structure import CHANCE, LEAF, Lottery, offsets, validated
from matrixgames.games.trees.tree import GameTree

ANTE, FIRST_RAISE, SECOND_RAISE = 1, 2, 4
History = tuple[str, ...]


def _moves(history: History) -> tuple[str, ...]:
    """Give the moves that are open after this much of a round."""
    if len(history) > 1 and history[-1] != "raise":
        return ()
    return (("call", "raise"), ("fold", "call", "raise"), ("fold", "call"))[history.count("raise")]


def _histories(history: History = ()) -> list[History]:
    return [history, *(later for move in _moves(history) for later in _histories((*history, move)))]


ROUND = _histories()  # the nodes of a round of betting
TURNS = [
    [history for history in ROUND if _moves(history) and len(history) % 2 == player] for player in (0, 1)
]
# The ends at which nobody has folded.
CALLED = [history for history in ROUND if not _moves(history) and history[-1] == "call"]


class _Round(NamedTuple):
    """The nodes of a betting round, with a row for each way to reach it and a column for each of ROUND."""

    movers: np.ndarray
    entries: np.ndarray  # at a leaf, the first player's winnings


def leduc(ranks: int) -> GameTree:
    """Make the tree. Its root deals to the first player, and the root's children to the second.

    All first rounds follow, and then all second rounds.
    """
    hands = np.array(list(product(range(ranks), repeat=2)))
    deals = np.array(list(product(range(len(hands)), range(len(CALLED)), range(ranks))))
    deals = deals[(hands[deals[:, 0]] != deals[:, 2:]).any(axis=1)]  # a rank has no third card
    first, second = (
        _first_round(hands, ranks),
        _second_round(hands[deals[:, 0]], deals[:, 1], deals[:, 2], ranks),
    )
    movers = np.r_[np.full(1 + ranks, CHANCE), first.movers.ravel(), second.movers.ravel()]
    entries = np.r_[np.arange(1 + ranks), first.entries.ravel(), second.entries.ravel()]
    winnings, entries[movers == LEAF] = np.unique(entries[movers == LEAF], return_inverse=True)
    parents = _parents(ranks, deals)
    dealt = [(), *product(range(ranks)), *map(tuple, hands.tolist())]
    tree = GameTree(
        movers=movers.astype(np.int8),
        entries=entries.astype(np.int32),
        starts=offsets(np.bincount(parents, minlength=len(movers))),
        children=(1 + np.argsort(parents, kind="stable")).astype(np.int32),
        labels=("",) * len(movers),
        infosets=(_infosets(0, ranks), _infosets(1, ranks)),
        lotteries=tuple(map(partial(_draw, ranks), dealt)),
        outcomes=tuple((Fraction(won), Fraction(-won)) for won in winnings.tolist()),
    )
    return validated(tree)


def _first_round(hands: np.ndarray, ranks: int) -> _Round:
    boards = 1 + ranks + np.arange(len(hands))
    return _round(hands, np.full(len(hands), ANTE), FIRST_RAISE, CHANCE, lambda _: boards)


def _second_round(hands: np.ndarray, called: np.ndarray, boards: np.ndarray, ranks: int) -> _Round:
    views = ranks + (hands * len(CALLED) + called[:, None]) * ranks + boards[:, None]
    stakes = ANTE + FIRST_RAISE * np.array([history.count("raise") for history in CALLED])[called]
    strengths = hands + ranks * (hands == boards[:, None])
    winners = np.sign(strengths[:, 0] - strengths[:, 1])
    return _round(views, stakes, SECOND_RAISE, LEAF, lambda stake: winners * stake)


def _round(
    views: np.ndarray, stakes: np.ndarray, raised: int, after: int, entry: Callable[[np.ndarray], np.ndarray]
) -> _Round:
    """Lay out the nodes of a round of betting, for each way to come to it.

    `views` number what each player knows as the round starts, and `stakes` are what each has paid.
    If nobody folds, `after` moves next, and `entry` gives that node's entry from the stakes by then.
    """
    movers, entries = np.full((2, len(views), len(ROUND)), LEAF)
    for column, history in enumerate(ROUND):
        player, raises = len(history) % 2, history.count("raise")
        if history in TURNS[player]:
            movers[:, column] = player
            entries[:, column] = views[:, player] * len(TURNS[player]) + TURNS[player].index(history)
        elif history in CALLED:
            movers[:, column], entries[:, column] = after, entry(stakes + raised * raises)
        else:  # the other player has folded, and so left the last raise unpaid
            entries[:, column] = (stakes + raised * (raises - 1)) * (-1 if player else 1)
    return _Round(movers, entries)


def _parents(ranks: int, deals: np.ndarray) -> np.ndarray:
    """Find the parent of each node but the root. A deal numbers two hands, one of CALLED, and the board."""
    roots = 1 + ranks + len(ROUND) * np.arange(ranks**2 + len(deals))
    within = roots[:, None] + np.array([ROUND.index(history[:-1]) for history in ROUND])
    boards = roots[deals[:, 0]] + np.array([ROUND.index(history) for history in CALLED])[deals[:, 1]]
    within[:, 0] = np.r_[1 + np.arange(ranks**2) // ranks, boards]
    return np.r_[np.zeros(ranks, dtype=int), within.ravel()]


def _infosets(player: int, ranks: int) -> tuple[Infoset, ...]:
    cards = range(ranks)
    views: list[History] = [(f"card {card}",) for card in cards]
    views += [
        (f"card {card}", *bets, f"board {board}") for card, bets, board in product(cards, CALLED, cards)
    ]
    return tuple(Infoset(", ".join(view + turn), _moves(turn)) for view in views for turn in TURNS[player])


def _draw(ranks: int, dealt: tuple[int, ...]) -> Lottery:
    left = {str(rank): 2 - dealt.count(rank) for rank in range(ranks) if dealt.count(rank) < 2}
    return Lottery(tuple(left), tuple(Fraction(count, 2 * ranks - len(dealt)) for count in left.values()))


FAMILY = Family(
    {"ranks": Parameter(whole(2, 29), "3")},
    leduc,
    outline=lambda ranks: Outline("tree", constant_sum=True),
    seconds=lambda ranks: 2e-4 * ranks**4,
)
