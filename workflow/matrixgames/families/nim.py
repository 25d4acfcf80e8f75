"""Nim: A and B take turns to remove matches from one pile. The last match wins, or in misère play loses."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import accumulate

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.settings import flag
from matrixgames.families.family import Family, Parameter
from matrixgames.games.choices import Outline, Pair
from matrixgames.games.trees.structure import LEAF, unfold, validated
from matrixgames.games.trees.tree import GameTree, TreeBuilder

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
    """Make the tree, in which each position is one node, however it is reached."""
    queue = [(_sorted(map(int, piles.split("-"))), 0)]
    moves: dict[tuple[Piles, int], list[Piles]] = {queue[0]: []}
    for position, player in queue:
        options = moves[position, player] = _moves(position)
        for after in options:
            if (after, 1 - player) not in moves:
                moves[after, 1 - player] = []
                queue.append((after, 1 - player))
    index = {state: k for k, state in enumerate(sorted(moves, key=lambda state: -sum(state[0])))}
    tree = TreeBuilder()
    for position, player in index:
        if options := moves[position, player]:
            infoset = tree.infoset(player, position, _name(position), tuple(map(_name, options)))
            node = tree.decision(player, infoset, _name(position))
            for after in options:
                tree.attach(node, index[after, 1 - player])
        else:
            winner = player if misere else 1 - player
            tree.leaf((a_loss, b_win) if winner else (a_win, b_loss), f"{PLAYERS[winner]} wins")
    shared = tree.finish(PLAYERS)
    return _with_terminals(unfold(shared), _terminals(terminals)) if terminals else shared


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
    entries = tree.entries.copy()
    for added, number in enumerate(payoffs):
        if not (1 <= number <= len(entries) and tree.movers[number - 1] == LEAF):
            raise InputError(f"terminals: state {number} is not an end of the game")
        entries[number - 1] = len(tree.outcomes) + added
    outcomes, leaves = (*tree.outcomes, *payoffs.values()), tree.movers == LEAF
    used, entries[leaves] = np.unique(entries[leaves], return_inverse=True)
    return validated(replace(tree, entries=entries, outcomes=tuple(outcomes[k] for k in used)))


def _terminals(text: str) -> dict[int, Pair]:
    matches = [
        re.fullmatch(r"\s*(\d{1,9})\s*:([^,]+),([^,]+)", part) for part in text.split(";") if part.strip()
    ]
    if not all(matches):
        raise InputError(
            f"expected states with both payoffs, such as '8: 1, -3; 10: -4, 1', not {quoted(text)}"
        )
    return {int(match[1]): (exact.parse(match[2]), exact.parse(match[3])) for match in matches if match}


def _read_terminals(text: str) -> str:
    return text.strip() if _terminals(text) else ""


def _read_piles(text: str) -> str:
    if not re.fullmatch(r"[0-9]{1,3}(-[0-9]{1,3}){0,29}", compact := text.replace(" ", "")):
        raise InputError(f"expected up to 30 piles of up to 999, such as 3-4-5, not {quoted(text)}")
    if not compact.strip("0-"):
        raise InputError("there must be at least one match")
    return compact


@cache
def _move_count(piles: str) -> int:
    """Count one player's moves from all positions, which are the sorted piles that fit inside the start."""
    # By the size of the last pile taken so far: the positions, and their moves. Equal piles move alike.
    positions, moves = [1], [0]
    for pile in sorted(map(int, piles.split("-"))):
        positions += [0] * (pile + 1 - len(positions))
        moves += [0] * (pile + 1 - len(moves))
        smaller = [0, *accumulate(positions)]
        moves = [total + size * smaller[size] for size, total in enumerate(accumulate(moves))]
        positions = smaller[1:]
    return sum(moves)


def _outline(piles: str, **_: object) -> Outline:
    limits.require("moves in the tree", _move_count(piles), limits.TREE_NODES)
    return Outline("tree")


def _seconds(piles: str, **_: object) -> float:
    return 4e-5 * _move_count(piles)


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
    _outline,
    _seconds,
)
