"""Nim: A and B take turns to remove matches from one pile. The last match wins, or in misère play loses."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from matrixgames import exact, limits
from matrixgames.errors import InputError, quoted
from matrixgames.families.family import Family, Parameter, flag
from matrixgames.games.choices import Infoset, Pair
from matrixgames.games.tree import Decision, GameTree, Leaf, Node, unfold

PLAYERS = ("A", "B")
Piles = tuple[int, ...]  # largest first, since their order does not matter


def nim(
    piles: str,
    misere: bool,
    a_win: Fraction,
    a_loss: Fraction,
    b_win: Fraction,
    b_loss: Fraction,
    terminals: str,
) -> GameTree:
    """Each position is one node, however it is reached."""
    queue = [(_sorted(map(int, piles.split("-"))), 0)]
    moves: dict[tuple[Piles, int], list[Piles]] = {queue[0]: []}
    count = 0
    for position, player in queue:
        options = moves[position, player] = _moves(position)
        count += len(options)
        limits.require("moves in the tree", count, limits.TREE_NODES)
        for after in options:
            if (after, 1 - player) not in moves:
                moves[after, 1 - player] = []
                queue.append((after, 1 - player))
    index = {state: k for k, state in enumerate(sorted(moves, key=lambda state: -sum(state[0])))}
    nodes: list[Node] = []
    infosets: tuple[list[Infoset], list[Infoset]] = ([], [])
    for position, player in index:
        if options := moves[position, player]:
            children = tuple(index[after, 1 - player] for after in options)
            nodes.append(Decision(_name(position), player, len(infosets[player]), children))
            infosets[player].append(Infoset(_name(position), tuple(map(_name, options))))
        else:
            winner = player if misere else 1 - player
            nodes.append(Leaf(f"{PLAYERS[winner]} wins", (a_loss, b_win) if winner else (a_win, b_loss)))
    tree = GameTree(tuple(nodes), (tuple(infosets[0]), tuple(infosets[1])), PLAYERS)
    return _with_terminals(unfold(tree), _terminals(terminals)) if terminals else tree


def _sorted(piles: Iterable[int]) -> Piles:
    return tuple(sorted(piles, reverse=True))


def _moves(piles: Piles) -> list[Piles]:
    after = {
        _sorted([*piles[:k], left, *piles[k + 1 :]]) for k, pile in enumerate(piles) for left in range(pile)
    }
    return sorted(after, reverse=True)


def _name(piles: Piles) -> str:
    return "-".join(map(str, piles))


def _with_terminals(tree: GameTree, payoffs: dict[int, Pair]) -> GameTree:
    nodes = list(tree.nodes)
    for number, pair in payoffs.items():
        if not (1 <= number <= len(nodes) and isinstance(nodes[number - 1], Leaf)):
            raise InputError(f"terminals: state {number} is not an end of the game")
        nodes[number - 1] = Leaf(nodes[number - 1].label, pair)
    return replace(tree, nodes=tuple(nodes))


def _terminals(text: str) -> dict[int, Pair]:
    found = [
        re.fullmatch(r"\s*(\d{1,9})\s*:([^,]+),([^,]+)", part) for part in text.split(";") if part.strip()
    ]
    if not all(found):
        raise InputError(
            f"expected states with both payoffs, such as '8: 1, -3; 10: -4, 1', not {quoted(text)}"
        )
    return {int(match[1]): (exact.parse(match[2]), exact.parse(match[3])) for match in found if match}


def _read_terminals(text: str) -> str:
    return text.strip() if _terminals(text) else ""


def _read_piles(text: str) -> str:
    if not re.fullmatch(r"[0-9]{1,3}(-[0-9]{1,3}){0,29}", compact := text.replace(" ", "")):
        raise InputError(f"expected up to 30 piles of up to 999, such as 3-4-5, not {quoted(text)}")
    if not compact.strip("0-"):
        raise InputError("there must be at least one match")
    return compact


def _seconds(piles: str, **_: object) -> float:
    sizes = list(map(int, piles.split("-")))
    return 1e-5 * sum(sizes) * math.prod(size + 1 for size in sizes)


FAMILY = Family(
    {
        "piles": Parameter(_read_piles, "2-2"),
        "misere": Parameter(flag, "false"),
        "a_win": Parameter(exact.parse, "1"),
        "a_loss": Parameter(exact.parse, "-1"),
        "b_win": Parameter(exact.parse, "1"),
        "b_loss": Parameter(exact.parse, "-1"),
        "terminals": Parameter(_read_terminals, ""),
    },
    nim,
    _seconds,
)
