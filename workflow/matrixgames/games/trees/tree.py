"""A game in extensive form. `builder` makes it."""

from dataclasses import dataclass

from matrixgames.displayable import Displayable
from matrixgames.games.trees.structure import Tree


@dataclass(frozen=True, eq=False, repr=False)
class GameTree(Tree, Displayable):
    def __repr__(self) -> str:
        return f"GameTree({len(self.movers):,} nodes, players={self.players!r})"
