"""A game as a row of `games` and, for a tree, rows of `nodes`; and back. Players count from 1 there."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.families import family, sources
from matrixgames.games.choices import Infoset
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.structure import CHANCE, LEAF, Lottery, OnDemand, offsets
from matrixgames.games.trees.tree import GameTree
from matrixgames.games.trees.validation import validated
from matrixgames.pipeline.store import parquet, schema
from matrixgames.pipeline.store.parquet import Row

_number = lru_cache(maxsize=4096)(exact.from_text)


@dataclass(frozen=True)
class StoredGame:
    row: Row
    nodes: pa.Table | None = None

    @property
    def case(self) -> str:
        return self.row["case"]

    @property
    def error(self) -> str | None:
        return self.row["error"]

    def game(self) -> Any:
        row = self.row
        if self.error:
            raise CheckError(self.error)
        if row["rules"]:
            return sources.of_family(row["kind"]).game(json.loads(row["rules"]))
        players = row["players"][0], row["players"][1]
        if row["kind"] == "tree":
            return _tree(row, self.nodes, players)
        A, B = _payoffs(row["row_payoffs"]), row["column_payoffs"] and _payoffs(row["column_payoffs"])
        return MatrixGame(A, B, tuple(row["rows"]), tuple(row["columns"]), players, row["title"])

    def digest(self) -> str:
        """It ties the game to its case, even where the game's source is gone."""
        cells = [self.row.get(name) for name in schema.GAMES.names if name != "digest"]
        found = hashlib.sha256(json.dumps(cells).encode())
        for array in _arrays(self.nodes) if self.nodes else ():
            found.update(array.astype("<i8").tobytes())
        return found.hexdigest()[:16]


def stored(case: str, game: Any, error: str | None = None) -> StoredGame:
    row = dict.fromkeys(schema.GAMES.names) | {"case": case, "error": error} | ({} if error else _row(game))
    made = StoredGame(row, _nodes(case, game) if isinstance(game, GameTree) else None)
    row["digest"] = made.digest()
    return made


def read(games: Path, nodes: Path) -> Iterator[StoredGame]:
    table = parquet.read(nodes)
    trees = _by_case(table) if len(table) else {}
    return (StoredGame(row, trees.get(row["case"])) for row in parquet.rows(games))


def _by_case(nodes: pa.Table) -> dict[str, pa.Table]:
    import pyarrow.compute as pc  # here, since loading it is a fifth of a small job

    runs = pc.run_end_encode(nodes["case"].combine_chunks())
    ends = runs.run_ends.to_pylist()
    return {case: nodes[start:end] for case, start, end in zip(runs.values.to_pylist(), [0, *ends], ends)}


def _row(game: Any) -> Row:
    row = {"kind": game.outline.kind, "title": game.title, "players": list(game.players)}
    if isinstance(game, MatrixGame):
        payoffs = {"row_payoffs": game.A.texts(), "column_payoffs": game.B and game.B.texts()}
        return row | {"rows": list(game.rows), "columns": list(game.columns)} | payoffs
    if not isinstance(game, GameTree):  # it is kept as its rules, which are its family's parameters
        rules = {field.name: family.text_of(getattr(game, field.name)) for field in fields(game)}
        return row | {"rules": json.dumps(rules)}
    infosets = [
        {"player": player + 1, "name": one.name, "actions": list(one.actions)}
        for player in (0, 1)
        for one in game.infosets[player]
    ]
    lotteries = [
        {"actions": list(one.actions), "probabilities": _texts(one.probabilities)} for one in game.lotteries
    ]
    return row | {"infosets": infosets, "lotteries": lotteries, "outcomes": list(map(_texts, game.outcomes))}


def _texts(numbers: Sequence[Fraction]) -> list[str]:
    return [exact.to_text(number) for number in numbers]


def _payoffs(texts: list[list[str]]) -> Payoffs:
    return Payoffs.of_cells(texts, {text: _number(text) for text in set().union(*texts)})


def _nodes(case: str, tree: GameTree) -> pa.Table:
    size, movers = len(tree.movers), tree.movers
    columns = [
        pa.repeat(case, size),
        pa.array(np.arange(size)),
        pa.array(movers + 1, mask=movers >= CHANCE),
        *(pa.array(tree.entries, mask=~own) for own in (movers < CHANCE, movers == CHANCE, movers == LEAF)),
        pa.array(iter(tree.labels), pa.string()),
        pa.ListArray.from_arrays(tree.starts.astype(np.int32), tree.children),
    ]
    return pa.table(columns, schema.NODES.names).cast(schema.NODES)


def _arrays(nodes: pa.Table) -> tuple[np.ndarray, ...]:
    """A tree's movers, entries, starts and children."""
    player, infoset, lottery, outcome = (
        nodes[name].fill_null(-1).to_numpy() for name in ("player", "infoset", "lottery", "outcome")
    )
    movers = np.select([lottery >= 0, outcome >= 0], [CHANCE, LEAF], player - 1).astype(np.int8)
    lists = nodes["children"].combine_chunks()
    starts, children = offsets(lists.value_lengths().to_numpy()), lists.flatten().to_numpy()
    return movers, np.max([infoset, lottery, outcome], axis=0), starts, np.array(children)


def _tree(row: Row, nodes: pa.Table | None, players: tuple[str, str]) -> GameTree:
    if nodes is None:
        raise CheckError("its nodes are not stored")
    first, second = (
        tuple(
            Infoset(one["name"], tuple(one["actions"])) for one in row["infosets"] if one["player"] == player
        )
        for player in (1, 2)
    )
    movers, entries, starts, children = _arrays(nodes)
    labels = nodes["label"]
    tree = GameTree(
        movers,
        entries,
        starts,
        children,
        OnDemand(len(labels), lambda node: labels[node].as_py()),
        (first, second),
        tuple(
            Lottery(tuple(one["actions"]), tuple(map(_number, one["probabilities"])))
            for one in row["lotteries"]
        ),
        tuple((_number(one), _number(other)) for one, other in row["outcomes"]),
        players,
        row["title"],
    )
    return validated(tree)
