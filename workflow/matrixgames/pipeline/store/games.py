"""A game as a row of `games`, with its nodes if it is a tree; and back."""

import hashlib
import json
from dataclasses import dataclass

from matrixgames.core.errors import CheckError, unknown
from matrixgames.documents.display import Row
from matrixgames.games.game import Game
from matrixgames.games.kinds import KINDS
from matrixgames.games.trees.tree import NodeArrays
from matrixgames.pipeline.store import schema


@dataclass(frozen=True)
class StoredGame:
    row: Row
    nodes: NodeArrays | None = None

    @property
    def case(self) -> str:
        return self.row["case"]

    @property
    def error(self) -> str | None:
        return self.row["error"]

    def game(self) -> Game:
        if self.error:
            raise CheckError(self.error)
        if self.row["kind"] not in KINDS:
            raise CheckError(unknown("kind of game", self.row["kind"], KINDS))
        return KINDS[self.row["kind"]].restored(self.row | {"nodes": self.nodes})

    def digest(self) -> str:
        """Hash the game with its case, which ties the two together even where the game's source is gone."""
        # A row of an earlier format has fewer columns.
        cells = [self.row[name] for name in schema.GAMES.names if name in self.row and name != "digest"]
        found = hashlib.sha256(json.dumps(cells).encode())
        if nodes := self.nodes:
            for array in (nodes.movers, nodes.entries, nodes.starts, nodes.children):
                found.update(array.astype("<i8").tobytes())
        return found.hexdigest()[:16]


def stored(case: str, game: Game | None, error: str | None = None) -> StoredGame:
    """Store a game, or else the error with which it could not be made."""
    row: Row = dict.fromkeys(schema.GAMES.names) | {"case": case, "error": error}
    if game:
        row |= {"kind": game.kind, "title": game.title, "players": list(game.players), **game.stored()}
    nodes = row.pop("nodes", None)
    made = StoredGame(row, nodes)
    row["digest"] = made.digest()
    return made
