"""Games, strategies and traces as rows of the stored tables, and back. Players are numbered from 1 there."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np

from matrixgames import exact
from matrixgames.errors import CheckError
from matrixgames.games.choices import Infoset, Profile, by_infoset
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.payoffs import Payoffs
from matrixgames.games.square import SquareGame
from matrixgames.games.tree import Chance, Decision, GameTree, Leaf, Node
from matrixgames.learning.trace import Trace

Row = dict[str, Any]
_number = lru_cache(maxsize=4096)(exact.from_text)


def game_row(game: Game | SquareGame) -> Row:
    if isinstance(game, SquareGame):
        return {
            "kind": "square",
            "n": game.n,
            "win": exact.to_text(game.win),
            "lose": exact.to_text(game.lose),
        }
    row = {"title": game.title, "players": game.players}
    if isinstance(game, MatrixGame):
        payoffs = {"row_payoffs": game.A.texts(), "column_payoffs": game.B and game.B.texts()}
        return row | {"kind": "matrix", "rows": game.rows, "columns": game.columns} | payoffs
    infosets = [{"player": player + 1, **asdict(one)} for player in (0, 1) for one in game.infosets[player]]
    return row | {"kind": "tree", "nodes": [_node_row(node) for node in game.nodes], "infosets": infosets}


def game_of(row: Row) -> Any:
    """A MatrixGame, a GameTree or a SquareGame."""
    if row["kind"] == "square":
        return SquareGame(row["n"], _number(row["win"]), _number(row["lose"]))
    players = row["players"][0], row["players"][1]
    if row["kind"] == "matrix":
        A, B = _payoffs(row["row_payoffs"]), row["column_payoffs"] and _payoffs(row["column_payoffs"])
        return MatrixGame(A, B, tuple(row["rows"]), tuple(row["columns"]), players, row["title"])
    first, second = (
        tuple(
            Infoset(one["name"], tuple(one["actions"])) for one in row["infosets"] if one["player"] == player
        )
        for player in (1, 2)
    )
    return GameTree(tuple(map(_node_of, row["nodes"])), (first, second), players, row["title"])


def _payoffs(texts: list[list[str]]) -> Payoffs:
    return Payoffs.of_cells(texts, {text: _number(text) for text in set().union(*texts)})


def _node_row(node: Node) -> Row:
    row = {"label": node.label, "children": node.children}
    if isinstance(node, Leaf):
        return row | {"payoffs": [exact.to_text(payoff) for payoff in node.payoffs]}
    if isinstance(node, Chance):
        return row | {
            "actions": node.actions,
            "probabilities": [exact.to_text(p) for p in node.probabilities],
        }
    return row | {"player": node.player + 1, "infoset": node.infoset}


def _node_of(row: Row) -> Node:
    children = tuple(row["children"])
    if row["payoffs"]:
        return Leaf(row["label"], (_number(row["payoffs"][0]), _number(row["payoffs"][1])))
    if row["probabilities"]:
        return Chance(
            row["label"], tuple(row["actions"]), tuple(map(_number, row["probabilities"])), children
        )
    return Decision(row["label"], row["player"] - 1, row["infoset"], children)


def strategy_rows(game: Game, role: str, profiles: Sequence[Profile]) -> Iterator[Row]:
    """A row for each action that is played."""
    for number, profile in enumerate(profiles, 1):
        for player, strategy in enumerate(profile):
            for infoset, mix in by_infoset(game.infosets[player], strategy):
                where = {"role": role, "number": number, "player": player + 1, "infoset": infoset.name}
                for action, p in zip(infoset.actions, mix):
                    if p:
                        yield (
                            where
                            | {"strategy": action, "probability": float(p)}
                            | {"probability_exact": exact.to_text(p)}
                        )


def profiles_of(game: Game, role: str, rows: Sequence[Row]) -> list[Profile]:
    places = [
        {key: index for index, key in enumerate((one.name, action) for one in own for action in one.actions)}
        for own in game.infosets
    ]
    found: dict[int, list[list]] = {}
    for row in rows:
        if row["role"] == role:
            player, p = row["player"] - 1, exact.from_text(row["probability_exact"])
            if (place := places[player].get((row["infoset"], row["strategy"]))) is None:
                raise CheckError(f"the game has no strategy {row['strategy']!r}")
            if row["probability"] != exact.to_float(p):
                raise CheckError(f"the two stored probabilities of strategy {row['strategy']!r} differ")
            if row["number"] not in found:
                found[row["number"]] = [[exact.ZERO] * len(own) for own in places]
            found[row["number"]][player][place] += p
    if not found and role == "equilibrium" and not any(places):
        return [((), ())]  # nobody ever moves
    return [(tuple(found[number][0]), tuple(found[number][1])) for number in sorted(found)]


def trace_rows(trace: Trace) -> list[Row]:
    return [
        {"method": trace.method, **record, "row_weights": row.tolist(), "column_weights": column.tolist()}
        for record, row, column in zip(trace.records(), *trace.weights)
    ]


def trace_of(game: Game, rows: Sequence[Row]) -> Trace:
    """`game` is in the form that was played."""
    row, column = (
        np.array([row[name] for row in rows], dtype=np.int64) for name in ("row_weights", "column_weights")
    )
    return Trace(game, rows[0]["method"], [row["iteration"] for row in rows], (row, column))
