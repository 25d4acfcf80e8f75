"""A game as a row of `games`, with its nodes if it is a tree; and back."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from matrixgames.core.errors import CheckError, unknown
from matrixgames.documents.display import Row
from matrixgames.games.game import Game
from matrixgames.games.kinds import KINDS
from matrixgames.games.trees.structure import CHANCE, LEAF, OnDemand, offsets
from matrixgames.games.trees.tree import NodeArrays
from matrixgames.pipeline.store import schema


@dataclass(frozen=True)
class StoredGame:
    """A row of `games`, with the nodes if its game is a tree."""

    row: Row
    nodes: NodeArrays | None = None

    @property
    def case(self) -> str:
        """The key of its case."""
        return self.row["case"]

    @property
    def error(self) -> str | None:
        """Why the game could not be made, if it could not."""
        return self.row["error"]

    def game(self) -> Game:
        """Restore the game, or raise CheckError if there is none."""
        if self.error:
            raise CheckError(self.error)
        if self.row["kind"] not in KINDS:
            raise CheckError(unknown("kind of game", self.row["kind"], KINDS))
        return KINDS[self.row["kind"]].restored(self.row | {"nodes": self.nodes})

    def digest(self) -> str:
        """Hash the game with its case, which ties the two together even where the game's source is gone."""
        # A row of an earlier format has fewer columns.
        cells = [self.row[name] for name in schema.GAMES.names if name in self.row and name != "digest"]
        hashed = hashlib.sha256(json.dumps(cells).encode())
        if nodes := self.nodes:
            for array in (nodes.movers, nodes.entries, nodes.starts, nodes.children):
                hashed.update(array.astype("<i8").tobytes())
        return hashed.hexdigest()[:16]


def stored(case: str, game: Game | None, error: str | None = None) -> StoredGame:
    """Store a game, or else the error with which it could not be made."""
    row: Row = dict.fromkeys(schema.GAMES.names) | {"case": case, "error": error}
    if game:
        row |= {"kind": game.kind, "title": game.title, "players": list(game.players), **game.stored()}
    nodes = row.pop("nodes", None)
    made = StoredGame(row, nodes)
    row["digest"] = made.digest()
    return made


def to_table(case: str, tree: NodeArrays) -> pa.Table:
    """Return a tree's rows of the table `nodes`, in which the players count from 1."""
    size, movers = len(tree.movers), tree.movers
    columns = [
        pa.repeat(case, size),
        pa.array(np.arange(size)),
        pa.array(movers + 1, mask=movers >= CHANCE),
        *(
            pa.array(tree.entries, mask=~is_kind)
            for is_kind in (movers < CHANCE, movers == CHANCE, movers == LEAF)
        ),
        pa.array(iter(tree.labels), pa.string()),
        pa.ListArray.from_arrays(tree.starts.astype(np.int32), tree.children),
    ]
    return pa.table(columns, schema.NODES.names).cast(schema.NODES)


def by_case(nodes: pa.Table) -> dict[str, NodeArrays]:
    """Split the table `nodes` into each case's tree."""
    runs = pc.run_end_encode(nodes["case"].combine_chunks())
    cases, ends = runs.values.to_pylist(), runs.run_ends.to_pylist()
    return {case: _from_table(nodes[start:end]) for case, start, end in zip(cases, [0, *ends], ends)}


def _from_table(nodes: pa.Table) -> NodeArrays:
    player, infoset, lottery, outcome = (
        nodes[name].fill_null(-1).to_numpy() for name in ("player", "infoset", "lottery", "outcome")
    )
    lists, labels = nodes["children"].combine_chunks(), nodes["label"]
    return NodeArrays(
        movers=np.select([lottery >= 0, outcome >= 0], [CHANCE, LEAF], player - 1).astype(np.int8),
        entries=np.max([infoset, lottery, outcome], axis=0),
        starts=offsets(lists.value_lengths().to_numpy()),
        children=np.array(lists.flatten().to_numpy()),
        labels=OnDemand(len(labels), lambda node: labels[node].as_py()),
    )
