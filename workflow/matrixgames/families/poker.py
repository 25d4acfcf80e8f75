"""The slides' simplified poker (Kuhn poker), for any deck and stakes.

Each player pays the ante and gets one card. A, then B, passes or bets. After a pass and a bet, A moves
once more. Two passes or two bets go to the higher card; a pass after a bet gives up the pot.
"""

from fractions import Fraction
from itertools import permutations

from matrixgames.families.family import Family, Parameter, stake, whole
from matrixgames.games.choices import Infoset
from matrixgames.games.tree import Chance, Decision, GameTree, Leaf, Node

MOVES = ("pass", "bet")
History = tuple[str, ...]
# The histories after which A, and B, have to move.
TURNS: tuple[tuple[History, ...], ...] = (((), ("pass", "bet")), (("pass",), ("bet",)))


def poker(cards: int, ante: Fraction, bet: Fraction) -> GameTree:
    nodes: list[Node] = []

    def grow(hands: tuple[int, ...], history: History) -> int:
        index, player = len(nodes), len(history) % 2
        label = " ".join([*map(str, hands), *history])
        if history not in TURNS[player]:
            won = _winnings(hands, history, ante, bet)
            nodes.append(Leaf(label, (won, -won)))
            return index
        nodes.append(nodes[0])  # keeps this node's place before its children
        children = tuple(grow(hands, (*history, move)) for move in MOVES)
        nodes[index] = Decision(label, player, 2 * hands[player] + TURNS[player].index(history), children)
        return index

    deals = list(permutations(range(cards), 2))
    labels, chances = tuple(f"{a} {b}" for a, b in deals), (Fraction(1, len(deals)),) * len(deals)
    nodes.append(Chance("deal", labels, chances, ()))
    nodes[0] = Chance("deal", labels, chances, tuple(grow(hands, ()) for hands in deals))
    first, second = (
        tuple(
            Infoset(", ".join([f"card {card}", *history]), MOVES)
            for card in range(cards)
            for history in turns
        )
        for turns in TURNS
    )
    return GameTree(tuple(nodes), (first, second), ("A", "B"))


def _winnings(hands: tuple[int, ...], history: History, ante: Fraction, bet: Fraction) -> Fraction:
    """A's, when the betting is over."""
    if history[-2:] == ("bet", "pass"):
        return -ante if len(history) % 2 else ante
    pot = ante + bet if history[-1] == "bet" else ante
    return pot if hands[0] > hands[1] else -pot


FAMILY = Family(
    {"cards": Parameter(whole(2, 400), "3"), "ante": Parameter(stake, "1"), "bet": Parameter(stake, "1")},
    poker,
    lambda cards, **_: 7e-4 * cards**2,
)
