"""Simplified poker (Kuhn poker), for any number of cards and any stakes.

Each player pays the ante and gets one card. A, then B, passes or bets. After a pass and a bet, A moves
once more. Two passes or two bets go to the higher card; a pass after a bet gives up the pot.
"""

from fractions import Fraction
from functools import partial

import numpy as np

from matrixgames.core.settings import whole
from matrixgames.families.family import Family, Parameter, stake
from matrixgames.games.choices import Infoset, Outline
from matrixgames.games.trees.structure import CHANCE, LEAF, Lottery, OnDemand, offsets, validated
from matrixgames.games.trees.tree import GameTree

MOVES = ("pass", "bet")
History = tuple[str, ...]
# The histories after which A, and B, have to move.
TURNS: tuple[tuple[History, ...], ...] = (((), ("pass", "bet")), (("pass",), ("bet",)))


def _histories(history: History = ()) -> list[History]:
    moves = MOVES if history in TURNS[len(history) % 2] else ()
    return [history, *(later for move in moves for later in _histories((*history, move)))]


BETTING = _histories()  # the nodes that follow each deal


def poker(cards: int, ante: Fraction, bet: Fraction) -> GameTree:
    """Make the tree, whose root deals. The arrays have a row per deal, and a column per node of BETTING."""
    hands = np.argwhere(~np.eye(cards, dtype=bool))
    deals = len(hands)
    movers, entries = np.full((2, deals, len(BETTING)), LEAF, dtype=np.int32)
    outcomes: list[tuple[Fraction, Fraction]] = []
    children = []
    for column, history in enumerate(BETTING):
        player = len(history) % 2
        if history in TURNS[player]:
            movers[:, column] = player
            entries[:, column] = 2 * hands[:, player] + TURNS[player].index(history)
            children += [BETTING.index((*history, move)) for move in MOVES]
        else:
            entries[:, column] = len(outcomes) + (hands[:, 0] > hands[:, 1])
            winnings = (_winnings(higher, history, ante, bet) for higher in (False, True))
            outcomes += [(won, -won) for won in winnings]
    roots = 1 + len(BETTING) * np.arange(deals, dtype=np.int32)
    first, second = (
        tuple(Infoset(", ".join([f"card {card}", *turn]), MOVES) for card in range(cards) for turn in turns)
        for turns in TURNS
    )
    tree = GameTree(
        movers=np.r_[CHANCE, movers.ravel()].astype(np.int8),
        entries=np.r_[0, entries.ravel()].astype(np.int32),
        starts=offsets(np.r_[deals, len(MOVES) * (movers.ravel() != LEAF)]),
        children=np.r_[roots, (roots[:, None] + np.array(children, dtype=np.int32)).ravel()],
        labels=OnDemand(1 + movers.size, partial(_label, hands)),
        infosets=(first, second),
        lotteries=(Lottery(tuple(f"{a} {b}" for a, b in hands.tolist()), (Fraction(1, deals),) * deals),),
        outcomes=tuple(outcomes),
        players=("A", "B"),
    )
    return validated(tree)


def _label(hands: np.ndarray, node: int) -> str:
    deal, column = divmod(node - 1, len(BETTING))
    return " ".join([*map(str, hands[deal].tolist()), *BETTING[column]]) if node else "deal"


def _winnings(higher: bool, history: History, ante: Fraction, bet: Fraction) -> Fraction:
    """Return what A wins when the betting is over. `higher` says whether A has the higher card."""
    if history[-2:] == ("bet", "pass"):
        return -ante if len(history) % 2 else ante
    pot = ante + bet if history[-1] == "bet" else ante
    return pot if higher else -pot


FAMILY = Family(
    {"cards": Parameter(whole(2, 400), "3"), "ante": Parameter(stake, "1"), "bet": Parameter(stake, "1")},
    poker,
    outline=lambda cards, **_: Outline("tree", (3**cards, 4**cards), True),
    seconds=lambda cards, **_: 7e-4 * cards**2,
)
